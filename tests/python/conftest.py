import json
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.fixture
def command():
    """The report of the installed command."""

    def call(*words):
        program = Path(sysconfig.get_path("scripts"), "invar2d")
        return json.loads(subprocess.run([program, *words, "--json"], capture_output=True).stdout)

    return call
