import os

import pytest

from whyfill.files import replacing


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"table.csv": b"old"}


@pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")
def test_a_link_is_followed_and_a_private_file_stays_private(tmp_path):
    path, link = tmp_path / "model.json", tmp_path / "latest.json"
    path.touch(0o600)
    link.symlink_to(path)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


@pytest.mark.parametrize("name", [".", "absent/model.json"])
def test_errors_name_the_path_that_was_asked_for(tmp_path, name):
    with pytest.raises(OSError) as raised, replacing(tmp_path / name):
        pass
    assert raised.value.filename == str(tmp_path / name)
