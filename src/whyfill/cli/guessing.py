"""Choosing each text column's conversion. The rest of the file settles what one leaves open."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from whyfill.cli.conversions import AsDates, AsLevels, AsNumbers, Conversion
from whyfill.cli.formats.text import matching
from whyfill.cli.settings import FileSettings
from whyfill.columns.codec import Codec
from whyfill.columns.date_spelling import DateSpelling, guess_date_spelling
from whyfill.columns.dates import Dates
from whyfill.columns.inference import learn_column
from whyfill.columns.labels import Labels
from whyfill.columns.number_spelling import Spelling, guess_spelling
from whyfill.columns.numbers import Numbers

PROBED_CELLS = 300
MARKS = ".,"
# Shortcuts for the usual case, which save a wide file most of its guessing.
PLAIN_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d+)?$"
NOT_THOUSANDS = r"\.(\d\d?|\d{4,})$|^-?0\."

Answer = TypeVar("Answer")


def choose_conversions(
    texts: Mapping[Hashable, pd.Series],
    settings: FileSettings,
    delimiter: str | None,
    known: Mapping[Hashable, Codec],
) -> tuple[dict[Hashable, Conversion], str]:
    """Return the conversions, and the file's decimal mark. `known` types are not guessed."""
    chosen: dict[Hashable, Conversion] = {}
    numbers: dict[Hashable, dict[str, Spelling]] = {}
    dates: dict[Hashable, DateSpelling] = {}
    probes = {name: _probe(cells) for name, cells in texts.items()}
    for name, probe in probes.items():
        codec = known.get(name)
        held_as = getattr(codec, "held_as", None)
        if isinstance(codec, Labels):
            chosen[name] = AsLevels(codec.levels)
        elif held_as == "text" and _model_reads(known[name], probe):
            continue
        elif len(probe) and probe.str.lower().isin(["true", "false"]).all():
            chosen[name] = AsLevels((True, False))
        else:
            if codec is None and len(probe) and matching(probe, PLAIN_NUMBER).all():
                codec = Numbers()
            codec = codec or learn_column(0, "", probe, None)[0].codec
            if isinstance(codec, Numbers) or held_as == "number":
                numbers[name] = _number_spellings(probe)
            elif isinstance(codec, Dates) and (spelling := guess_date_spelling(probe)):
                dates[name] = spelling
    mark = settings.decimal or _agreed({m for ms in numbers.values() if len(ms) == 1 for m in ms})
    for name, spellings in numbers.items():
        if spelling_found := _settled(name, probes[name], spellings, mark, delimiter):
            chosen[name] = AsNumbers(spelling_found)
    day_first = settings.day_first
    if day_first is None:
        telling = (s for s in dates.values() if not s.ambiguous and _could_swap(s))
        day_first = _agreed({_is_day_first(spelling) for spelling in telling})
    for name, spelling in dates.items():
        # Times of day stay text, or they would gain a date.
        if "%y" in spelling.format.lower():
            chosen[name] = AsDates(_ordered(name, texts[name], spelling, day_first))
    return chosen, mark or "."


def _probe(texts: pd.Series) -> pd.Series:
    present = np.flatnonzero(texts.notna().to_numpy())
    if len(present) > PROBED_CELLS:
        present = np.sort(np.random.default_rng(0).choice(present, PROBED_CELLS, replace=False))
    return texts.iloc[present]


def _model_reads(codec: Codec, probe: pd.Series) -> bool:
    """Whether a model that was fitted on text finds its own spelling here."""
    return 2 * int(np.isnan(codec.encode(probe)).sum()) <= len(probe)


def _agreed(answers: set[Answer]) -> Answer | None:
    return next(iter(answers)) if len(answers) == 1 else None


def _number_spellings(probe: pd.Series) -> dict[str, Spelling]:
    """Return a spelling for each decimal mark under which the most cells are numbers."""
    if not matching(probe, "[.,]").any():
        whole = guess_spelling(probe) if len(probe) else Spelling()
        return {mark: replace(whole, mark=mark) for mark in MARKS} if whole else {}
    pointed = matching(probe, PLAIN_NUMBER).all() and matching(probe, NOT_THOUSANDS).any()
    marks = "." if pointed else MARKS
    spellings = {mark: found for mark in marks if (found := guess_spelling(probe, mark))}
    if len(spellings) < 2:
        return spellings
    unread = {mark: np.isnan(found.read(probe)).sum() for mark, found in spellings.items()}
    return {
        mark: found for mark, found in spellings.items() if unread[mark] == min(unread.values())
    }


def _settled(
    name: Hashable,
    probe: pd.Series,
    spellings: dict[str, Spelling],
    mark: str | None,
    delimiter: str | None,
) -> Spelling | None:
    if len(spellings) < 2:
        return next(iter(spellings.values()), None)
    punctuated = probe[probe.str.contains("[.,]")]
    usual = punctuated.empty or delimiter == ","
    if mark or usual or (delimiter != ";" and "," not in punctuated.iloc[0]):
        return spellings[mark or "."]
    raise ValueError(
        f"{punctuated.iloc[0]!r} in row {punctuated.index[0]}, column {name!r}, could be in "
        "thousands or have three decimals. Name the decimal mark: --decimal . or --decimal ,"
    )


def _could_swap(spelling: DateSpelling) -> bool:
    return (
        spelling.format[:2] in ("%d", "%m") and "%d" in spelling.format and "%m" in spelling.format
    )


def _is_day_first(spelling: DateSpelling) -> bool:
    return spelling.format.startswith("%d")


def _ordered(
    name: Hashable, texts: pd.Series, spelling: DateSpelling, day_first: bool | None
) -> DateSpelling:
    """Decide whether the day or the month comes first, where the probed cells allow both."""
    if not (spelling.ambiguous and _could_swap(spelling)):
        return spelling
    swapped = "%m".join(part.replace("%m", "%d") for part in spelling.format.split("%d"))
    both = {_is_day_first(s): s for s in (spelling, replace(spelling, format=swapped))}
    distinct = texts.dropna().drop_duplicates()
    unread = {first: np.isnan(s.read(distinct)).sum() for first, s in both.items()}
    if unread[True] != unread[False]:
        return both[bool(unread[True] < unread[False])]
    if day_first is None and spelling.format[2] != ".":
        differ = distinct[np.abs(both[True].read(distinct) - both[False].read(distinct)) > 0]
        raise ValueError(
            f"{differ.iloc[0]!r} in row {differ.index[0]}, column {name!r}, could have its day or "
            "its month first, and no other date shows which. Add --day-first or --month-first."
        )
    # Dates with full stops have the day first wherever they are written.
    return both[day_first is not False]
