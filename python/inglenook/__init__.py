"""Exact connectivity, distances and diameters of inglenook shunting puzzles and Cards in Piles.

>>> import inglenook
>>> inglenook.Layout().distances("shuffled", "train")["worst"]
17

A position is text such as "||478|16235", or a tuple of tracks such as
((), (), (4, 7, 8), (1, 6, 2, 3, 5)). Both are in writing order, and wagons count from 1.
Bad input raises ValueError, and a job past a limit raises TooLarge.

Calls that search release the GIL, stop on Ctrl-C, and take these keywords:

threads      How many to use. The default is one for each core.
memory       The most that the job may allocate, as "8G" or in bytes. The default is nine tenths
             of what is free.
scratch      The folder in which a search keeps what does not fit in that, or "none".
time_limit   In seconds, as "10m", or as a timedelta.
progress     True for a line on standard error, or a function that is called with a dict.
engine       "fast", or "reference" for the textbook search.
"""

from ._native import DistanceTable, Layout, __version__, design, plot, sweep, table, verify
from ._results import Deck, InternalError, Solution, Svg, TimedOut, TooLarge

__all__ = [
    "Deck",
    "DistanceTable",
    "InternalError",
    "Layout",
    "Solution",
    "Svg",
    "TimedOut",
    "TooLarge",
    "__version__",
    "design",
    "plot",
    "sweep",
    "table",
    "verify",
]
