import json
import pickle

import numpy as np
import pandas as pd
import pytest

import fieldtrial as ft


def figures(result):
    return {key: value for key, value in result.items() if key not in ("elapsed_s", "devices")}


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_a_run_is_what_the_command_line_prints(program, device):
    ours = ft.race.run(1e4, hare_error=np.float64(85), tortoise_bias=-3, shorten=True, seed=2**64 - 1, device=device)
    flags = f"--hare-error 85 --tortoise-bias -3 --shorten --seed {2**64 - 1} --device {device}"
    assert figures(ours) == figures(program(f"race run --trials 10000 {flags}"))


def test_the_summary_is_numpys_of_each_trials_times():
    settings = {"trials": 50_000, "hare_error": 95, "time_limit": 80, "seed": 5}
    times = ft.race.times(**settings)
    result = ft.race.run(**settings, quantiles=[0, 0.07, 0.999, 1], histogram="bins.csv")
    bins = pd.read_csv("bins.csv")
    assert times.shape == (50_000, 2)
    assert result["hare"]["unfinished"] == np.isnan(times[:, 1]).sum() > 0
    assert result["hare_wins"] == (times[:, 1] < times[:, 0]).sum()
    for racer, column in zip(["tortoise", "hare"], times.T, strict=True):
        finished = np.sort(column[~np.isnan(column)])
        assert result[racer]["mean_s"] == pytest.approx(finished.mean(), rel=1e-5)
        assert result[racer]["sd_s"] == pytest.approx(finished.std(ddof=1), rel=2e-3)
        for share, time_s in result[racer]["quantiles_s"].items():
            assert time_s == pytest.approx(np.quantile(finished, float(share), method="inverted_cdf"), rel=2e-4)
        own = bins[bins.racer == racer]
        inside = np.searchsorted(finished, own.to_s) - np.searchsorted(finished, own.from_s)
        assert inside.tolist() == own["count"].tolist()


def test_a_sweep_is_a_data_frame_whose_rows_are_runs():
    table = pd.DataFrame(ft.race.sweep(vary={"hare_error": np.array([60, 170]), "shorten": [False, True]}, trials=300))
    assert table.hare_error.tolist() == [60, 60, 170, 170]
    assert table.hare_wins[1] == ft.race.run(300, hare_error=60, shorten=True)["hare_wins"]
    assert table.hare_median_s.isna().tolist() == [False, False, True, True]


def test_shards_pickle_and_merge_into_exactly_one_run():
    job = {"trials": 30_001, "quantiles": [0.99], "seed": 9}
    shards = [pickle.loads(pickle.dumps(ft.race.run(**job, shard=(k, 3)))) for k in (3, 1, 2)]
    assert figures(ft.merge(shards)) == figures(ft.race.run(**job))
    with pytest.raises(ValueError, match="missing 1 of 3 shards: 2/3"):
        ft.merge(shards[:2])
    edited = json.loads(json.dumps(shards))
    edited[1]["totals"]["points"][0]["open"]["outcomes"][0] += 1
    with pytest.raises(ValueError, match=r"^shards\[1\] is damaged"):
        ft.merge(edited)

    job = {"vary": {"hare_rate": "2:4:1"}, "trials": 1000, "quantiles": [0.9]}
    merged = ft.merge(ft.race.sweep(**job, shard=(k, 2)) for k in (1, 2))
    pd.testing.assert_frame_equal(pd.DataFrame(merged), pd.DataFrame(ft.race.sweep(**job)), check_exact=True)
    assert "hare_q0.9_s" in merged


@pytest.mark.parametrize("function", [ft.race.run, ft.race.times])
@pytest.mark.parametrize(
    ("settings", "naming"),
    [
        ({"hare_error": -1}, "hare-error is -1, but must be from 0"),
        ({"hare_eror": 1}, "hare-error"),
        ({"radius": float("nan")}, "finite number"),
        ({"trials": 2.5}, "whole number"),
        ({"threads": 0}, "threads is 0"),
    ],
)
def test_bad_input_is_a_value_error_that_names_it(function, settings, naming):
    with pytest.raises(ValueError, match=naming) as refusal:
        function(**settings)
    assert "line" not in str(refusal.value) and "Usage" not in str(refusal.value)
