"""How a call behaves in a notebook, a script and a cluster."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import fieldtrial as ft

ROOT = Path(__file__).parents[2]
ENDLESS = {
    "race": lambda: ft.race.run(10**14, checkpoint="race.json"),
    "times": lambda: ft.race.times(10**7, hare_error=170, time_limit=10**5),
    "fitness": lambda: ft.lander.fitness([[0.5] * 15], worlds=10**12),
    "sheet": lambda: ft.Sheet("ant-colony").run_to(10**6),
}


@pytest.mark.parametrize("job", ENDLESS)
def test_endless_work_lets_other_threads_run_and_stops_on_ctrl_c(job):
    # The timer can only fire if the work has let go of the GIL.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[job]()
    signal.signal(signal.SIGINT, earlier)
    assert Path("race.json").exists() == (job == "race")
    assert ft.race.run(10)["partial"] is False


def test_progress_is_shown_when_asked_for_and_not_in_a_pipe(capfd):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    for progress in (None, True):
        threading.Timer(2, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            ft.race.run(10**14, progress=progress)
        assert ("trials/s" in capfd.readouterr().err) == bool(progress)
    signal.signal(signal.SIGINT, earlier)


def hare_wins(seed):
    return ft.race.run(10**4, seed=seed, device="cpu")["hare_wins"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_a_forked_child_can_work_after_its_parent_has():
    ours = [hare_wins(seed) for seed in (1, 2)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(hare_wins, (1, 2)).get(timeout=120) == ours


def test_warnings_go_to_logging(caplog):
    ft.lander.evaluate(worlds=1, gravity=30)
    assert "cannot lift" in caplog.text


def test_a_failed_write_is_an_os_error():
    with pytest.raises(OSError, match="cannot write"):
        ft.Sheet().save("nowhere/a.sheet")


def test_the_command_exits_as_the_program_does():
    command = Path(sys.executable).with_name("fieldtrial")
    assert subprocess.run([command, "race", "run", "--radius", "0"], capture_output=True, check=False).returncode == 2
    line = ["env", "--default-signal", command, "race", "run", "--trials", "1e14", "--checkpoint", "a.json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as running:
        while running.poll() is None and not Path("a.json").exists():
            time.sleep(0.1)
        running.send_signal(signal.SIGINT)
        assert "PARTIAL" in running.stdout.read()
    assert running.returncode == 130


def test_a_dask_cluster_gives_exactly_one_runs_result():
    line = [sys.executable, ROOT / "examples" / "dask_cluster.py", "--trials", "1e5", "--check"]
    assert "exactly" in subprocess.run(line, check=True, capture_output=True, text=True).stdout


def test_the_manuals_examples_run():
    blocks = (ROOT / "docs" / "python.md").read_text().split("```python\n")[1:]
    names = {}
    for block in blocks:
        exec(block.split("```")[0], names)  # noqa: S102
    assert len(blocks) >= 4


def test_the_citation_is_of_this_version():
    assert f"version: {ft.__version__}\n" in (ROOT / "CITATION.cff").read_text()
