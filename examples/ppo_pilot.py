"""Trains a pilot with Stable-Baselines3's PPO, and then tests it in the kernel.

pip install stable-baselines3
python examples/ppo_pilot.py ppo.toml
"""

import argparse
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize
from torch import nn

import fieldtrial as ft

# Twice the default, so that a random push lasts long enough to show what it is worth.
DECIDE_EVERY = 8


class Landers(VecEnv):  # type: ignore[misc]
    """The native vector form, under Stable-Baselines3's own interface for one.

    A rocket takes off again in the step after its end, so each flight starts with one idle step. PPO does not mind.
    """

    def __init__(self, count: int, seed: int) -> None:
        self.envs = gymnasium.make_vec("fieldtrial/Lander-v0", count, shaping=True, decide_every=DECIDE_EVERY)
        self.world_seed = seed
        super().__init__(count, self.envs.single_observation_space, self.envs.single_action_space)

    def reset(self) -> Any:
        return self.envs.reset(seed=self.world_seed)[0]

    def step_async(self, actions: NDArray[np.float32]) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        observations, rewards, ended, _, _ = self.envs.step(self.actions)
        return observations, rewards, ended, [{} for _ in rewards]

    def get_attr(self, attr_name: str, indices: object = None) -> list[Any]:
        return [getattr(self.envs, attr_name)] * self.envs.num_envs

    def close(self) -> None:
        self.envs.close()

    # Training calls none of these.
    set_attr = env_method = env_is_wrapped = None


def train(steps: int, seed: int) -> PPO:
    # Observations stay as they are, since the kernel will give the network the same ones.
    envs = VecNormalize(Landers(256, seed), norm_obs=False)
    # The pilot must be tanh units, up to three layers of 64. The critic is left behind, and may be anything.
    network = {"net_arch": {"pi": [32, 32], "vf": [64, 64]}, "activation_fn": nn.Tanh, "log_std_init": -0.7}
    model = PPO(
        "MlpPolicy",
        envs,
        policy_kwargs=network,
        n_steps=64,
        batch_size=1024,
        n_epochs=5,
        gae_lambda=0.9,
        learning_rate=lambda share_left: 3e-3 * share_left,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps)


def pilot_of(model: PPO) -> ft.lander.NeuralPilot:
    """The mean of its policy, without the noise by which it explored."""
    modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    layers = [(layer.weight, layer.bias) for layer in modules if isinstance(layer, nn.Linear)]
    return ft.lander.neural_pilot(layers, decide_every=DECIDE_EVERY)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", help="where to write the pilot")
    parser.add_argument("--steps", type=float, default=3e6, help="of the environment, in training")
    parser.add_argument("--worlds", type=float, default=1e6, help="for the test")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()

    pilot = pilot_of(train(int(asked.steps), asked.seed))
    pilot.save(asked.out, made_by=f"examples/ppo_pilot.py --steps {asked.steps:g} --seed {asked.seed}")
    result = ft.lander.evaluate(pilot, asked.worlds)
    low, high = result["wilson95"]
    print(f"It lands {result['landing_rate']:.4%} of {asked.worlds:,.0f} unseen worlds ({low:.4%} to {high:.4%}).")
    print(f"Its mean fitness is {result['mean_fitness']:.3f}.")


if __name__ == "__main__":
    main()
