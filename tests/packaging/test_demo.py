from jupyterlab.labapp import LabApp

from whyfill import demo


def test_the_demo_keeps_a_copy_that_was_edited(tmp_path, monkeypatch):
    monkeypatch.setattr(LabApp, "launch_instance", lambda arguments: None)
    copy = tmp_path / "new" / demo.NOTEBOOK.name
    assert demo.launch(copy.parent) == 0
    assert copy.read_bytes() == demo.NOTEBOOK.read_bytes()
    copy.write_text("edited")
    demo.launch(copy.parent)
    assert copy.read_text() == "edited"


def test_the_demo_names_the_extra_that_it_needs(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(demo, "find_spec", lambda name: None)
    assert demo.launch(tmp_path) == 1
    assert 'pip install ".[lab]"' in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
