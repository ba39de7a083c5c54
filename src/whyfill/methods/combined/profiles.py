"""Describing each of very many levels by its shrunken means of the other columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, known
from whyfill.columns import Column
from whyfill.methods.combined.blocks import Block, LevelBlock, NumberBlock

MOST_TRAITS = 12
# A number tells levels apart more finely than a share of some label does.
LABEL_TRAIT_RANK = 0.3
MOST_TRAITS_OF_A_LABEL = 8


@dataclass(frozen=True, eq=False)
class Profile:
    """The (column, feature) that each trait is a mean of, and its [trait, level] divisors."""

    traits: tuple[tuple[int, int], ...]
    divisors: Floats

    def held_out(
        self, block: LevelBlock, blocks: Mapping[int, Block], values: Floats, levels: Floats
    ) -> Floats:
        """Return [trait, row] as each row's level would be described without that row."""
        codes = np.nan_to_num(levels).astype(np.intp)
        means, divisors = block.table[:, codes], self.divisors[:, codes]
        for at, (column, feature) in enumerate(self.traits):
            features = np.empty((blocks[column].width, len(levels)))
            blocks[column].write(np.nan_to_num(values[column]), features)
            own = features[feature]
            without = (means[at] * divisors[at] - own) / np.maximum(divisors[at] - 1, 1e-6)
            means[at] = np.where(np.isnan(values[column]), means[at], without)
        return np.where(np.isnan(levels), 0, means)


def learn_profile(
    columns: Sequence[Column], at: int, blocks: Mapping[int, Block], values: Floats
) -> tuple[LevelBlock, Profile] | None:
    """Keep the features that differ most between levels, or return None if none does."""
    levels, found = columns[at].level_count, []
    for other, block in blocks.items():
        cells = columns[other].tamed(values[other])
        both = known(values[at], cells)
        codes = values[at, both].astype(np.intp)
        counts = np.bincount(codes, minlength=levels)
        groups = np.count_nonzero(counts)
        if groups < 2 or len(codes) < groups + 10:
            continue
        if isinstance(block, NumberBlock):
            features = [scale.forward(cells[both]) for scale in block.scales[:1]]
        else:
            features = list(block.table[:MOST_TRAITS_OF_A_LABEL, cells[both].astype(np.intp)])
        for feature, own in enumerate(features):
            sums = np.bincount(codes, own, minlength=levels)
            explained = float((sums**2 / np.maximum(counts, 1)).sum())
            within = max(float(own @ own) - explained, 1e-9) / (len(codes) - groups)
            between = (explained - groups * within) / len(codes)
            if between * len(codes) > 3 * np.sqrt(2 * groups) * within:
                divisors = counts + max(within / between, 0.01)
                rank = between / (between + within)
                rank *= 1 if isinstance(block, NumberBlock) else LABEL_TRAIT_RANK
                found.append((rank, (other, feature), sums / divisors, divisors))
    if not found:
        return None
    _, traits, means, all_divisors = zip(
        *sorted(found, key=lambda f: -f[0])[:MOST_TRAITS], strict=True
    )
    return LevelBlock(np.array(means), one_hot=False), Profile(traits, np.array(all_divisors))
