"""Spreads one race over a Dask cluster. The merged result is exactly that of one run.

pip install "dask[distributed]"
python examples/dask_cluster.py --trials 1e8
"""

import argparse

from dask.distributed import Client

import fieldtrial as ft


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=float, default=1e8)
    parser.add_argument("--shards", type=int, default=8)
    parser.add_argument("--scheduler", help="a cluster's address [default: two workers on this machine]")
    parser.add_argument("--check", action="store_true", help="also run it whole, and compare")
    asked = parser.parse_args()
    job = {"trials": asked.trials, "hare_error": 85, "quantiles": [0.999]}

    # A job uses all of a machine's cores by itself, so a worker takes one shard at a time.
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(asked.scheduler, **({} if asked.scheduler else local)) as client:  # type: ignore[no-untyped-call]
        shards = [client.submit(ft.race.run, shard=(k + 1, asked.shards), **job) for k in range(asked.shards)]
        result = ft.merge(client.gather(shards))
    print(
        f"The hare wins {result['hare_wins']:,} of {result['trials']:,}; its mean time is {result['hare']['mean_s']} s."
    )

    if asked.check:
        whole = ft.race.run(**job)
        differing = [key for key in whole if key != "elapsed_s" and whole[key] != result[key]]
        if differing:
            raise SystemExit(f"One run differs in {', '.join(differing)}.")
        print("One run gives exactly the same.")


if __name__ == "__main__":
    main()
