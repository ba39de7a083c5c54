import os

import pytest


@pytest.fixture(scope="module")
def browser():
    """Lasts for one file, since Playwright occupies the event loop that other tests need."""
    from tests.browser import jupyter

    if jupyter.CHROMIUM is None:
        excuse = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        excuse("Browser tests need Chromium on the PATH. On Debian: apt-get install chromium")
    with jupyter.chromium() as running:
        yield running
