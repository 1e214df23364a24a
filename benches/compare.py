"""Times fieldtrial beside the scripts of peers/, in one sitting, and prints the ratios as a Markdown table.

    pip install numba jax        # on a machine with an NVIDIA GPU: pip install numba "jax[cuda12]"
    python benches/compare.py

A shared machine's speed drifts, so all jobs take turns over several rounds, and each figure, ours or a peer's, is its
best. With a hardware GPU, it goes on to the figures that need one.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def output(command, **environment):
    """A command's JSON, and its peak memory in MB."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | environment
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, env=environment) as child:
        text = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return json.loads(text), usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def peer(script, kind, *size, on="cpu"):
    result, _ = output([sys.executable, HERE / "peers" / script, kind, *size], JAX_PLATFORMS=on)
    return next(value for key, value in result.items() if key.endswith("_per_s"))


ROWS = {}


def row(job, ours, beside, theirs, target):
    """Notes one round's pair of figures. Times and sizes are better when less, and rates when more."""
    better = min if job.endswith((", s", ", MB")) else max
    before = ROWS.get((job, beside, target), (ours, theirs))
    ROWS[job, beside, target] = better(ours, before[0]), better(theirs, before[1])


class Ours:
    def __init__(self, program):
        self.program = program

    def best(self, line, device):
        """The quickest run's JSON and memory."""
        runs = [output([self.program, *line, "--device", device, "--json"]) for _ in range(3)]
        return min(runs, key=lambda run: run[0]["elapsed_s"])

    def rate(self, line, work, device):
        result, _ = self.best(line.split(), device)
        return (result[work] if isinstance(work, str) else work) / result["elapsed_s"]

    def bench(self, job, device):
        line = [self.program, "bench", "--only", ",".join([job] * 3), "--device", device, "--json"]
        result, _ = output(line)
        return max(result["jobs"], key=lambda speed: speed["per_s"])

    def scene(self, text):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "scene.toml").write_text(text)
            return self.best(["sheet", "run", path], "cpu")


def scene_text(name, *changes):
    text = (HERE / "scenes" / f"{name}.toml").read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def rollouts(ours, software):
    sweep = "race sweep --vary hare-error=79.5:80.499:0.001 --trials 1000"
    plain, tuned = max(peer("race.py", "numba"), peer("race.py", "jax", 2**16)), peer("race_tuned.py", "numba")
    twin = ours.rate("race run --trials 4e6", "trials", "cpu")
    row("race twin, trials/s", twin, "plain", plain, "16")
    row("race twin, trials/s", twin, "tuned", tuned, "2")
    row("sweep twin, trials/s", ours.rate(sweep, 1e6, "cpu"), "one batch", twin, "0.7")
    if software:
        wgsl = ours.rate("race run --trials 2e6", "trials", software)
        row("race WGSL in software, trials/s", wgsl, "plain", plain, "8")
        row("race WGSL in software, trials/s", wgsl, "tuned", tuned, "")
        row("sweep WGSL in software, trials/s", ours.rate(sweep, 1e6, software), "one batch", wgsl, "0.7")

    plain, tuned = max(peer("lander.py", "numba"), peer("lander.py", "jax")), peer("lander_tuned.py", "numba")
    twin = ours.rate("lander evaluate --worlds 4e5", "flight_steps", "cpu")
    row("lander twin, steps/s", twin, "plain", plain, "5")
    row("lander twin, steps/s", twin, "tuned", tuned, "1.3")
    if software:
        wgsl = ours.rate("lander evaluate --worlds 2e5", "flight_steps", software)
        row("lander WGSL in software, steps/s", wgsl, "plain", plain, "3")
        row("lander WGSL in software, steps/s", wgsl, "tuned", tuned, "")


def neural(ours, software):
    jax = max(peer("lander_neural.py", "jax", flights) for flights in [2**11, 2**13, 2**15])
    line = "lander evaluate --controller neural --worlds 2e5"
    row("neural lander twin, steps/s", ours.rate(line, "flight_steps", "cpu"), "JAX", jax, "5")
    if software:
        row("neural lander WGSL in software, steps/s", ours.rate(line, "flight_steps", software), "JAX", jax, "1")


def models(ours, software):
    for name, trials in [("ruin", "1e7"), ("option", "2e6")]:
        rate = ours.rate(f"model run {name} --trials {trials}", "trials", software)
        row(f"the {name} model in software, trials/s", rate, "plain Numba", peer("models.py", name), "3")
    plain_race = "model run race --set wind=0 --set persistence=0 --set fox=false --trials 1e6"
    rate, built_in = (ours.rate(line, "trials", software) for line in [plain_race, "race run --trials 2e6"])
    row("the race as a model in software, trials/s", rate, "the built-in race", built_in, "0.33")
    rate = ours.rate("model sweep ruin --vary win_chance=0.485:0.49499:0.00001 --trials 1e4", 1e7, software)
    one_batch = ours.rate("model run ruin --trials 1e7", "trials", software)
    row("a model's sweep in software, trials/s", rate, "one batch", one_batch, "0.7")


