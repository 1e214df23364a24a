"""Networks that the lander's kernel can fly."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import FilePath

INPUTS = 12
OUTPUTS = 2
Layer = tuple[NDArray[np.float32], NDArray[np.float32]]


class NeuralPilot:
    """Hidden layers of tanh units, and a linear last layer. `neural_pilot` and `load_pilot` make one."""

    def __init__(self, genes: ArrayLike, hidden: Sequence[int] = (16, 16), decide_every: int = 4) -> None:
        self._native = _native.pilot_of_genes(np.asarray(genes, dtype=float).tolist(), (list(hidden), decide_every))
        #: All its weights and biases, in the order of PyTorch's `parameters()`.
        self.genes: NDArray[np.float32] = np.array(self._native.genes, dtype=np.float32)
        self.genes.flags.writeable = False
        self.hidden = tuple(map(int, hidden))
        self.decide_every = int(decide_every)

    @property
    def layers(self) -> list[Layer]:
        """Each layer's weights, as (outputs, inputs), and its biases."""
        layers = []
        rest = self.genes
        for inputs, units in pairwise([INPUTS, *self.hidden, OUTPUTS]):
            weights, biases, rest = np.split(rest, [units * inputs, units * (inputs + 1)])
            layers.append((weights.reshape(units, inputs), biases))
        return layers

    def __call__(self, observations: ArrayLike) -> NDArray[np.float32]:
        """The action for an observation, or for each row of them, worked out in NumPy."""
        values = np.asarray(observations, dtype=np.float32)
        *hidden, (last_weights, last_biases) = self.layers
        for weights, biases in hidden:
            values = np.tanh(values @ weights.T + biases)
        actions: NDArray[np.float32] = np.clip(values @ last_weights.T + last_biases, -1, 1)
        return actions

    def save(self, path: FilePath, made_by: str = "Python") -> None:
        """Writes a pilot's file, for the command line and the window."""
        self._native.save(path, made_by)

    def __reduce__(self) -> tuple[Any, ...]:
        return NeuralPilot, (self.genes, self.hidden, self.decide_every)

    def __repr__(self) -> str:
        return f"<NeuralPilot hidden={self.hidden} decide_every={self.decide_every}>"


def _wrapped(pilot: _native.Pilot) -> NeuralPilot | NDArray[np.float64]:
    return NeuralPilot(pilot.genes, *pilot.network) if pilot.network else np.array(pilot.genes)


def neural_pilot(layers: Iterable[tuple[Any, Any]], decide_every: int = 4) -> NeuralPilot:
    """A pilot from each layer's (weights, biases), as arrays or tensors.

    Weights are (outputs, inputs), as in `torch.nn.Linear`. There are 12 inputs, up to three hidden layers of up to 64 tanh
    units, and 2 linear outputs. `decide_every` must be that of the environment in which it learnt.
    """
    layers = list(layers)
    if not all(isinstance(layer, Sequence) and len(layer) == 2 for layer in layers):
        raise ValueError("each layer must be a pair, (weights, biases)")
    tables = [{"weights": weights, "biases": biases} for weights, biases in layers]
    pilot = _wrapped(_native.pilot_of_table({"format": 1, "decide_every": decide_every, "layer": tables}))
    assert isinstance(pilot, NeuralPilot)
    return pilot


def load_pilot(name: FilePath) -> NeuralPilot | NDArray[np.float64]:
    """From a file, or "fair", "storm", "neural", "moon" or "mars". The control law comes as its 15 genes."""
    return _wrapped(_native.pilot_of_file(name))
