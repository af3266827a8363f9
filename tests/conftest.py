import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import hypothesis
import pytest
from click.testing import CliRunner

from arena.cli import main
from support import COMMAND

TOYS = str(Path(__file__).parent / "toys")
sys.path.insert(0, TOYS)

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", TOYS, prepend=os.pathsep)


@pytest.fixture(scope="session", autouse=True)
def _home(tmp_path_factory):
    """Never the user's own. It is shared, so that Dojo boots only once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARENA_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_HOME", str(tmp_path / "home é"))
    return tmp_path / "home é"


@pytest.fixture
def cli():
    """Run a command line in this process, check its exit status, and return what it printed."""

    def invoke(line, status=0):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        if status:
            assert result.stdout == ""
            return result.stderr
        return json.loads(result.stdout) if "--json" in line else result.stdout

    return invoke


@pytest.fixture
def start():
    """Start the command as a process that won't outlive the test."""
    children = []

    def popen(*words, command=COMMAND):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        children.append(subprocess.Popen([*command, *map(str, words)], **pipes))
        return children[-1]

    yield popen
    for child in children:
        child.kill()
        child.communicate()


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def device(request):
    import torch

    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")
    return request.param


@pytest.fixture
def open_page():
    """Open a file in headless Chromium. It must raise no error, and ask for no other file."""
    from playwright.sync_api import sync_playwright

    faults = []
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        assert chromium, "These tests need: apt install chromium"
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])

        def open(path):
            page, address = browser.new_page(offline=True), Path(path).absolute().as_uri()
            page.on("pageerror", faults.append)
            page.on("dialog", faults.append)
            page.on(
                "console", lambda message: message.type == "error" and faults.append(message.text)
            )
            page.on(
                "request",
                lambda asked: asked.url.startswith(("data:", address)) or faults.append(asked.url),
            )
            page.goto(address)
            return page

        yield open
        browser.close()
    assert faults == []
