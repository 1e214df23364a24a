"""Fingers, on a tablet at twice the pixel density and on a phone."""

import pytest


def test_a_finger_draws_a_hold_reads_and_a_pinch_zooms(new_tab, fieldtrial, scene, tmp_path):
    tab = new_tab(size=(820, 1180), touch=True, density=2).open(fieldtrial("link", scene)["link"])
    assert tab.page.evaluate("document.querySelector('canvas').width") == 1640

    def what_was_done():
        return tab.download(tmp_path, "File", "Export as a scene…").read_text()

    tab.press("water")
    tab.stroke((0.6, 0.6), (0.8, 0.6))
    drawn = what_was_done()
    assert 'material = "water"' in drawn

    x, y = tab.place("The sheet", 0.7, 0.6)
    tab.fingers("Start", (x, y))
    tab.page.wait_for_timeout(1000)
    tab.settle(6)
    tab.fingers("Move", (x - 30, y))
    tab.settle()
    assert float(tab.read(r"([\d.]+) mm deep")) > 0.1
    tab.fingers("End")

    left, _, right, _ = tab.find("^The sheet$")["box"]
    tab.fingers("Start", (x - 50, y))
    tab.fingers("Start", (x - 50, y), (x + 50, y))
    for apart in [50, 52, 54]:
        tab.fingers("Move", (x - apart, y), (x + apart, y))
        tab.settle()
    tab.fingers("End")
    tab.settle()
    new_left, _, new_right, _ = tab.find("^The sheet$")["box"]
    assert (new_right - new_left) / (right - left) == pytest.approx(54 / 50, abs=0.02)
    assert what_was_done() == drawn


def test_two_thumbs_fly_the_rocket_on_a_phone(new_tab):
    tab = new_tab(size=(390, 844), touch=True).open("#lander")
    tab.press("Fly it yourself")
    thumbs = [tab.place("More thrust"), tab.place("Turn right")]
    tab.fingers("Start", thumbs[0])
    tab.fingers("Start", *thumbs)
    tab.find(r"^Tilted [12]\d\.")
    assert float(tab.read(r"^Sinking ([\d.]+)")) == 0
