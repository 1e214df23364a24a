"""Each lab's main job: as WGSL, on the twin beside WebGPU, and on the twin beside WebGL 2."""

import csv

import pytest

SETUPS = {"wgsl": (True, "gpu"), "twin": (True, "auto"), "no-webgpu": (False, "auto")}


LOSE_THE_DEVICE = """() => {
    const webgl = document.querySelector("canvas").getContext("webgl2");
    webgl ? webgl.getExtension("WEBGL_lose_context").loseContext() : devices.at(-1).destroy();
}"""


@pytest.fixture(params=SETUPS)
def setup(request):
    return SETUPS[request.param]


@pytest.fixture
def visit(setup, new_tab):
    with_webgpu, device = setup
    return lambda link: new_tab(with_webgpu).open(link, device)


def assert_work_stayed_on_its_device(tab, setup):
    with_webgpu, device = setup
    assert ("Rust twin" in tab.device()) == (device != "gpu")
    assert bool(tab.page.evaluate("devices.length")) == with_webgpu


def test_the_race_gives_the_native_count_and_a_long_batch_leaves_the_page_alive(visit, setup, fieldtrial, tmp_path):
    (tmp_path / "race.toml").write_text("hare_error = 75\nseed = 5\ntrials = 2000")
    tab = visit(fieldtrial("link", "race.toml")["link"])
    tab.press("Run them")
    tab.find("of 2,000 trials")
    with tab.download(tmp_path, "Save table…").open() as file:
        [row] = csv.DictReader(file)
    # Rounding differs between devices, and tips a few races in a million.
    assert abs(int(row["hare_wins"]) - fieldtrial("race", "run", "--config", "race.toml")["hare_wins"]) <= 1

    tab.page.evaluate("longestTask = 0")
    tab.type_into("Trials", "1e12")
    tab.find(r"of (?!2,000)[\d,]+ trials")
    tab.press("Stop")
    tab.find("^Go on$")
    # The batch would take a week, so this only tells slices from none.
    assert tab.page.evaluate("longestTask") < 10_000
    assert_work_stayed_on_its_device(tab, setup)


def test_evolution_breeds_a_pilot_that_lands_in_the_native_program(visit, setup, fieldtrial, tmp_path):
    tab = visit("#lander")
    tab.type_into("by", "40")
    tab.press("Skip ahead")
    tab.find("^Generation (39|4.) ")
    tab.pause()
    tab.press("This run's best")
    tab.find("^The best of 4. generations")
    tab.pause()
    tab.type_into("on", "2000")
    tab.press("Test")
    landed = int(tab.read(r"Landed in ([\d,]+) of 2,000").replace(",", ""))
    pilot = tab.download(tmp_path, "Save pilot…")
    native = fieldtrial("lander", "evaluate", pilot, "--worlds", 2000)["landing_rate"]
    assert landed > 1600 and abs(landed - 2000 * native) <= 4
    assert_work_stayed_on_its_device(tab, setup)


def test_a_sheet_has_the_native_hash_through_play_files_undo_and_a_lost_device(
    visit, setup, fieldtrial, scene, tmp_path
):
    tab = visit(fieldtrial("link", scene)["link"])
    tab.find("^<b>A & B</b>$")
    tab.press("Play")
    tab.find(r"^([1-9]\.[1-9]|[2-9]\.\d) s$")
    before = tab.state_hash()
    tab.stroke((0.5, 0.3), (0.6, 0.7))
    after = tab.state_hash()
    assert after != before
    for item in ["Save…", "Export as a scene…"]:
        assert fieldtrial("sheet", "run", tab.download(tmp_path, "File", item))["state_hash"] == after
    tab.press("Undo")
    assert tab.state_hash() == before
    assert_work_stayed_on_its_device(tab, setup)

    tab.page.evaluate(LOSE_THE_DEVICE)
    tab.page.mouse.move(500, 5)
    tab.find("Your work is kept")
    tab.press("OK")
    assert tab.state_hash() == before and "Rust twin" in tab.device()
    tab.press("Redo")
    assert tab.state_hash() == after
