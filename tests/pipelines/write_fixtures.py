"""Write the model files that every later release must open.

    python -m tests.pipelines.write_fixtures [--replace]

They go into fixtures/v<VERSION>. Use --replace only while that version is unreleased.
"""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd

import whyfill
from tests.pipelines.tables import orders, readings
from whyfill.storage.document import stored_shape
from whyfill.storage.versions import VERSION

FIXTURES = Path(__file__).with_name("fixtures")
RULES = [
    whyfill.require("rating >= 2.5", where="plan != 'free'"),
    whyfill.constant("gift", False, where="plan == 'free'"),
    whyfill.leave("delivered", where="depot == 'D7'"),
]
TOGGLES = [{"source": "plan"}, {"source": "plan", "target": "seats", "enabled": True}]


def with_gift_notes(frame):
    """Add a column that applies only to gifts."""
    return frame.assign(note=frame["plan"].str.title().where(frame["gift"].fillna(False)))


def cases():
    """Yield a name, the rows to fit, the rows to fill and the options."""
    old, new = with_gift_notes(orders(160)), with_gift_notes(orders(40, seed=1, missing=0.2))
    options = {"rules": RULES, "disabled": TOGGLES, "na_values": {"price": [-1]}, "order_by": ()}
    yield "orders-combined", old, new, options
    yield "orders-cascade", old, new, {**options, "method": "cascade"}
    timed = {"order_by": "date", "group_by": "sensor"}
    yield "readings-combined", readings(), readings(20, seed=1), timed


def write_frame(frame, path):
    frame.to_json(path, orient="table", double_precision=15, force_ascii=False)


def read_frame(path):
    return pd.read_json(path, orient="table", precise_float=True)


def main():
    folder = FIXTURES / f"v{VERSION}"
    if folder.exists() and "--replace" not in sys.argv:
        sys.exit(f"{folder} exists. Bump the version, or add --replace if it is unreleased.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "shape.json").write_text(json.dumps(stored_shape(), indent=1) + "\n")
    for name, old, new, options in cases():
        model = whyfill.fit(old, **options)
        write_frame(new, folder / f"{name}.input.json")
        for keep_rows in (True, False):
            path = folder / f"{name}.{'rows' if keep_rows else 'no-rows'}.model.json"
            model.save(path, keep_rows=keep_rows)
            filled = whyfill.load(path).impute(read_frame(folder / f"{name}.input.json")).data
            write_frame(filled, path.with_name(path.name.replace(".model.", ".filled.")))


if __name__ == "__main__":
    main()
