"""Breeds a lander pilot with the `cma` package, which asks `fieldtrial lander serve` for each genome's fitness.

pip install cma
python cma_pilot.py pilot.toml
fieldtrial lander evaluate pilot.toml
"""

import argparse
import json
import subprocess
from pathlib import Path

import cma  # type: ignore[import-untyped]

GENES = 15


def fly(server: subprocess.Popen[str], genomes: list[list[float]], worlds: range) -> tuple[list[float], list[int]]:
    """Each genome's mean fitness, and its landings, on these training worlds."""
    assert server.stdin and server.stdout
    request = {"genomes": genomes, "worlds": len(worlds), "first_world": worlds.start}
    print(json.dumps(request), file=server.stdin, flush=True)
    reply = json.loads(server.stdout.readline() or '{"error": "fieldtrial has stopped"}')
    if "error" in reply:
        raise SystemExit(reply["error"])
    return reply["fitness"], reply["landed"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Breed a lander pilot with the cma package.")
    parser.add_argument("pilot", type=Path, help="where to write the pilot")
    parser.add_argument("--generations", type=int, default=60)
    parser.add_argument("--worlds", type=int, default=100, help="new worlds for each generation")
    parser.add_argument("--weather", choices=["fair", "storm"], default="fair")
    parser.add_argument("--fieldtrial", default="fieldtrial", help="the program to run")
    options = parser.parse_args()

    search = cma.CMAEvolutionStrategy(GENES * [0.5], 0.25, {"bounds": [0, 1], "popsize": 24, "seed": 1, "verbose": -9})
    command = [options.fieldtrial, "lander", "serve", "--weather", options.weather]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for generation in range(options.generations):
            genomes = search.ask()
            worlds = range(generation * options.worlds, (generation + 1) * options.worlds)
            fitness, landed = fly(server, [genome.tolist() for genome in genomes], worlds)
            search.tell(genomes, [-value for value in fitness])  # cma minimises
            if generation % 10 == 9:
                share = sum(landed) / (len(genomes) * len(worlds))
                print(f"generation {generation}: best fitness {max(fitness):.3f}, {share:.1%} landed")
    options.pilot.write_text(f"format = 1\ngenes = {search.result.xfavorite.tolist()}\n")


if __name__ == "__main__":
    main()
