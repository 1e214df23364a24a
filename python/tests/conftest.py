import json
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def program():
    """What a command's --json prints, from a process of its own."""

    def run(line):
        words = [sys.executable, "-m", "fieldtrial", *line.split(), "--json"]
        return json.loads(subprocess.run(words, check=True, capture_output=True).stdout)

    return run
