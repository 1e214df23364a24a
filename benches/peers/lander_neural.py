"""The shipped network in jitted JAX, with the lander's senses and physics: flight steps a second.

The worlds are those of lander.py, made before the clock starts, and no fitness is worked out. Only steps of flights
still in the air count. The share that lands shows that this is the same pilot.
Usage: python lander_neural.py jax [FLIGHTS]
"""

import json
import sys
import time
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import tomllib
from lander import DT, STEPS, G, worlds

PILOT = tomllib.loads((Path(__file__).resolve().parents[2] / "assets" / "pilots" / "neural.toml").read_text())
LAYERS = [(np.float32(layer["weights"]), np.float32(layer["biases"])[:, None]) for layer in PILOT["layer"]]


def think(values):
    for weights, biases in LAYERS[:-1]:
        values = jnp.tanh(weights @ values + biases)
    weights, biases = LAYERS[-1]
    first, second = jnp.clip(weights @ values + biases, -1, 1)
    return 0.5 + 0.5 * first, 0.26 * second


# A champion's angles are small, so short series serve, and make JAX 1.6 times as fast as its own functions do.
def sin(t):
    return t - t**3 / 6 + t**5 / 120


def cos(t):
    return 1 - t**2 / 2 + t**4 / 24


def step(rocket, throttle, gimbal, wind):
    x, y, vx, vy, tilt, spin, thrust, fuel, push = rocket
    thrust += (throttle - thrust) * (DT / 0.15)
    burn = jnp.minimum(thrust * DT, fuel)
    a = 1.5 * G / DT * burn
    air = 0.1 * (wind - vx)
    vx += (a * sin(tilt - gimbal) + air) * DT
    vy += (a * cos(tilt - gimbal) - G - 0.1 * vy) * DT
    spin += (1.5 * a * sin(gimbal) - 0.5 * spin) * DT
    return x + vx * DT, y + vy * DT, vx, vy, tilt + spin * DT, spin, thrust, fuel - burn, push + (air - push) * 4 * DT


@jax.jit
def fly(ground, wind, ridge_x, ridge_y, pad_x, pad_y):
    zero, row = jnp.zeros(len(ground)), jnp.arange(len(ground))

    def floor_at(x):
        j = jnp.clip((x / 2).astype(int), 0, 59)
        return ground[row, j] + (ground[row, j + 1] - ground[row, j]) * (x / 2 - j)

    def decide_and_hold(state):
        k, rocket, flying, steps, landed = state
        x, y, vx, vy, tilt, spin, _, fuel, push = rocket
        to_pad, over_pad, above = pad_x - x, y - pad_y, y - jnp.where(x < ridge_x, ridge_y, floor_at(x))
        readings = [to_pad / 100, over_pad / 40, vx / 10, vy / 5, tilt * 4, spin * 2, fuel / 12, above / 20, push / 4]
        controls = think(jnp.stack([*readings, jnp.tanh(to_pad / 4), jnp.tanh(over_pad / 4), jnp.tanh(vx / 2)]))
        for _ in range(PILOT["decide_every"]):
            gust = wind[:, k // 60] + (wind[:, k // 60 + 1] - wind[:, k // 60]) * (k % 60) * DT
            rocket = x, y, vx, vy, tilt, *_ = step(rocket, *controls, gust)
            touches = flying & (y <= floor_at(x))
            landed |= touches & (abs(x - pad_x) <= 4) & (vy > -2) & (abs(vx) < 1) & (abs(tilt) < 0.2)
            k, steps, flying = k + 1, steps + flying, flying & ~touches
        return k, rocket, flying, steps, landed

    rocket = (zero + 15, ridge_y, zero, zero, zero, zero, zero + 2 / 3, zero + 12, zero)
    start = (0, rocket, zero == 0, zero.astype(int), zero != 0)
    return jax.lax.while_loop(lambda state: (state[0] < STEPS) & state[2].any(), decide_and_hold, start)[3:]


if __name__ == "__main__":
    flights = int(float(sys.argv[2])) if len(sys.argv) > 2 else 2**13
    data = [jnp.asarray(a) for a in worlds(flights)]
    seconds = []
    for _ in range(4):
        start = time.perf_counter()
        steps, landed = (int(np.asarray(each).sum(dtype=np.int64)) for each in fly(*data))
        seconds.append(time.perf_counter() - start)
    rates = {"steps_per_s": steps / min(seconds), "steps_per_flight": steps / flights, "landed": landed / flights}
    print(json.dumps({"peer": "jax"} | rates))
