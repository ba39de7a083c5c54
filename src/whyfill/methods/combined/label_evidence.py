"""Everything that a row's sources, similar rows and neighbouring readings say about a label."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.methods.combined.level_scores import LevelScores
from whyfill.methods.combined.neighbours import Neighbours
from whyfill.methods.combined.query import Context, Query
from whyfill.methods.combined.readings import Readings
from whyfill.methods.combined.similar import weightings

MOST_SCORED = 8
LEAST_SCORE = 0.03
LEAST_VOTE = 0.05
# Each sign's weight before calibration, in the order in which `ballot` lists them.
USUAL_ADDITIVE = [0.0, 0.0, 1.0, 1.0]
USUAL_WITH_SIMILAR = [0.0, 0.0, 1.0, 0.5, 0.0, 1.0, 0.3]
USUAL_TIME = [0.0, 0.0, 0.0]


@dataclass(frozen=True, eq=False)
class LabelEvidence:
    """`scores` is [row, level], the additive model's rough probabilities, if it has them."""

    centred: Floats
    present: Bools
    scores: Floats | None
    neighbours: Neighbours | None


@dataclass(frozen=True, eq=False)
class Ballot:
    """[candidate, row] levels, of which -1 stands for all the others, and the signs for each."""

    levels: Ints
    offered: Bools
    signs: Floats
    usual: Floats


def gather(context: Context, scoring: LevelScores | None, query: Query) -> LabelEvidence:
    """Condition on each row's sources. Fitted rows are treated as if they had been held out."""
    additive, similar = context.additive, context.similar if query.similar else None
    plain, present = context.centred(query.values)
    centred = context.centred_as_new(query, plain, present)
    solved = additive.solve(present, centred[:, None])[:, 0]
    scores = None
    if scoring and query.held_out:
        truth = query.held_out.values[context.target]
        scores = scoring.held_out(solved, truth, context.leverage(centred, solved))
    elif scoring:
        scores = scoring.of(solved).round(9)
    neighbours = None
    if similar:
        own = query.held_out.own if query.held_out else None
        neighbours = similar.find(plain, present, None, own)
    return LabelEvidence(centred, present, scores, neighbours)


def ballot(
    context: Context,
    evidence: LabelEvidence,
    soft: float | None,
    time: tuple[Readings, float] | None,
) -> Ballot:
    """List the candidates. Similar rows vote if `soft` is given, and readings if `time` is."""
    shares, scores, count = context.column.shares, evidence.scores, len(evidence.present)
    voters = recent = np.empty((0, count), dtype=np.intp)
    if soft is not None and evidence.neighbours and context.similar:
        donors = context.similar.rows[evidence.neighbours.donors.T]
        voters = context.donor_values[context.target][donors].astype(np.intp)
    if time:
        recent = np.nan_to_num(time[0].values, nan=-2).astype(np.intp)
    levels, offered = _candidates(shares, scores, np.vstack([voters, recent]))
    listed = levels >= 0
    prior = np.where(listed, shares[levels], 0) * offered
    score = (
        prior if scores is None else np.where(listed, scores[np.arange(count), levels], 0) * offered
    )
    if not listed[-1, 0]:
        prior[-1] = 1 - prior.sum(axis=0)
        offered[-1] = prior[-1] > 1e-9
    floor = min(LEAST_SCORE, 0.5 / len(shares) ** 0.5) if scores is not None else 1e-6
    signs = [~listed, np.log(np.maximum(prior, 1e-6)), score, np.log(np.maximum(score, 0) + floor)]
    usual = USUAL_ADDITIVE
    if len(voters) and evidence.neighbours and soft is not None:
        weights = weightings(evidence.neighbours, soft) * np.reshape(
            evidence.present.any(axis=1), (-1, 1, 1)
        )
        votes = (weights @ (voters.T[:, :, None] == levels.T[:, None, :]).astype(float)).transpose(
            1, 2, 0
        )
        signs += [*votes, np.log(votes.mean(axis=0) + LEAST_VOTE)]
        usual = USUAL_WITH_SIMILAR
    if time:
        readings, reach = time
        same = recent[:, None] == levels
        nearness = np.nan_to_num(1 / (1 + readings.distances / (4 * reach)))[:, None]
        signs += [
            (same * nearness).sum(axis=0),
            (same * readings.weights[:, None]).sum(axis=0),
            same.all(axis=0),
        ]
        usual = usual + USUAL_TIME
    return Ballot(levels, offered, np.array(signs, dtype=float), np.array(usual))


def _candidates(shares: Floats, scores: Floats | None, proposed: Ints) -> tuple[Ints, Bools]:
    """All the levels if they are few; otherwise the best scored, the proposed, and "any other"."""
    count = proposed.shape[1]
    if len(shares) <= MOST_SCORED:
        levels = np.repeat(np.arange(len(shares))[:, None], count, axis=1)
        return levels, np.ones(levels.shape, dtype=bool)
    kept = MOST_SCORED // 2
    if scores is None:
        best = np.repeat(np.argsort(-shares, kind="stable")[:kept, None], count, axis=1)
    else:
        best = np.argpartition(-scores, kept, axis=1)[:, :kept].T
    levels = np.sort(np.vstack([best, proposed]), axis=0)
    offered = (np.diff(levels, axis=0, prepend=-2) > 0) & (levels >= 0)
    return np.vstack([np.maximum(levels, 0), np.full(count, -1)]), np.vstack(
        [offered, np.ones(count, dtype=bool)]
    )
