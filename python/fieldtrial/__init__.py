"""Three simulation labs on the GPU: a race, a lander and a sheet of paper; and models of your own.

A function that runs a command takes that command's flags as keywords, with _ for -, and returns what its --json prints.
Importing this package registers the Gymnasium environment "fieldtrial/Lander-v0".
"""

import gymnasium

from . import _native, lander, model, race, sheet
from ._calls import devices, merge
from .sheet import Sheet

__all__ = ["Sheet", "devices", "lander", "merge", "model", "race", "sheet"]
__version__: str = _native.VERSION

gymnasium.register(
    "fieldtrial/Lander-v0",
    entry_point="fieldtrial.environments:LanderEnv",
    vector_entry_point="fieldtrial.environments:LanderVectorEnv",
)
