"""Trains a pilot with Stable-Baselines3's PPO, and then tests it in the kernel.

pip install stable-baselines3
python examples/ppo_pilot.py ppo.toml
"""

import argparse
from typing import Any

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

import fieldtrial as ft


def make_lander() -> gymnasium.Env[Any, Any]:
    return gymnasium.make("fieldtrial/Lander-v0", shaping=True)


def train(steps: int, seed: int) -> PPO:
    # Observations stay as they are, since the kernel will give the network the same ones.
    envs = VecNormalize(make_vec_env(make_lander, n_envs=64, seed=seed), norm_obs=False)
    # The pilot must be tanh units, up to three layers of 64. The critic is left behind, and may be anything.
    network = {"net_arch": {"pi": [32, 32], "vf": [64, 64]}, "activation_fn": nn.Tanh, "log_std_init": -1}
    model = PPO(
        "MlpPolicy",
        envs,
        policy_kwargs=network,
        n_steps=128,
        batch_size=1024,
        learning_rate=lambda share_left: 1e-3 * share_left,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps)


def pilot_of(model: PPO) -> ft.lander.NeuralPilot:
    """The mean of its policy, without the noise by which it explored."""
    modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    return ft.lander.neural_pilot((layer.weight, layer.bias) for layer in modules if isinstance(layer, nn.Linear))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", help="where to write the pilot")
    parser.add_argument("--steps", type=float, default=4e6, help="of the environment, in training")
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