def sheet(ours, software):
    bare = max(peer("heat.py", "numba"), peer("heat.py", "jax"))
    for job, name, target in [("sheet-heat", "heat", "0.033"), ("sheet-all", "all", "0.0059")]:
        twin = ours.bench(job, "cpu")["per_s"]
        row(f"sheet twin, {name}, cell steps/s", twin, "bare conduction", bare, target)
        if software:
            wgsl = ours.bench(job, software)["per_s"]
            row(f"sheet WGSL in software, {name}, cell steps/s", wgsl, "the twin", twin, "0.125")
    row("ants on the twin, ant steps/s", ours.bench("ants", "cpu")["per_s"], "bare conduction", bare, "0.005")
    full, small = (ours.scene(scene_text("small", ("[80, 60]", size)))[0] for size in ["[310, 230]", "[80, 60]"])
    row("a small scene on the full sheet, s", full["elapsed_s"], "on 80 × 60 mm", small["elapsed_s"], "1.5 at most")
    _, memory = ours.scene(scene_text("all", ("seconds = 30", "seconds = 0.1")))
    row("the default sheet, all awake, MB", memory, "the limit", 400, "1 at most")


def shipped_scenes(ours):
    """The one that plays slowest, as simulated seconds in a second."""
    paces = {}
    for path in sorted((HERE.parent / "assets" / "scenes").glob("*.toml")):
        result, _ = output([ours.program, "sheet", "run", path.stem, "--device", "cpu", "--json"])
        paces[path.stem] = result["t_s"] / result["elapsed_s"]
    slowest = min(paces, key=paces.get)
    row(f"the slowest shipped scene on the twin, {slowest}", paces[slowest], "real time", 1, "1")


def scaling(ours):
    runs = {
        "trials": [ours.best(["race", "run", "--trials", count], "cpu") for count in ["5e5", "5e6"]],
        "flights": [ours.best(["lander", "evaluate", "--worlds", count], "cpu") for count in ["5e4", "5e5"]],
        "awake cells": [
            ours.scene(scene_text("heat", ("seconds = 30", f"seconds = 3\nsize_mm = [{width}, 230]"), ("155", "15")))
            for width in [20, 200]
        ],
        "ants": [
            ours.scene(scene_text("ants", ("seconds = 60", "seconds = 0.5"), ("100_000", count)))
            for count in ["20_000", "200_000"]
        ],
    }
    for what, ((few, few_mb), (many, many_mb)) in runs.items():
        row(f"ten times the {what}, s", many["elapsed_s"], "a tenth", few["elapsed_s"], "12 at most")
        if what in ["trials", "flights"]:
            row(f"ten times the {what}, MB", many_mb, "a tenth", few_mb, "about 1")


def hardware(ours, device):
    race, lander = ours.bench("race", device)["per_s"], ours.bench("lander", device)["per_s"]
    row("race WGSL, trials/s", race, "the aim for an H100", 1.5e9, "1")
    row("lander WGSL, steps/s", lander, "the aim for an H100", 1e11, "1")
    row("sheet WGSL, heat, share of copying", ours.bench("sheet-heat", device)["share"], "all of it", 1, "0.7")
    row("race WGSL, trials/s", race, "JAX on the GPU", peer("race.py", "jax", 2**24, on="cuda"), "10")
    row("lander WGSL, steps/s", lander, "JAX on the GPU", peer("lander.py", "jax", 2**20, on="cuda"), "10")
    network, jax = ours.bench("lander-neural", device)["per_s"], peer("lander_neural.py", "jax", 2**20, on="cuda")
    row("neural lander WGSL, steps/s", network, "JAX on the GPU", jax, "")
    huge = ours.bench("sheet-huge", device)
    row("4096² cells and 10⁶ ants, steps/s", huge["per_s"], "the aim for an H100", 240, "1")
    row("4096² cells and 10⁶ ants, share of copying", huge["share"], "all of it", 1, "0.7")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fieldtrial", help="the program to time [default: a release build, made now]")
    parser.add_argument("--rounds", type=int, default=5, help="how often each job is timed [default: 5]")
    asked = parser.parse_args()
    program = asked.fieldtrial
    if not program:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=HERE.parent, check=True)
    ours = Ours(program or HERE.parent / "target" / "release" / "fieldtrial")
    adapters = output([ours.program, "devices", "--json"])[0]["adapters"]
    software = next((str(n) for n, one in enumerate(adapters) if one["kind"] == "software"), None)
    real = next((str(n) for n, one in enumerate(adapters) if one["kind"] != "software"), None)
    try:
        for number in range(asked.rounds):
            print(f"round {number + 1} of {asked.rounds}", file=sys.stderr)
            rollouts(ours, software)
            neural(ours, software)
            if software:
                models(ours, software)
            sheet(ours, software)
            scaling(ours)
            if real:
                hardware(ours, real)
        shipped_scenes(ours)
    finally:
        print(f"{os.cpu_count()} cores; {', '.join(one['name'] for one in adapters)}\n")
        print("| job | ours | beside | which is | ratio | target |\n|---|---|---|---|---|---|")
        for (job, beside, target), (mine, theirs) in ROWS.items():
            print(f"| {job} | {mine:.3g} | {beside} | {theirs:.3g} | {mine / theirs:.3g} | {target} |")


if __name__ == "__main__":
    main()
