"""The JSON form of each type in a fitted model, derived from its type hints.

Reading follows the hints too, never the file: a file can choose only among the classes that a
field is declared to hold, so loading one imports nothing and runs none of its text.
"""

from __future__ import annotations

import dataclasses
import datetime as dt
import math
import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd

from whyfill.storage.cells import read_cell, read_zone, write_cell, write_zone

CLASS_KEY = "class"

_type_hints = cache(get_type_hints)


class Form(NamedTuple):
    """`shape` names what is stored, so that a test can notice when that changes."""

    shape: str
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


class Misfit(ValueError):
    """Data that does not have the expected form, and the path of keys to it."""

    def __init__(self, problem: str, *path: str) -> None:
        super().__init__(f"at {'.'.join(path)}: {problem}")
        self.problem, self.path = problem, path


class Forms:
    """Makes forms. `fixed` holds ready ones, and `choices` the classes behind a protocol."""

    def __init__(self, fixed: Mapping[Any, Form], choices: Mapping[Any, Sequence[type]]) -> None:
        self._made, self._choices = {**PLAIN_FORMS, **fixed}, choices
        self.records: dict[str, dict[str, Form]] = {}

    def of(self, hint: Any) -> Form:
        if hint not in self._made:
            self._made[hint] = self._make(hint)
        return self._made[hint]

    def _make(self, hint: Any) -> Form:
        origin, parts = get_origin(hint) or hint, get_args(hint)
        if hasattr(origin, "__value__"):  # A `type` statement, such as newer NumPy's NDArray.
            return self.of(origin.__value__[parts] if parts else origin.__value__)
        if origin is np.ndarray:
            return ARRAY
        if origin is Literal:
            return _one_of({part: part for part in parts})
        if origin in (Union, UnionType):
            present = [part for part in parts if part is not NoneType]
            form = self.of(present[0]) if len(present) == 1 else self._either(present)
            return _optional(form) if NoneType in parts else form
        if origin is tuple and parts[-1] is not Ellipsis:
            return _fixed_tuple([self.of(part) for part in parts])
        if origin in (tuple, Sequence, list, frozenset):
            return _collection(tuple if origin is Sequence else origin, self.of(parts[0]))
        if origin in (dict, Mapping):
            return _mapping(self.of(parts[0]), self.of(parts[1]))
        if isinstance(hint, type) and issubclass(hint, Enum):
            return _one_of({member.value: member for member in hint})
        return self.record(hint) if self._classes(hint) == [hint] else self._either([hint])

    def record(self, kind: Any) -> Form:
        """Return the form of a dataclass or named tuple: an object with a key for each field."""
        fields: dict[str, Form] = {}

        def write(value: Any) -> dict[str, Any]:
            return {name: form.write(getattr(value, name)) for name, form in fields.items()}

        def read(data: Any) -> Any:
            if _expect(data, dict).keys() != fields.keys():
                raise ValueError(f"expected the fields {', '.join(fields)}")
            return kind(**{name: read_at(name, form, data[name]) for name, form in fields.items()})

        # The form is known before its fields are, since a type may contain itself.
        form = Form(kind.__name__, write, read)
        self._made.setdefault(kind, form)
        self.records[f"{kind.__name__}{'+' * (kind.__name__ in self.records)}"] = fields
        hints = _type_hints(kind)
        names = getattr(kind, "_fields", None) or [
            f.name for f in dataclasses.fields(kind) if f.init
        ]
        fields.update({name: self.of(hints[name]) for name in names})
        return form

    def _either(self, hints: Sequence[Any]) -> Form:
        if all(hint in (str, int, float, bool) for hint in hints):
            return CELL
        kinds = {kind.__name__: kind for hint in hints for kind in self._classes(hint)}
        if not all(map(self._classes, hints)):
            raise TypeError(f"A model file has no form for {' | '.join(map(str, hints))}.")
        forms = {name: self._made.get(kind) or self.record(kind) for name, kind in kinds.items()}

        def write(value: Any) -> dict[str, Any]:
            name = type(value).__name__
            return {CLASS_KEY: name, **forms[name].write(value)}

        def read(data: Any) -> Any:
            fields = dict(_expect(data, dict))
            return _one_of(forms).read(fields.pop(CLASS_KEY, None)).read(fields)

        return Form(" | ".join(sorted(forms)), write, read)

    def _classes(self, hint: Any) -> list[type]:
        """List whyfill's own record classes that satisfy the hint."""
        if hint in self._choices:
            return list(self._choices[hint])
        if not isinstance(hint, type) or not hint.__module__.startswith("whyfill."):
            return []
        is_record = dataclasses.is_dataclass(hint) or hasattr(hint, "_fields")
        children: list[type] = hint.__subclasses__()
        below = [kind for child in children for kind in self._classes(child)]
        return [hint, *below] if is_record else below


