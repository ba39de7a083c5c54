"""The element around all the HTML that a notebook is given."""


def block(html: str, style: str = "") -> str:
    # The classes stop a notebook from typesetting "$5 to $9" as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{html}</div>'
