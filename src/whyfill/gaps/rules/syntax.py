"""Reading `DataFrame.query`'s spelling into a syntax tree, which is only ever walked."""

from __future__ import annotations

import ast
import re
import warnings

from whyfill.gaps.rules.rule import RuleError

MOST_CHARACTERS = 10_000
MOST_NESTING = 40
SHOWN_AROUND = 40

TOKENS = re.compile(
    r"""(?P<text>'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")
      | (?P<name>`(?:[^`]|``)+`|[^\W\d]\w*)
      | (?P<other>[<>=!]=|.)""",
    re.VERBOSE | re.DOTALL,
)
# As in `query`, & and | bind as loosely as `and` and `or`.
RESPELLED = {"&": " and ", "|": " or "}
ADVICE = {
    "=": "Write == to compare.",
    "@": "Variables cannot be stored with a model: put the value into the rule's text.",
    "`": "This backtick is never closed.",
    "#": "Put a column name that holds # between backticks.",
    "^": "Write ** for a power.",
}


class Source:
    """A condition's text and its `tree`, whose nodes can be traced back to the text."""

    def __init__(self, text: object) -> None:
        if not isinstance(text, str):
            raise RuleError(
                f'A condition is text, such as "age >= 18", not a {type(text).__name__}.'
            )
        if len(text) > MOST_CHARACTERS:
            raise RuleError(
                f"The rule {text[:SHOWN_AROUND]!r}... has {len(text):,} characters, and the limit "
                f"is {MOST_CHARACTERS:,}. Split it into several rules."
            )
        self.text = text
        python, self._places = self._respell()
        self.tree = self._parse(python)

    def spelling(self, node: ast.expr) -> str:
        return self.text[slice(*self._span(node))].strip()

    def name(self, node: ast.Name) -> str:
        """Return the name as it was typed: `ast` would fold µ into μ."""
        typed = self.spelling(node)
        return typed[1:-1].replace("``", "`") if typed.startswith("`") else typed

    def error(self, node: ast.expr, problem: str) -> RuleError:
        return self._error_at(*self._span(node), problem)

    def _respell(self) -> tuple[str, list[int]]:
        """Return one line of ASCII Python, and where in the text each character came from."""
        pieces, places = [], []
        for token in TOKENS.finditer(self.text, len(self.text) - len(self.text.lstrip())):
            typed = token[0]
            if token["text"]:
                piece = typed.encode("ascii", "backslashreplace").decode()
            elif token["name"]:
                piece = typed if typed.isascii() and typed[0] != "`" else "_ "
            elif typed in ADVICE or not (typed.isascii() or typed.isspace()):
                raise self._error_at(
                    *token.span(), ADVICE.get(typed, f"{typed!r} has no meaning here.")
                )
            else:
                piece = " " if typed.isspace() else RESPELLED.get(typed, typed)
            pieces.append(piece)
            places += [token.start(), *[token.end()] * (len(piece) - 1)]
        return "".join(pieces), [*places, len(self.text)]

    def _parse(self, python: str) -> ast.expr:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(python, mode="eval").body
        except SyntaxError as error:
            at = self._places[min((error.offset or 0) - 1, len(python))]
            raise self._error_at(
                at,
                at + 1,
                f"This is not a condition: {error.msg.partition(' (')[0].partition('. ')[0]}. "
                "Put text in quotes, and column names that hold spaces between backticks.",
            ) from None
        except (RecursionError, MemoryError, ValueError):
            raise self._error_at(
                0, 1, "This is too long or too deeply nested. Split it into several."
            ) from None

    def _span(self, node: ast.expr) -> tuple[int, int]:
        return self._places[node.col_offset], self._places[node.end_col_offset or -1]

    def _error_at(self, start: int, end: int, problem: str) -> RuleError:
        first, end = max(0, start - SHOWN_AROUND), min(end, start + SHOWN_AROUND)
        shown = "".join(
            c if c.isprintable() else " " for c in self.text[first : end + SHOWN_AROUND]
        )
        pointer = " " * (start - first) + "^" * max(1, end - start)
        return RuleError(
            f"Cannot use this rule, at character {start + 1}. {problem}\n    {shown}\n    {pointer}"
        )
