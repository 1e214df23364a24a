"""Environment steps a second: ours, a jitted JAX copy called step by step, and Gymnasium's LunarLander.

    pip install . jax "gymnasium[box2d]"
    python benches/environments.py

Each is stepped from Python with random actions, made beforehand, and gives NumPy's arrays. The copy has our physics and
observation, but takes its worlds from a stock made before the clock starts, and has no fitness.
"""

import sys
import time
from pathlib import Path

import gymnasium
import jax
import jax.numpy as jnp
import numpy as np

import fieldtrial  # noqa: F401

sys.path.insert(0, str(Path(__file__).parent / "peers"))
import lander as peer
import lander_neural

COUNT = 4096
STOCK = 4 * COUNT
ROUNDS = 5


def jax_copy():
    ground, wind, ridge_x, ridge_y, pad_x, pad_y = map(jnp.asarray, peer.worlds(STOCK))

    def launch(world):
        zero = jnp.zeros(COUNT)
        return (zero + 15, ridge_y[world], zero, zero, zero, zero, zero + 2 / 3, zero + 12, zero)

    def floor_at(world, x):
        j = jnp.clip((x / 2).astype(int), 0, 59)
        return ground[world, j] + (ground[world, j + 1] - ground[world, j]) * (x / 2 - j)

    @jax.jit
    def step(state, actions):
        rocket, world, k, had_ended = state
        throttle, gimbal = jnp.clip(actions, -1, 1).T
        ended = had_ended
        for _ in range(4):
            second = jnp.minimum(k // 60, 19)
            gust = wind[world, second] + (wind[world, second + 1] - wind[world, second]) * (k % 60) / 60
            rocket = x, y, *_ = lander_neural.step(rocket, 0.5 + 0.5 * throttle, 0.26 * gimbal, gust)
            k += 1
            ended |= (y <= floor_at(world, x)) | (y > 80) | (x < 0) | (x > 120) | (k >= peer.STEPS)
        world = jnp.where(had_ended, (world + COUNT) % STOCK, world)
        rocket = tuple(jnp.where(had_ended, new, old) for new, old in zip(launch(world), rocket, strict=True))
        ended &= ~had_ended
        x, y, vx, vy, tilt, spin, _, fuel, push = rocket
        to_pad, over_pad = pad_x[world] - x, y - pad_y[world]
        above = y - jnp.where(x < ridge_x[world], ridge_y[world], floor_at(world, x))
        readings = [to_pad / 100, over_pad / 40, vx / 10, vy / 5, tilt * 4, spin * 2, fuel / 12, above / 20, push / 4]
        seen = jnp.stack([*readings, jnp.tanh(to_pad / 4), jnp.tanh(over_pad / 4), jnp.tanh(vx / 2)], axis=1)
        return (rocket, world, jnp.where(had_ended, 0, k), ended), (seen, ended * 1.0, ended)

    world = jnp.arange(COUNT)
    state = (launch(world), world, world * 0, world < 0)

    def call(actions):
        nonlocal state
        state, results = step(state, actions)
        return [np.asarray(result) for result in results]

    return call


def vector(name, count, **settings):
    envs = gymnasium.make_vec(name, count, **settings)
    envs.reset(seed=1)
    return envs.step


def steps_per_s(step, count, calls):
    actions = np.random.default_rng(1).uniform(-1, 1, (calls, count, 2)).astype(np.float32)
    start = time.perf_counter()
    for each in actions:
        step(each)
    return calls * count / (time.perf_counter() - start)


def main():
    # LunarLander has no vector form of its own, and is quicker in 64 copies than in 4,096.
    jobs = {
        "fieldtrial/Lander-v0": (vector("fieldtrial/Lander-v0", COUNT), COUNT, 1000),
        "the same, with shaping": (vector("fieldtrial/Lander-v0", COUNT, shaping=True), COUNT, 1000),
        "the JAX copy": (jax_copy(), COUNT, 1000),
        "LunarLander-v3": (vector("LunarLander-v3", 64, continuous=True), 64, 200),
    }
    rounds = [{name: steps_per_s(*job) for name, job in jobs.items()} for _ in range(ROUNDS)]
    best = {name: max(rates[name] for rates in rounds) for name in jobs}
    print("| environment | steps a second | ours is |\n|---|---|---|")
    for name, rate in best.items():
        print(f"| {name} | {rate:.3g} | {best['fieldtrial/Lander-v0'] / rate:.4g}× |")


if __name__ == "__main__":
    main()
