"""Three simulation labs on the GPU: a race, a lander and a sheet of paper.

A function that runs a command takes that command's flags as keywords, with _ for -, and returns what its --json prints.
Importing this package registers the Gymnasium environment "fieldtrial/Lander-v0".
"""

import gymnasium

from . import _native, lander, race, sheet
from ._calls import devices, merge
from .sheet import Sheet

__all__ = ["Sheet", "devices", "lander", "merge", "race", "sheet"]
__version__: str = _native.VERSION

gymnasium.register(
    "fieldtrial/Lander-v0",
    entry_point="fieldtrial.environments:LanderEnv",
    vector_entry_point="fieldtrial.environments:LanderVectorEnv",
)
