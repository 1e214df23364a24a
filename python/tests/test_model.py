import numpy as np
import pytest

import fieldtrial as ft


def ruin(p, goal=20, stake=10):
    odds = (1 - p) / p
    return (odds**goal - odds**stake) / (odds**goal - 1)


def test_a_model_from_a_file_meets_its_formula_and_its_shards_merge(tmp_path):
    (path := tmp_path / "mine.wgsl").write_text(ft.model.examples("ruin")["source"])
    job = {"trials": 2e5, "settings": {"win_chance": np.float32(0.48)}, "seed": 4}
    whole = ft.model.run(path, **job)
    assert whole["outcomes"]["ruined"]["rate"] == pytest.approx(ruin(0.48), abs=0.004)
    assert ft.merge(ft.model.run(path, shard=(k, 2), **job) for k in (2, 1))["outcomes"] == whole["outcomes"]


def test_a_sweep_gives_columns():
    table = ft.model.sweep("ruin", {"win_chance": np.array([0.45, 0.55])}, 10**5, {"goal": 15})
    assert table["ruined_rate"] == pytest.approx(ruin(table["win_chance"], goal=15), abs=0.006)


def test_numpy_finds_the_same_figures_in_each_trials_outcomes():
    job = {"trials": 5000, "max_steps": 1500}
    trials, result = ft.model.outcomes("epidemic", **job), ft.model.run("epidemic", **job)
    assert 0 < result["unfinished"] == np.isnan(trials["days"]).sum() == (~trials["finished"]).sum()
    days, figures = trials["days"][trials["finished"]], result["outcomes"]["days"]
    assert [figures["mean"], figures["sd"]] == pytest.approx([days.mean(), days.std(ddof=1)], rel=1e-12)
    assert figures["p95"] == pytest.approx(np.quantile(days, 0.95, method="inverted_cdf"), rel=1e-3)
    trial = int(np.nanargmax(trials["cases"]))
    assert ft.model.trace("epidemic", trial)["states"][-1]["day"] == trials["days"][trial]


def test_a_mistake_is_a_value_error_with_its_place(tmp_path):
    (path := tmp_path / "bad.wgsl").write_text("fn start() {\n  let a = b;\n}")
    with pytest.raises(ValueError, match=r"bad\.wgsl:2:11"):
        ft.model.run(path)
