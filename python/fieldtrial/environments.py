"""The lander as Gymnasium's environments, on the twin.

An observation and an action are exactly a neural pilot's input and output, so a network that learns here can be flown by
the kernel.
"""

import secrets
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _native
from ._calls import FilePath

Floats = NDArray[np.float32]
Info = dict[str, Any]

# No settings let a reading come near this. The last three are tanh's.
_LIMITS = np.array([1e6] * 9 + [1.0] * 3, dtype=np.float32)


def _spaces() -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    return Box(-_LIMITS, _LIMITS), Box(-1.0, 1.0, (2,))


def _checked(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f'render_mode is {render_mode!r}, but must be "rgb_array" or None')
    return render_mode


class _Worlds:
    """Which worlds come next. A plain reset takes training worlds, so that `evaluate` stays a fair test."""

    def __init__(self, flights: _native.Flights, count: int) -> None:
        self.flights = flights
        self.count = count
        self.seed = secrets.randbits(64)
        self.next_training = 0
        self.is_training = True

    def reset(self, seed: int | None, options: Info | None) -> tuple[Floats, int]:
        """The first observations, and the first flight's world."""
        options = dict(options or {})
        world = options.pop("world", None)
        if options:
            raise ValueError(f'unknown option "{next(iter(options))}"; the only one is "world"')
        next_training = self.next_training if seed is None else 0
        first = next_training if world is None else world
        seed = self.seed if seed is None else seed
        observations = self.flights.reset(seed, first, world is not None)
        self.seed = seed
        self.is_training = world is None
        self.next_training = next_training + self.count * self.is_training
        return observations, int(first)

    def pass_by(self, world: int) -> None:
        """Notes that a flight has ended, after which the same lane takes a later world by itself."""
        if self.is_training:
            self.next_training = max(self.next_training, world + self.count + 1)


class LanderEnv(gymnasium.Env[Floats, Floats], EzPickle):
    """One rocket. The settings are those of `fieldtrial.lander`.

    A step holds the action for `decide_every` steps of 1/60 s. A flight's rewards add up to its fitness: all at the end, or
    spread over the steps with `shaping`. `reset(seed=S, options={"world": K})` gives evaluation world K of seed S.
    """

    metadata: Info = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012

    def __init__(
        self,
        render_mode: str | None = None,
        shaping: bool = False,
        decide_every: int = 4,
        config: FilePath | None = None,
        **settings: Any,
    ) -> None:
        EzPickle.__init__(self, render_mode, shaping, decide_every, config, **settings)
        self._flights = _native.Flights(1, decide_every, bool(shaping), config, settings)
        self._worlds = _Worlds(self._flights, 1)
        self._is_flying = False
        self.render_mode = _checked(render_mode)
        self.metadata = self.metadata | {"render_fps": 60 / decide_every}
        self.observation_space, self.action_space = _spaces()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        observations, world = self._worlds.reset(seed, options)
        self._is_flying = True
        return observations[0], {"world": world}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        if not self._is_flying:
            raise gymnasium.error.ResetNeeded("no flight is under way; call reset")
        if np.size(action) != 2:
            raise ValueError(f"the action's shape is {np.shape(action)}, but must be (2,)")
        observations, rewards, ended = self._flights.step(np.array(action, dtype=np.float32).reshape(1, 2))
        info: Info = {}
        for _, world, outcome, cause, fitness in ended:
            self._is_flying = False
            info = {"world": world, "outcome": outcome, "cause": cause, "fitness": fitness}
        return observations[0], float(rewards[0]), not self._is_flying, False, info

    def render(self) -> Any:
        return self._flights.picture(0) if self.render_mode else None


class LanderVectorEnv(VectorEnv[Floats, Floats, NDArray[Any]], EzPickle):
    """Many rockets, each as a `LanderEnv`, stepped in the lanes of the processor's vectors.

    They fly consecutive worlds, and each goes on `num_envs` worlds in the step after its flight has ended. That step ignores
    its action, and has a reward of 0.
    """

    metadata: Info = LanderEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        shaping: bool = False,
        decide_every: int = 4,
        config: FilePath | None = None,
        **settings: Any,
    ) -> None:
        EzPickle.__init__(self, num_envs, render_mode, shaping, decide_every, config, **settings)
        self._flights = _native.Flights(num_envs, decide_every, bool(shaping), config, settings)
        self.num_envs = int(num_envs)
        self._worlds = _Worlds(self._flights, self.num_envs)
        self._has_begun = False
        self.render_mode = _checked(render_mode)
        self.metadata = self.metadata | {"render_fps": 60 / decide_every}
        self.single_observation_space, self.single_action_space = _spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        observations, first = self._worlds.reset(seed, options)
        self._has_begun = True
        return observations, {"world": first + np.arange(self.num_envs), "_world": np.ones(self.num_envs, bool)}

    def step(self, actions: Floats) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("no flights are under way; call reset")
        observations, rewards, ended = self._flights.step(np.ascontiguousarray(np.atleast_2d(actions), np.float32))
        terminated = np.zeros(self.num_envs, bool)
        infos: Info = {}
        if ended:
            listed_places, *columns = zip(*ended, strict=True)
            places = np.array(listed_places)
            terminated[places] = True
            self._worlds.pass_by(max(columns[0]))
            kinds = {"world": np.int64, "outcome": object, "cause": object, "fitness": np.float64}
            for (key, kind), values in zip(kinds.items(), columns, strict=True):
                infos[key] = np.empty(self.num_envs, kind) if kind is object else np.zeros(self.num_envs, kind)
                infos[key][places] = values
                infos[f"_{key}"] = terminated.copy()
        return observations, rewards, terminated, np.zeros(self.num_envs, bool), infos

    def render(self) -> Any:
        return tuple(map(self._flights.picture, range(self.num_envs))) if self.render_mode else None
