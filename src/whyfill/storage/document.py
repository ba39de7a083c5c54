"""A model as a JSON document, and back."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from whyfill import __version__
from whyfill.columns import Column
from whyfill.methods.cascade import Cascade
from whyfill.methods.combined import Combined
from whyfill.methods.method import Method
from whyfill.methods.plan import Plan
from whyfill.model import Model
from whyfill.storage import contents
from whyfill.storage.forms import Form, Forms, read_at
from whyfill.storage.versions import VERSION, Document

FORMAT = "whyfill model"
METHODS = {Combined: "combined", Cascade: "cascade"}
# The toggles are left out, so that people may edit them.
SEALED = ("columns", "plan")


def to_document(model: Model, *, keep_rows: bool) -> Document:
    plan = model.learned_in_full(keep_rows=keep_rows).plan
    columns = plan.schema.columns if keep_rows else contents.columns_without_records(plan)
    forms = _forms(plan.schema.columns)
    learned = {
        "columns": Forms({}, {}).of(tuple[Column, ...]).write(columns),
        "plan": forms.of(Plan).write(plan),
    }
    return {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"whyfill {__version__}",
        "holds": list(contents.statement(plan)),
        "toggles": forms.of(list[dict[str, Any]]).write(model.toggles),
        "checksum": checksum(learned),
        **learned,
    }


def from_document(document: Document) -> Model:
    """Raise a `Misfit` where the document does not have the current version's form."""
    columns = read_at("columns", Forms({}, {}).of(tuple[Column, ...]), document.get("columns"))
    forms = _forms(columns)
    plan = read_at("plan", forms.of(Plan), document.get("plan"))
    model, selectors = Model(plan, METHODS[type(plan.method)]), forms.of(list[dict[str, Any]])
    toggled = selectors._replace(read=lambda data: model.toggled(selectors.read(data)))
    loaded: Model = read_at("toggles", toggled, document.get("toggles"))
    return loaded


def checksum(document: Document) -> str:
    """Digest the learned values and not their layout, which editors and Git may change."""
    text = json.dumps([document.get(key) for key in SEALED], check_circular=False)
    return hashlib.sha256(text.encode()).hexdigest()


def stored_shape() -> dict[str, dict[str, str]]:
    """Describe every field of every class that a file can hold."""
    forms = Forms({}, {Method: list(METHODS)})
    forms.of(Plan)
    return {
        name: {field: form.shape for field, form in sorted(fields.items())}
        for name, fields in sorted(forms.records.items())
    }


def _forms(columns: Sequence[Column]) -> Forms:
    """Return forms in which the table's own columns, stored once, are mentioned by their labels."""
    in_full, by_label = Forms({}, {}).of(Column), {column.label: column for column in columns}

    def write(column: Column) -> Any:
        is_own = column is by_label.get(column.label)
        return column.label if is_own else in_full.write(column)

    def read(data: Any) -> Any:
        return by_label[data] if isinstance(data, str) else in_full.read(data)

    return Forms({Column: Form(in_full.shape, write, read)}, {Method: list(METHODS)})
