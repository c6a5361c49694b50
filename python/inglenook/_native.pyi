from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from os import PathLike
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from ._results import Solution

__all__ = ["DistanceTable", "Layout", "__version__", "design", "sweep"]
__version__: str

_Numbers: TypeAlias = Iterable[SupportsIndex]
_Position: TypeAlias = str | Iterable[Iterable[SupportsIndex | str | None]]
_Patterns: TypeAlias = _Position | Iterable[_Position]
_Ranges: TypeAlias = str | SupportsIndex | Iterable[SupportsIndex | str]
_Progress: TypeAlias = bool | Callable[[dict[str, Any]], object]

@type_check_only
class _Limits(TypedDict, total=False):
    threads: int | None
    memory: int | str | None
    time_limit: float | str | timedelta | None
    progress: _Progress | None
    engine: Literal["fast", "reference"] | None

@type_check_only
class _SweepKeys(_Limits, total=False):
    wagons: _Ranges | None
    headshunt: _Ranges | None
    s: _Ranges | None
    sidings: _Ranges | None
    piles: _Ranges | None
    starts: str | None
    goals: str | None
    only: str | Sequence[str] | None
    sample: int | None
    seed: int | None
    no_diameter: bool | None
    by_shape: bool | None
    shard: str | None
    out: str | PathLike[str] | None
    timings: str | PathLike[str] | None

@final
class Layout:
    def __new__(
        cls,
        wagons: SupportsIndex | None = None,
        headshunt: SupportsIndex | None = None,
        sidings: _Numbers | str | None = None,
        piles: _Numbers | str | None = None,
        names: Iterable[str] | str | None = None,
        start: _Position | None = None,
        *,
        colours: SupportsIndex | None = None,
    ) -> Layout: ...
    @property
    def puzzle(self) -> Literal["inglenook", "cards"]: ...
    @property
    def wagons(self) -> int: ...
    @property
    def headshunt(self) -> int | None: ...
    @property
    def capacities(self) -> list[int]: ...
    @property
    def names(self) -> list[str] | None: ...
    def analyze(
        self,
        *,
        by_shape: bool = False,
        no_diameter: bool = False,
        checkpoint: str | PathLike[str] | None = None,
        **limits: Unpack[_Limits],
    ) -> dict[str, Any]: ...
    def distances(
        self,
        starts: _Patterns | None = None,
        goals: _Patterns | None = None,
        *,
        within: int | None = None,
        **limits: Unpack[_Limits],
    ) -> dict[str, Any]: ...
    def table(self, goals: _Patterns | None = None, **limits: Unpack[_Limits]) -> DistanceTable: ...
    def solve(
        self,
        start: _Position,
        goals: _Patterns | None = None,
        *,
        method: Literal["optimal", "constructive", "shaker", "inversion"] = "optimal",
        count: bool = False,
        **limits: Unpack[_Limits],
    ) -> Solution: ...
    def replay(
        self, start: _Position, plan: str, goals: _Patterns | None = None
    ) -> dict[str, Any]: ...
    def draw(self, start: _Position, plan: str = "", goals: _Patterns | None = None) -> str: ...
    def random(self, seed: int) -> str: ...
    def show(self, position: _Position) -> str: ...
    def tracks(self, position: _Position) -> tuple[tuple[int, ...], ...]: ...
    def shape(self, position: _Position) -> tuple[int, ...]: ...
    def matches(self, position: _Position, patterns: _Patterns) -> bool: ...
    def moves(self, position: _Position) -> dict[str, str]: ...
    def neighbours(self, position: _Position) -> list[str]: ...
    def shapes(self) -> list[tuple[int, ...]]: ...
    def positions(self) -> Iterator[str]: ...
    def edges(self) -> Iterator[tuple[str, str]]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __getnewargs_ex__(self) -> tuple[tuple[()], dict[str, Any]]: ...

@final
class DistanceTable:
    @property
    def layout(self) -> Layout: ...
    @property
    def goals(self) -> list[str]: ...
    @property
    def histogram(self) -> list[int]: ...
    def __getitem__(self, position: _Position, /) -> int | None: ...
    def step(self, position: _Position) -> str | None: ...
    def plan(self, position: _Position) -> str | None: ...
    def lookup(self, shape: _Numbers, orders: ArrayLike) -> NDArray[np.int32]: ...
    def of_shape(self, shape: _Numbers) -> tuple[NDArray[np.int8], NDArray[np.int32]]: ...

def design(
    wagons: SupportsIndex | None = None,
    headshunt: SupportsIndex | None = None,
    sidings: _Numbers | str | None = None,
    piles: _Numbers | str | None = None,
    s: SupportsIndex | None = None,
) -> dict[str, Any]: ...
def sweep(
    experiment: str | PathLike[str] | None = None, **keys: Unpack[_SweepKeys]
) -> list[dict[str, Any]]: ...
