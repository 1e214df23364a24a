"""What the page adds to the window: links, files, reloads and offline use."""

import shutil
import time

import pytest
from browsing import PROJECT, serving
from PIL import Image


def test_the_folder_is_under_6_mb():
    assert sum(path.stat().st_size for path in (PROJECT / "target/web").iterdir()) < 6e6


def test_share_gives_the_commands_link_and_a_cut_one_says_so(new_tab, base, fieldtrial):
    tab = new_tab(density=1).open("#scene=lesson-fizz")
    tab.press("Share")
    tab.find("The link as a QR code")
    tab.press("Copy the link", "Close")
    link = tab.page.evaluate("navigator.clipboard.readText()")
    assert link == fieldtrial("link", "lesson-fizz", "--base", base)["link"]

    title = tab.read("^(How much soda.*)")
    tab.follow(link[:-40])
    tab.find("this link is cut short")
    assert title in tab.names()
    tab.press("OK")
    tab.follow(fieldtrial("link", PROJECT / "tests/data/format-1/pilot.toml")["link"])
    tab.find("^A shared pilot$")


def test_native_files_open_by_the_picker_and_by_a_drop(new_tab, fieldtrial, scene, tmp_path):
    saved = fieldtrial("sheet", "run", scene, "--seconds", 1, "--save", "native.sheet")
    tab = new_tab().open(fieldtrial("link", scene)["link"])
    with tab.page.expect_file_chooser() as chooser:
        tab.press("File", "Open…")
    chooser.value.set_files(tmp_path / "native.sheet")
    tab.find("^Opened native.sheet")
    assert tab.state_hash() == saved["state_hash"]

    (tmp_path / "cut.sheet").write_bytes((tmp_path / "native.sheet").read_bytes()[:-50])
    tab.drop(tmp_path / "cut.sheet")
    tab.find("cut.sheet: this is not a whole sheet save")
    tab.press("OK")
    assert tab.state_hash() == saved["state_hash"]

    tab.press("Heat")
    picture = Image.open(tab.download(tmp_path, "File", "Save picture…"))
    fieldtrial("sheet", "run", "native.sheet", "--view", "heat", "--png", "native.png")
    native = Image.open(tmp_path / "native.png")
    assert picture.size == native.size and picture.getpixel((50, 50)) == native.getpixel((50, 50))

    tab.drop(PROJECT / "tests/data/format-1/pilot.toml")
    tab.find("^pilot.toml$")


def test_a_reload_keeps_the_sheet_and_needs_no_server(new_tab, fieldtrial, scene, tmp_path):
    shutil.copytree(PROJECT / "target/web", tmp_path / "site/a b/lab")
    with serving(tmp_path / "site") as address:
        tab = new_tab(base=address + "a%20b/lab/").open(fieldtrial("link", scene)["link"])
        tab.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        for across in [0.5, 0.7]:
            tab.stroke((across, 0.3), (across, 0.7))
        drawn = tab.state_hash()
    tab.devtools.send("Network.clearBrowserCache")
    tab.page.reload()
    tab.started().press("Go on with it")
    assert tab.state_hash() == drawn


def test_the_cover_shows_progress_and_then_why_it_cannot_start(new_tab, base):
    tab = new_tab()
    packed = (PROJECT / "target/web/fieldtrial.packed").read_bytes()
    tab.page.route("**/fieldtrial.packed", lambda route: route.fulfill(body=packed[: len(packed) // 2]))
    tab.page.goto(base)
    tab.page.get_by_text("fieldtrial could not start").wait_for()
    assert tab.page.evaluate("document.querySelector('progress').value") == pytest.approx(0.5, abs=0.01)


def test_a_batch_goes_on_while_the_page_gets_no_frames(new_tab):
    """As in a hidden tab, which a headless browser never has."""
    tab = new_tab().open("#race")
    tab.type_into("Trials", "1e12")
    tab.press("Run them")
    tab.find("^Stop$")
    tab.page.evaluate("""() => {
        globalThis.held = [];
        requestAnimationFrame = (draw) => held.push(draw);
    }""")
    time.sleep(1)

    def count():
        return int(tab.read(r"of ([\d,]+) trials").replace(",", ""))

    before = count()
    time.sleep(2)
    assert count() == before
    tab.page.evaluate("held.splice(0).forEach((draw) => draw())")
    assert count() > before + 10_000


def test_every_page_and_every_job_of_the_window_starts(new_tab, tmp_path):
    tab = new_tab(with_webgpu=False, size=(1100, 700)).open("#race")
    tab.press("Who wins where")
    tab.find("trials a cell")
    picture = Image.open(tab.download(tmp_path, "Save picture…")).convert("L")
    # Its title is lettered.
    assert picture.crop((0, 0, picture.width, 45)).getextrema()[0] < 100
    tab.press("Forward speed", "Record")
    tab.find("^Stop recording$")
    tab.settle(20)
    assert Image.open(tab.download(tmp_path, "Stop recording")).format == "GIF"

    tab.follow("#scene=lesson-fizz")
    tab.find("^Record this reading$")
    tab.find(r"^(0\.[2-9]|[1-9]\.\d) s$")
    tab.pause()
    tab.press("Record this reading", "What if", "Keep this run", "Repeat")
    tab.find(r"^[1-9]\d* (of 100 )?seeds")
    tab.press("Gallery", "Sources", "Experiments")
    tab.pause()
    tab.press("Heat ladder", "Cabbage strip", "Titration", "Double bridge", "Stop counting")