def read_at(key: str, form: Form, data: Any) -> Any:
    try:
        return form.read(data)
    except Misfit as misfit:
        raise Misfit(misfit.problem, key, *misfit.path) from None
    # Constructors given a stranger's data raise errors of many types, and all mean the same here.
    except Exception as error:
        raise Misfit(str(error)[:200] or type(error).__name__, key) from error


def _expect(data: Any, *kinds: type) -> Any:
    if type(data) not in kinds:
        raise ValueError(f"expected {kinds[0].__name__}, found {type(data).__name__}")
    return data


def _optional(form: Form) -> Form:
    return Form(
        f"{form.shape} | None",
        lambda value: None if value is None else form.write(value),
        lambda data: None if data is None else form.read(data),
    )


def _one_of(by_name: Mapping[Any, Any]) -> Form:
    def read(data: Any) -> Any:
        if not isinstance(data, Hashable) or data not in by_name:
            raise ValueError(f"expected one of {', '.join(map(str, by_name))}")
        return by_name[data]

    shape = f"one of {sorted(by_name)}"
    return Form(shape, lambda value: getattr(value, "value", value), read)


def _fixed_tuple(forms: Sequence[Form]) -> Form:
    def read(data: Any) -> tuple[Any, ...]:
        if len(_expect(data, list)) != len(forms):
            raise ValueError(f"expected {len(forms)} items, found {len(data)}")
        return tuple(form.read(item) for form, item in zip(forms, data, strict=True))

    return Form(
        f"({', '.join(form.shape for form in forms)})",
        lambda value: [form.write(item) for form, item in zip(forms, value, strict=True)],
        read,
    )


def _collection(kind: Callable[[Any], Any], form: Form) -> Form:
    return Form(
        f"[{form.shape}]",
        lambda items: [form.write(item) for item in (sorted if kind is frozenset else iter)(items)],
        lambda data: kind([form.read(item) for item in _expect(data, list)]),
    )


def _mapping(keys: Form, values: Form) -> Form:
    """An object if the keys are positions or text, and otherwise a list of pairs."""
    shape, pairs = (
        f"{{{keys.shape}: {values.shape}}}",
        _collection(dict, _fixed_tuple([keys, values])),
    )
    if keys.shape not in ("int", "str"):
        return Form(shape, lambda mapping: pairs.write(mapping.items()), pairs.read)
    key_of = int if keys.shape == "int" else str
    return Form(
        shape,
        lambda mapping: {str(key): values.write(value) for key, value in mapping.items()},
        lambda data: {key_of(k): read_at(k, values, v) for k, v in _expect(data, dict).items()},
    )


def _write_float(value: Any) -> float | str:
    """JSON has no NaN or infinity, so they are spelled as text."""
    return float(value) if math.isfinite(value) else repr(float(value))


def _read_float(data: Any) -> float:
    return float(data if data in ("nan", "inf", "-inf") else _expect(data, float, int))


def _write_array(array: Any) -> dict[str, Any]:
    cells = array = np.asarray(array)
    DTYPES.read(array.dtype.name)
    if not np.isfinite(array).all():
        cells = array.astype(object)
        cells[np.isnan(array)] = None
        cells[np.isinf(array)] = array[np.isinf(array)].astype(str)
    return {"dtype": array.dtype.name, "shape": list(array.shape), "values": cells.tolist()}


def _read_array(data: Any) -> Any:
    if _expect(data, dict).keys() != {"dtype", "shape", "values"}:
        raise ValueError("expected the fields dtype, shape, values")
    return np.array(data["values"], DTYPES.read(data["dtype"])).reshape(data["shape"])


NUMBER_TYPES = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
DTYPES = _one_of({name: name for name in ("bool", "float16", "float32", "float64", *NUMBER_TYPES)})
ARRAY = Form("array", _write_array, _read_array)
CELL = Form("cell", write_cell, read_cell)
PLAIN_FORMS: dict[Any, Form] = {
    bool: Form("bool", bool, lambda data: _expect(data, bool)),
    int: Form("int", operator.index, lambda data: _expect(data, int)),
    float: Form("float", _write_float, _read_float),
    str: Form("str", str, lambda data: _expect(data, str)),
    dt.tzinfo: Form("zone", write_zone, read_zone),
    pd.Index: _collection(pd.Index, CELL),
    **dict.fromkeys((Any, Hashable, object), CELL),
}
