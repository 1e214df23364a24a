"""The shipped ruin and option in plain parallel Numba: trials a second, compilation left out.

Each keeps only sums, and no histogram. Usage: python models.py ruin|option [TRIALS]
"""

import json
import math
import sys
import time

import numba
import numpy as np


@numba.njit(parallel=True, fastmath=True)
def ruin(trials, win_chance=0.49, goal=20, stake=10):
    ruined = all_bets = 0
    for _ in numba.prange(trials):
        purse, bets = stake, 0
        while 0 < purse < goal:
            purse += 1 if np.random.random() < win_chance else -1
            bets += 1
        ruined += purse == 0
        all_bets += bets
    return ruined / trials, all_bets / trials


@numba.njit(parallel=True, fastmath=True)
def option(trials, spot=100.0, strike=100.0, interest=0.05, volatility=0.2, years=1.0, steps=252):
    dt = years / steps
    drift, noise = (interest - 0.5 * volatility**2) * dt, volatility * math.sqrt(dt)
    calls = puts = 0.0
    for _ in numba.prange(trials):
        log_growth = 0.0
        for _step in range(steps):
            log_growth += drift + noise * np.random.standard_normal()
        gain = spot * math.exp(log_growth) - strike
        calls += max(gain, 0.0)
        puts += max(-gain, 0.0)
    discount = math.exp(-interest * years)
    return discount * calls / trials, discount * puts / trials


if __name__ == "__main__":
    model = {"ruin": ruin, "option": option}[sys.argv[1]]
    trials = int(float(sys.argv[2])) if len(sys.argv) > 2 else 2**18
    model(trials)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        means = model(trials)
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"peer": "numba", "trials_per_s": trials / min(seconds), "means": means}))
