import gymnasium
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

import fieldtrial as ft

NAME = "fieldtrial/Lander-v0"
ROUGH = {"weather": "storm", "fuel": 8, "spread": 0.1, "sensor_noise": 0.02}


@pytest.mark.parametrize("settings", [{}, {"shaping": True, "decide_every": 7, **ROUGH}])
def test_it_passes_gymnasiums_check(settings):
    check_env(gymnasium.make(NAME, render_mode="rgb_array", **settings).unwrapped)


def first_flights(envs, pilot, seed):
    """The last info and the summed rewards of each environment's first flight."""
    observations, _ = envs.reset(seed=seed, options={"world": 0})
    outcomes = np.full(envs.num_envs, "", object)
    returns = np.zeros(envs.num_envs)
    while (is_first := outcomes == "").any():
        observations, rewards, terminated, truncated, infos = envs.step(pilot(observations))
        assert not truncated.any() and envs.observation_space.contains(observations)
        returns += rewards * is_first
        if terminated.any():
            outcomes[is_first & terminated] = infos["outcome"][is_first & terminated]
    return outcomes, returns


@pytest.mark.parametrize("device", ["cpu", "gpu"])
@pytest.mark.parametrize("shaping", [False, True])
def test_a_network_stepped_in_numpy_meets_the_kernels_outcomes(device, shaping):
    pilot = ft.lander.load_pilot("neural")
    ft.lander.evaluate(pilot, 300, seed=6, device=device, per_world="kernel.csv", **ROUGH)
    kernel = pd.read_csv("kernel.csv")
    outcomes, returns = first_flights(gymnasium.make_vec(NAME, 300, shaping=shaping, **ROUGH), pilot, seed=6)
    assert 30 < (kernel.outcome == "landed").sum() < 270
    # NumPy's tanh and sums round otherwise than ours, which now and then tips a near thing. The next test has no rounding.
    assert (outcomes != kernel.outcome).sum() <= 3
    assert np.median(abs(returns - kernel.fitness)) < 1e-5


@pytest.mark.parametrize("shaping", [False, True])
def test_a_network_that_numpy_works_out_exactly_earns_the_kernels_fitness_in_every_world(shaping):
    # Throttle against the climb, and gimbal against the tilt. Halving and negating lose no bits.
    weights = np.zeros((2, 12))
    weights[0, 3], weights[1, 4] = -1, -0.5
    pilot = ft.lander.neural_pilot([(weights, [0.25, 0])], decide_every=7)
    ft.lander.evaluate(pilot, 300, seed=6, device="cpu", per_world="kernel.csv", **ROUGH)
    kernel = pd.read_csv("kernel.csv")
    envs = gymnasium.make_vec(NAME, 300, shaping=shaping, decide_every=7, **ROUGH)
    outcomes, returns = first_flights(envs, pilot, seed=6)
    assert outcomes.tolist() == kernel.outcome.tolist()
    assert returns == pytest.approx(kernel.fitness.to_numpy(), abs=1e-12)


@pytest.mark.parametrize(("action", "outcome"), [([-1, 0], "crashed"), ([1, 0], "off_map"), ([1 / 3, 0], "timed_out")])
def test_a_steady_action_gives_the_kernels_flight_to_the_bit(action, outcome):
    settings = {"time_limit": 7, "wind": 1, "gust": 1}
    pilot = ft.lander.neural_pilot([(np.zeros((2, 12)), action)], decide_every=11)
    kernel = ft.lander.fly(pilot, world=12, seed=3, device="cpu", **settings)
    env = gymnasium.make(NAME, decide_every=11, **settings)
    env.reset(seed=3, options={"world": 12})
    steps = [env.step(action)]
    while not steps[-1][2]:
        steps.append(env.step(action))
    *flying, (observation, reward, _, truncated, info) = steps
    assert len(steps) == -(-(len(kernel["trace"]) - 1) // 11) and all(step[1] == 0 for step in flying)
    assert (info["outcome"], reward, truncated) == (outcome, kernel["fitness"], False)
    assert observation[3] == np.float32(kernel["trace"][-1]["vy"]) * np.float32(0.2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(action)


def test_each_lane_of_the_vector_is_a_single_environment_that_resets_in_the_next_step():
    count, lane = 131, 129
    envs = gymnasium.make_vec(NAME, count, shaping=True, **ROUGH)
    env = gymnasium.make(NAME, shaping=True, **ROUGH)
    assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    world = 50 + lane
    assert (envs.reset(seed=8, options={"world": 50})[0][lane] == env.reset(seed=8, options={"world": world})[0]).all()
    has_ended = False
    for actions in np.random.default_rng(2).uniform(-1.5, 1.5, (300, count, 2)):
        observations, rewards, terminated, *_ = envs.step(actions)
        if has_ended:
            world += count
            observation, reward, has_ended = env.reset(options={"world": world})[0], 0, False
        else:
            observation, reward, has_ended, *_ = env.step(actions[lane])
        assert (observations[lane] == observation).all() and (rewards[lane], terminated[lane]) == (reward, has_ended)
    assert world > 50 + lane + 2 * count


def test_a_plain_reset_takes_the_next_training_world():
    env = gymnasium.make(NAME)
    pilot = ft.lander.load_pilot("neural")
    for world in range(3):
        observation, info = env.reset(seed=None if world else 5)
        assert info["world"] == world
        while "fitness" not in info:
            observation, *_, info = env.step(pilot(observation))
        assert info["fitness"] == pytest.approx(
            ft.lander.fitness(pilot.genes, 1, first_world=world, seed=5)[0], abs=1e-3
        )


def test_the_picture_has_the_rocket_where_it_is():
    env = gymnasium.make(NAME, render_mode="rgb_array")
    env.reset(seed=1, options={"world": 3})
    picture = env.render()
    rows, columns = np.nonzero((picture == [250, 250, 245]).all(axis=2))
    start = ft.lander.fly(world=3)["trace"][0]
    assert picture.shape == (480, 720, 3)
    assert (columns.mean() / 6, 80 - rows.mean() / 6) == pytest.approx((start["x"], start["y"] + 2.4), abs=0.5)


def test_bad_input_is_refused_by_name():
    with pytest.raises(ValueError, match='unknown key "gravty"; the nearest is "gravity"'):
        gymnasium.make(NAME, gravty=3)
    envs = gymnasium.make_vec(NAME, 3)
    envs.reset()
    with pytest.raises(ValueError, match="environment 2 is NaN"):
        envs.step(np.array([[0, 0], [0, 0], [np.nan, 0]]))
    with pytest.raises(ValueError, match=r"must be \(3, 2\)"):
        envs.step(np.zeros((2, 3)))


def test_wrong_shapes_are_named_as_they_were_given():
    env = gymnasium.make("fieldtrial/Lander-v0").unwrapped
    env.reset(seed=1)
    with pytest.raises(ValueError, match=r"is \(3,\), but must be \(2,\)"):
        env.step([0, 0, 0])
    with pytest.raises(ValueError, match="must be a pair"):
        ft.lander.neural_pilot([np.zeros((4, 12)), np.zeros((2, 4))])
