"""A real Jupyter server on 127.0.0.1, and Chromium to drive it. The benchmark uses them too."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
BUILT = ROOT / "build/jupyter"
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
CONFIG = {
    "ServerApp": {"ip": "127.0.0.1", "port": 0, "allow_root": True, "open_browser": False},
    "LabApp": {
        "expose_app_in_browser": True,
        "news_url": None,
        "extension_manager": "readonly",
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    },
    "JupyterNotebookApp": {"expose_app_in_browser": True},
}


@dataclass
class Server:
    url: str
    token: str
    folder: Path


@contextmanager
def serve(home, command=(sys.executable, "-m", "jupyterlab"), *, extensions=BUILT, disabled=()):
    """Run a server whose files and settings are all under `home`."""
    folder, config, runtime = (home / name for name in ("notebooks", "config", "runtime"))
    settings = config / "lab/user-settings/@jupyterlab/apputils-extension"
    for path in (folder, settings, config / "labconfig"):
        path.mkdir(parents=True)
    (config / "jupyter_server_config.json").write_text(json.dumps(CONFIG))
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    page = {"disabledExtensions": dict.fromkeys(disabled, True)}
    (config / "labconfig/page_config.json").write_text(json.dumps(page))
    environment = os.environ | {
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_CONFIG_DIR": str(config),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "JUPYTER_PATH": str(extensions or ""),
        "JUPYTER_TOKEN": secrets.token_hex(16),
    }
    log = home / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        while "is running at" not in log.read_text() or not list(runtime.glob("jpserver-*.html")):
            assert process.poll() is None, log.read_text()
            time.sleep(0.1)
        info = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        yield Server(info["url"], info["token"], folder)
    finally:
        process.terminate()
        process.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser
        browser.close()
