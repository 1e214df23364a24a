import functools
import json
import os
import subprocess

import pytest
from browsing import PROJECT, Tab, launch, serving
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browsers():
    """One of each kind that is asked for."""
    with sync_playwright() as playwright:
        yield functools.cache(functools.partial(launch, playwright))


@pytest.fixture(scope="session")
def base():
    """In a subfolder, from a server that sends no special headers."""
    with serving(PROJECT / "target") as address:
        yield address + "web/"


@pytest.fixture
def new_tab(browsers, base):
    """Opens first visits. None may log an error, or ask for anything outside its own folder.

    Drawing in software is what takes the time, so by default they have a quarter of the pixels.
    """
    tabs = []

    def open_one(with_webgpu=True, base=base, density=0.5, **screen):
        tabs.append(Tab(browsers(with_webgpu, density), base, density=density, **screen))
        return tabs[-1]

    yield open_one
    for tab in tabs:
        tab.context.close()
    for tab in tabs:
        assert tab.errors == []
        assert [url for url in tab.requests if not url.startswith((tab.base, "blob:"))] == []


@pytest.fixture
def fieldtrial(tmp_path):
    """Runs the native program in the test's folder, and gives its JSON."""
    program = os.environ.get("FIELDTRIAL", PROJECT / "target/debug/fieldtrial")

    def run(*words):
        command = [program, *map(str, words), "--device", "cpu", "--json"]
        return json.loads(subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout)

    return run


@pytest.fixture
def scene(tmp_path):
    """A small sheet that waits at its start, with work for the host as well as for the device.

    It is square, since WebGL may take such a sheet's images for the faces of a cube.
    """
    path = tmp_path / "small.toml"
    path.write_text("""
        format = 1
        size_mm = [48, 48]
        cell_mm = 1
        probe = [{ name = "A", at_mm = [14, 16] }]
        action = [
            { tool = "add", material = "vinegar", path_mm = [14, 16], radius_mm = 6, grams = 0.06 },
            { tool = "add", material = "baking-soda", path_mm = [16, 12], radius_mm = 2, grams = 0.0005 },
            { tool = "stir", path_mm = [14, 16], radius_mm = 7, until_s = 1 },
            { tool = "hotplate", path_mm = [38, 8], radius_mm = 5, celsius = 120 },
            { tool = "animal", species = "fly", path_mm = [36, 24] },
        ]

        [lesson]
        title = "<b>A & B</b>"
        paused = true
    """)
    return path
