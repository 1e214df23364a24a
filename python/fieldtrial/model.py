"""Your own model: three WGSL functions, run on any GPU.

`model` is a .wgsl file or an example's name, and `settings` gives values to its overrides. Every function also takes seed,
max_steps, device and progress.
"""

import csv
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._calls import Columns, FilePath, Result, Shard, Vary, command, scratch, table_of

Settings = Mapping[str, float]


def _command(name: str, model: FilePath | None, settings: Settings | None, flags: Mapping[str, Any]) -> Result:
    return command(f"model {name}", {"set": settings, **flags}, [] if model is None else [model])


def run(
    model: FilePath | None = None,
    trials: float | None = None,
    settings: Settings | None = None,
    *,
    shard: Shard | None = None,
    **flags: Any,
) -> Result:
    """Runs a batch of trials, as `model run` does. Each outcome's figures are under "outcomes"."""
    return _command("run", model, settings, {"trials": trials, "shard": shard, **flags})


def sweep(
    model: FilePath | None = None,
    vary: Vary | None = None,
    trials: float | None = None,
    settings: Settings | None = None,
    *,
    shard: Shard | None = None,
    **flags: Any,
) -> Columns:
    """Runs `trials` at every point of a grid, such as {"goal": [20, 30]}. It gives columns, with a row a point."""
    return table_of(_command("sweep", model, settings, {"vary": vary, "trials": trials, "shard": shard, **flags}))


def outcomes(model: FilePath, trials: float | None = None, settings: Settings | None = None, **flags: Any) -> Columns:
    """Each trial's outcomes, as the columns of --per-trial. A bool is 0 or 1, and an unfinished trial has NaN."""
    words = {"true": 1.0, "false": 0.0, "": np.nan}
    with scratch() as folder:
        run(model, trials, settings, per_trial=folder / "trials.csv", **flags)
        with (folder / "trials.csv").open(encoding="utf-8", newline="") as file:
            rows = csv.reader(file)
            names = next(rows)
            cells = (words[cell] if cell in words else float(cell) for row in rows for cell in row)
            table = np.fromiter(cells, dtype=np.float64).reshape(-1, len(names))
    columns: Columns = dict(zip(names, table.T.copy(), strict=True))
    return columns | {"trial": columns["trial"].astype(np.int64), "finished": columns["finished"].astype(bool)}


def trace(model: FilePath, trial: int = 0, settings: Settings | None = None, **flags: Any) -> Result:
    """Follows one trial. "states" has the state at the start and after each step, which pandas.DataFrame takes."""
    return _command("trace", model, settings, {"trial": trial, **flags})


def verify(model: FilePath, trials: float | None = None, settings: Settings | None = None, **flags: Any) -> Result:
    """Runs the same trials on `device` and on the adapter `against`. "passed" says whether they agree."""
    return _command("verify", model, settings, {"trials": trials, **flags})


def examples(name: str | None = None) -> Result:
    """The shipped models; or with a name, that one's "source"."""
    return command("model examples", {}, [] if name is None else [name])
