"""A precise tortoise against a fast hare that aims badly.

Settings are keywords: distance, radius, time_limit, shorten, and tortoise_ or hare_ with step, rate, error or bias. Every
function also takes seed, device, threads, progress and config.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import Caller, Columns, FilePath, Result, Shard, Vary, command, table_of


def run(trials: float | None = None, *, shard: Shard | None = None, **flags: Any) -> Result:
    """Runs a batch of trials, as `race run` does: counts, the hare's share with its interval, and each racer's times."""
    return command("race run", {"trials": trials, "shard": shard, **flags})


def times(
    trials: float | None = None,
    *,
    config: FilePath | None = None,
    device: str | int = "auto",
    threads: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> NDArray[np.float64]:
    """Each trial's times in seconds, as (trials, 2): the tortoise's, and the hare's. NaN is unfinished."""
    with Caller(threads, progress) as caller:
        return _native.times(config, {"trials": trials, **settings}, str(device), caller)


def sweep(
    vary: Vary | None = None, trials: float | None = None, *, shard: Shard | None = None, **flags: Any
) -> Columns:
    """Runs `trials` at every point of a grid, such as {"hare_error": [60, 80]}. It gives columns, with a row a point."""
    return table_of(command("race sweep", {"vary": vary, "trials": trials, "shard": shard, **flags}))


def break_even(vary: dict[str, tuple[float, float]], **flags: Any) -> Result:
    """Finds where the hare wins half of all trials, within a range such as {"hare_error": (60, 100)}."""
    ranges = {name: ":".join(map(str, ends)) for name, ends in vary.items()}
    return command("race break-even", {"vary": ranges, **flags})


def trace(trial: int = 0, **flags: Any) -> Result:
    """Follows one trial, step by step."""
    return command("race trace", {"trial": trial, **flags})
