"""Every model file that a release has written must still open."""

import json

import pytest

import whyfill
from tests.pipelines.write_fixtures import FIXTURES, read_frame
from whyfill.storage import versions
from whyfill.storage.document import checksum, stored_shape

MODELS = sorted(FIXTURES.glob("v*/*.model.json"))


def test_the_stored_shape_is_that_of_the_current_version():
    recorded = json.loads((FIXTURES / f"v{versions.VERSION}" / "shape.json").read_text())
    assert stored_shape() == recorded, (
        "What a model file stores has changed: bump the version and add a migration "
        "(see whyfill/storage/versions.py)."
    )


def test_every_version_has_fixtures_and_a_way_up():
    assert {path.parent.name for path in MODELS} == {f"v{v + 1}" for v in range(versions.VERSION)}
    assert sorted(versions.MIGRATIONS) == list(range(1, versions.VERSION))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_old_file_opens_and_fills_as_it_did(path):
    rows = read_frame(path.with_name(f"{path.name.split('.')[0]}.input.json"))
    before = read_frame(path.with_name(path.name.replace(".model.", ".filled.")))
    model = whyfill.load(path)
    result = model.impute(rows)
    assert model.toggles == json.loads(path.read_bytes())["toggles"]
    assert result.data.isna().equals(before.isna())
    differing = (result.data.astype(object) != before.astype(object)) & before.notna()
    # Another BLAS may tip a fill that lies halfway between two valid values.
    assert differing.to_numpy().sum() <= 1 < result.filled.to_numpy().sum()


def test_migrations_run_in_order_on_older_files(tmp_path, monkeypatch):
    document = json.loads(MODELS[-1].read_bytes())
    document["plan"]["oldest_name"] = document["plan"].pop("fill_all")
    document["checksum"] = checksum(document)
    (tmp_path / "old.json").write_text(json.dumps(document))

    def renaming(old, new):
        return lambda d: {**d, "plan": {new if k == old else k: v for k, v in d["plan"].items()}}

    now = versions.VERSION
    steps = {
        now: renaming("oldest_name", "older_name"),
        now + 1: renaming("older_name", "fill_all"),
    }
    monkeypatch.setattr(versions, "MIGRATIONS", steps)
    monkeypatch.setattr(versions, "VERSION", now + 2)
    assert whyfill.load(tmp_path / "old.json").plan.fill_all is False
