import pytest

from tests.browser import jupyter
from tests.browser.pages import Lab

BUNDLES = ["build/extension.js", "src/whyfill/explorer/static/explorer.js"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    edited = max(path.stat().st_mtime for path in (jupyter.ROOT / "ts").rglob("*.*"))
    for bundle in (jupyter.ROOT / name for name in BUNDLES):
        assert bundle.exists() and bundle.stat().st_mtime >= edited, "Run `npm run build` first."
    with jupyter.serve(tmp_path_factory.mktemp("jupyter")) as running:
        yield running


@pytest.fixture
def lab(browser, server):
    with Lab(browser, server) as window:
        yield window.visit()
