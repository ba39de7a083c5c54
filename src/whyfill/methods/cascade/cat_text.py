"""CAT-TEXT: the frequencies of a text column's values for each level of a categorical column.

Only text that repeats can be recovered: a fill is always the text of some other rows.
"""

from __future__ import annotations

from whyfill.associations import Kind
from whyfill.methods.cascade.frequencies import Frequencies, learn_frequencies
from whyfill.methods.cascade.link import Sample


def learn(sample: Sample) -> Frequencies | None:
    description = f"each {sample.source.label} has its usual {sample.column.label}"
    return learn_frequencies(sample, Kind.CAT_TEXT, description)
