"""Whatever a file holds, loading it gives a model or a clear error."""

import json
import pickle
import random

import pytest

import whyfill
from tests.pipelines.write_fixtures import cases
from whyfill import storage
from whyfill.storage import ModelFileError
from whyfill.storage.document import checksum

STRANGE_VALUES = [
    *(None, True, -1, 10**400, 1e308, "", "nan", "../../zone", [], {}, [[1], [2, 3]], [None]),
    {"class": "Popen", "args": "true"},
    {"dtype": "object", "shape": [1], "values": ["x"]},
    {"dtype": "float64", "shape": [10**12], "values": []},
    {"timestamp": ["never", {}]},
]


@pytest.fixture(scope="module")
def contents():
    return [
        storage.file_content(whyfill.fit(old.iloc[:60], **options), keep_rows=True)
        for _, old, _, options in cases()
    ]


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "model.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return whyfill.load(path)

    return load


def resealed(document):
    return {**document, "checksum": checksum(document)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not JSON"),
        (b"a,b\n1,2\n", "not JSON"),
        (pickle.dumps({"format": "whyfill model"}), "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"1" * 5000, "not JSON"),
        (b'{"cells": []}', "not a whyfill model"),
        (b'{"format": "whyfill model", "version": 99}', "newer whyfill.*version 99"),
        (b'{"format": "whyfill model", "version": "1"}', "damaged"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_other_files_are_named_for_what_they_are(load, content, message):
    with pytest.raises(ModelFileError, match=f"model.json .*{message}"):
        load(content)


def test_an_oversized_file_is_refused(load, contents, monkeypatch):
    monkeypatch.setattr(storage, "MOST_BYTES", len(contents[0]) - 1)
    with pytest.raises(ModelFileError, match="larger than the limit"):
        load(contents[0])


def test_a_file_cannot_choose_a_class(load, contents):
    document = json.loads(contents[0])
    document["plan"]["method"]["class"] = "Model"
    with pytest.raises(ModelFileError, match=r"at plan.method: expected one of Combined, Cascade"):
        load(resealed(document))


def test_changed_bytes_never_give_another_model(load, contents):
    rng, refused = random.Random(0), 0
    for _ in range(80):
        content = rng.choice(contents)
        at = rng.randrange(content.index(b'"checksum"'), len(content))
        damage = rng.choice([b"", bytes([rng.randrange(256)]), b"7", content[at - 20 : at]])
        try:
            model = load(content[:at] + damage + content[at + rng.choice([1, 9, 10**6]) :])
        except ModelFileError:
            refused += 1
        else:
            assert storage.file_content(model, keep_rows=True) == content
    assert refused > 60


def places(data, path=()):
    """Yield the path to each value, and to only the first item of a list."""
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data))[:1]:
            yield from places(data[key], (*path, key))


@pytest.mark.filterwarnings("error")
def test_strange_values_under_a_valid_checksum_give_only_clear_errors(load, contents):
    rng, refused = random.Random(0), 0
    for content in contents:
        for *way, key in rng.sample(list(places(json.loads(content)))[1:], 40):
            document = holder = json.loads(content)
            for step in way:
                holder = holder[step]
            holder[key] = rng.choice(STRANGE_VALUES)
            if rng.random() < 0.1:
                del holder[key]
            try:
                load(resealed(document))
            except ModelFileError as error:
                refused += 1
                assert len(str(error)) < 600
    assert refused > 70
