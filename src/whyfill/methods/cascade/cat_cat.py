"""CAT-CAT: the frequencies of a categorical column for each level of another."""

from __future__ import annotations

from whyfill.associations import Kind
from whyfill.methods.cascade.frequencies import Frequencies, learn_frequencies
from whyfill.methods.cascade.link import Sample


def learn(sample: Sample) -> Frequencies | None:
    description = f"{sample.column.label} differs by {sample.source.label}"
    return learn_frequencies(sample, Kind.CAT_CAT, description)
