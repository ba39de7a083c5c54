"""Saving a model as JSON, and loading it."""

from __future__ import annotations

import json
import os
import warnings
from pathlib import Path

from whyfill.files import replacing
from whyfill.model import Model
from whyfill.storage import versions
from whyfill.storage.document import FORMAT, checksum, from_document, to_document
from whyfill.storage.forms import Misfit
from whyfill.storage.layout import laid_out

MOST_BYTES = 500 * 10**6


class ModelFileError(ValueError):
    """A file that is not a model, is damaged, or is newer than this release."""


def save(model: Model, path: str | os.PathLike[str], *, keep_rows: bool) -> None:
    """See `Model.save`."""
    content = file_content(model, keep_rows=keep_rows)
    with replacing(path) as file:
        file.write(content)


def file_content(model: Model, *, keep_rows: bool) -> bytes:
    if not isinstance(keep_rows, bool):
        raise TypeError(f"keep_rows must be True or False, not {keep_rows!r}.")
    text = laid_out(to_document(model, keep_rows=keep_rows))
    content = text.encode(errors="backslashreplace")
    if len(content) > MOST_BYTES:
        raise ValueError(
            f"The model would take {len(content) / 10**6:,.0f} MB, and the limit for a file is "
            f"{MOST_BYTES / 10**6:,.0f} MB. Save it with keep_rows=False, or fit fewer columns."
        )
    return content


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model that `Model.save` wrote, in this release or an earlier one.

    The file is data: nothing in it is run. If it is damaged, a `ValueError` says so.
    """
    document = _read(Path(path))
    try:
        with warnings.catch_warnings(action="ignore"):
            return from_document(versions.migrated(document))
    except Misfit as misfit:
        raise ModelFileError(f"{path} is damaged {misfit}. Save the model again.") from misfit


def _read(path: Path) -> versions.Document:
    with path.open("rb") as file:
        # A pipe reports no size, so the read is bounded too.
        too_large = os.fstat(file.fileno()).st_size > MOST_BYTES
        content = b"" if too_large else file.read(MOST_BYTES + 1)
    if too_large or len(content) > MOST_BYTES:
        raise ModelFileError(
            f"{path} is larger than the limit for a model file, {MOST_BYTES / 10**6:,.0f} MB."
        )
    try:
        document = json.loads(content)
        is_model = isinstance(document, dict) and document.get("format") == FORMAT
        intact = is_model and document.get("checksum") == checksum(document)
    except (ValueError, RecursionError) as error:
        raise ModelFileError(
            f"{path} is damaged, or is not a whyfill model: it is not JSON ({error})."
        ) from None
    if not is_model:
        raise ModelFileError(f"{path} is not a whyfill model. Make one with model.save(path).")
    version = document.get("version")
    if type(version) is int and version > versions.VERSION:
        raise ModelFileError(
            f"{path} was saved by a newer whyfill: its format is version {version}, and this "
            f"release reads up to version {versions.VERSION}. Run: pip install --upgrade whyfill"
        )
    if type(version) is not int or version < 1 or not intact:
        raise ModelFileError(
            f"{path} is damaged: it has changed since it was saved, and only its toggles may be "
            "edited. Restore it, or save the model again."
        )
    return dict(document)
