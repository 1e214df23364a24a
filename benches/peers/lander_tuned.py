"""The job of lander.py in Numba, tuned as race_tuned.py is: 64 lanes at a time, and a polynomial sine and cosine.

A lane keeps the stretch of ground under it, and looks for the next only when some lane has left its own.
Usage: python lander_tuned.py numba [FLIGHTS]
"""

import json
import sys
import time

import numba
import numpy as np
from lander import DT, STEPS, stepper, worlds
from numba import float32 as f32
from race_tuned import LANES, cos_turns, inline

TURNS = np.float32(1 / (2 * np.pi))
step = inline(
    stepper(
        inline(lambda a: cos_turns(a * TURNS - f32(0.25))),
        inline(lambda a: cos_turns(a * TURNS)),
        min,
        max,
        inline(lambda c, a, b: a if c else b),
        np.float32,
    )
)
# The rows of one block's lanes.
X, Y, VX, VY, TILT, SPIN, THRUST, FUEL, RIDGE_X, RIDGE_Y, PAD_X, PAD_Y, GUST, RISE, LEFT, FLOOR, SLOPE, AIR = (
    row * LANES for row in range(18)
)


@numba.njit(fastmath=True, error_model="numpy")
def fly_block(ground, wind, ridge_x, ridge_y, pad_x, pad_y):
    s = np.zeros(AIR + LANES, np.float32)
    for i in range(LANES):
        s[X + i], s[Y + i], s[THRUST + i], s[FUEL + i], s[LEFT + i], s[AIR + i] = 15, ridge_y[i], 2 / 3, 12, -9, 1
        s[RIDGE_X + i], s[RIDGE_Y + i], s[PAD_X + i], s[PAD_Y + i] = ridge_x[i], ridge_y[i], pad_x[i], pad_y[i]
    steps, flying = 0, LANES
    for k in range(STEPS):
        if k % 60 == 0:
            for i in range(LANES):
                s[GUST + i], s[RISE + i] = wind[i, k // 60], wind[i, k // 60 + 1] - wind[i, k // 60]
        along = f32(k % 60) * f32(DT)
        for i in range(LANES):
            s[X + i], s[Y + i], s[VX + i], s[VY + i], s[TILT + i], s[SPIN + i], s[THRUST + i], s[FUEL + i] = step(
                s[X + i], s[Y + i], s[VX + i], s[VY + i], s[TILT + i], s[SPIN + i], s[THRUST + i], s[FUEL + i],
                s[GUST + i] + s[RISE + i] * along, s[RIDGE_X + i], s[RIDGE_Y + i], s[PAD_X + i], s[PAD_Y + i],
            )  # fmt: skip
        steps += flying
        for first in range(0, LANES, 8):
            moved = np.int32(0)
            for i in range(8):
                moved |= np.int32(abs(s[X + first + i] - s[LEFT + first + i] - f32(1)) > f32(1))
            if moved:
                for i in range(first, first + 8):
                    j = min(max(int(s[X + i] / 2), 0), 59)
                    s[LEFT + i], s[FLOOR + i], s[SLOPE + i] = 2 * j, ground[i, j], (ground[i, j + 1] - ground[i, j]) / 2
        aloft = f32(0)
        for i in range(LANES):
            above = s[Y + i] > s[FLOOR + i] + s[SLOPE + i] * (s[X + i] - s[LEFT + i])
            s[AIR + i] = s[AIR + i] if above else f32(0)
            aloft += s[AIR + i]
        flying = int(aloft)
        if not flying:
            break
    return steps


@numba.njit(parallel=True)
def fly(ground, wind, ridge_x, ridge_y, pad_x, pad_y):
    steps = 0
    for block in numba.prange(len(ground) // LANES):
        a, b = block * LANES, (block + 1) * LANES
        steps += fly_block(ground[a:b], wind[a:b], ridge_x[a:b], ridge_y[a:b], pad_x[a:b], pad_y[a:b])
    return steps


if __name__ == "__main__":
    flights = (int(float(sys.argv[2])) if len(sys.argv) > 2 else 2**17) // LANES * LANES
    data = worlds(flights)
    fly(*data)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        steps = fly(*data)
        seconds.append(time.perf_counter() - start)
    print(
        json.dumps({"peer": "numba, tuned", "steps_per_s": steps / min(seconds), "steps_per_flight": steps / flights})
    )
