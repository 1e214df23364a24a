"""A rocket that must cross a ridge and land.

Settings are keywords: weather, gravity, thrust, fuel, wind, gust, ridge, pad_width, spread, sensor_noise and time_limit.
Every function that flies also takes seed, device, threads, progress and config.

A pilot is a `NeuralPilot`, a file, a shipped pilot's name, or genes: 15 for the control law, or a network's, whose shape is
given by `hidden` and `decide_every`. None is the shipped champion.
"""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import Caller, Columns, FilePath, Result, Shard, Vary, command, scratch, table_of
from .pilots import NeuralPilot, load_pilot, neural_pilot

__all__ = ["NeuralPilot", "compare", "evaluate", "evolve", "fitness", "fly", "load_pilot", "neural_pilot", "sweep"]

Pilot = NeuralPilot | FilePath | ArrayLike | None
# Those of a network without hidden units. The law has 15 genes.
_FEWEST_WEIGHTS = 26


def _network(
    genes: int, controller: str | None, hidden: Sequence[int] | None, decide_every: int | None
) -> tuple[list[int], int] | None:
    """The shape that some genes are for, or None for the law."""
    if controller not in (None, "law", "neural"):
        raise ValueError(f'controller is {controller!r}, but must be "law" or "neural"')
    has_shape = hidden is not None or decide_every is not None
    if controller == "law" and has_shape:
        raise ValueError('hidden and decide_every are for controller="neural"')
    is_law = controller == "law" or (controller is None and not has_shape and genes < _FEWEST_WEIGHTS)
    if is_law:
        return None
    return [16, 16] if hidden is None else list(hidden), 4 if decide_every is None else decide_every


def _with_pilot(name: str, pilot: Pilot, flags: dict[str, Any]) -> Result:
    if pilot is None:
        return command(name, flags)
    if isinstance(pilot, (str, os.PathLike)):
        return command(name, flags, [pilot])
    with scratch() as folder:
        file = folder / "the pilot"
        if isinstance(pilot, NeuralPilot):
            pilot.save(file)
        else:
            genes = np.asarray(pilot, dtype=float)
            if genes.ndim != 1:
                raise ValueError(f"the genes' shape is {genes.shape}, but must be one row; `fitness` takes many")
            network = _network(len(genes), flags.get("controller"), flags.get("hidden"), flags.get("decide_every"))
            _native.pilot_of_genes(genes.tolist(), network).save(file, "Python")
        return command(name, flags, [file])


def evaluate(pilot: Pilot = None, worlds: float | None = None, *, shard: Shard | None = None, **flags: Any) -> Result:
    """Tests a pilot on worlds that training never sees: outcomes, the landing rate with its interval, and mean fitness."""
    return _with_pilot("lander evaluate", pilot, {"worlds": worlds, "shard": shard, **flags})


def fly(pilot: Pilot = None, world: int = 0, **flags: Any) -> Result:
    """Follows the flight that `evaluate` counts for one world, step by step."""
    return _with_pilot("lander fly", pilot, {"world": world, **flags})


def sweep(
    pilot: Pilot = None,
    *,
    vary: Vary | None = None,
    worlds: float | None = None,
    shard: Shard | None = None,
    **flags: Any,
) -> Columns:
    """Tests a pilot at every point of a grid, such as {"gravity": range(1, 13)}. It gives columns, with a row a point."""
    return table_of(_with_pilot("lander sweep", pilot, {"vary": vary, "worlds": worlds, "shard": shard, **flags}))


def evolve(**flags: Any) -> Result:
    """Breeds a pilot with one of our optimizers. Its genes are under ["champion"]["genes"]."""
    return command("lander evolve", flags)


def compare(*, shard: Shard | None = None, **flags: Any) -> Result:
    """Runs our optimizers on equal budgets, over many seeds."""
    return command("lander compare", {"shard": shard, **flags})


def fitness(
    genomes: ArrayLike,
    worlds: float = 64,
    *,
    first_world: int = 0,
    controller: str | None = None,
    hidden: Sequence[int] | None = None,
    decide_every: int | None = None,
    config: FilePath | None = None,
    device: str | int = "auto",
    threads: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> NDArray[np.float64]:
    """The mean fitness of each row of genes, for any optimizer.

    All fly the same training worlds, from `first_world` on. Move that on in each generation, or they will learn those worlds.
    """
    rows = np.atleast_2d(np.asarray(genomes, dtype=float))
    if rows.ndim != 2:
        raise ValueError(f"the genomes' shape is {rows.shape}, but must be (pilots, genes)")
    network = _network(rows.shape[1], controller, hidden, decide_every)
    with Caller(threads, progress) as caller:
        return _native.fitness(rows, network, (first_world, worlds), (config, settings), str(device), caller)
