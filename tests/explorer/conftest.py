import pytest

from whyfill.explorer import kernel, variables


@pytest.fixture
def namespace(monkeypatch):
    """The variables of a notebook."""
    names = {}
    for module in (variables, kernel):
        monkeypatch.setattr(module, "namespace", lambda: names)
    return names
