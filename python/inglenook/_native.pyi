from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from os import PathLike
from typing import (
    Any,
    Literal,
    Protocol,
    SupportsIndex,
    TypeAlias,
    TypedDict,
    final,
    type_check_only,
)

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from ._results import Deck, Solution, Svg

__all__ = ["DistanceTable", "Layout", "__version__", "design", "plot", "sweep", "table", "verify"]
__version__: str

_Numbers: TypeAlias = Iterable[SupportsIndex]
_Position: TypeAlias = str | Iterable[Iterable[SupportsIndex | str | None]]
_Patterns: TypeAlias = _Position | Iterable[_Position]
_Ranges: TypeAlias = str | SupportsIndex | Iterable[SupportsIndex | str]
_Progress: TypeAlias = bool | Callable[[dict[str, Any]], object]
_Path: TypeAlias = str | PathLike[str]
_Texts: TypeAlias = str | Iterable[str]
_Paper: TypeAlias = Literal["a4", "letter"]
_Table: TypeAlias = _Path | Iterable[dict[str, Any]] | _DataFrame
_Tables: TypeAlias = _Table | Iterable[_Table] | Mapping[str, _Table]

@type_check_only
class _DataFrame(Protocol):
    def to_dict(self, orient: Literal["records"], /) -> Any: ...

@type_check_only
class _Limits(TypedDict, total=False):
    threads: int | None
    memory: int | str | None
    scratch: _Path | None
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
    colours: _Ranges | None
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
    checkpoint: str | PathLike[str] | None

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
        dry_run: bool = False,
        **limits: Unpack[_Limits],
    ) -> dict[str, Any]: ...
    def distances(
        self,
        starts: _Patterns | None = None,
        goals: _Patterns | None = None,
        *,
        within: int | None = None,
        dry_run: bool = False,
        **limits: Unpack[_Limits],
    ) -> dict[str, Any]: ...
    def each(
        self,
        starts: _Patterns | None = None,
        goals: _Patterns | None = None,
        *,
        at: int | Literal["worst"] | None = None,
        within: int | None = None,
        **limits: Unpack[_Limits],
    ) -> list[dict[str, Any]]: ...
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
    def plans(
        self,
        start: _Position,
        goals: _Patterns | None = None,
        *,
        limit: int | None = None,
        **limits: Unpack[_Limits],
    ) -> list[str]: ...
    def deal(
        self,
        starts: _Patterns | None = None,
        goals: _Position | None = None,
        *,
        moves: int | range | str | None = None,
        count: int = 10,
        seed: int | None = None,
        chain: bool = False,
        answers: bool = False,
        out: _Path | None = None,
        paper: _Paper = "a4",
        **limits: Unpack[_Limits],
    ) -> Deck: ...
    def replay(
        self, start: _Position, plan: str, goals: _Patterns | None = None
    ) -> dict[str, Any]: ...
    def draw(
        self,
        start: _Position,
        plan: str = "",
        goals: _Patterns | None = None,
        *,
        out: _Path | None = None,
        paper: _Paper = "a4",
    ) -> Svg: ...
    def random(self, seed: int) -> str: ...
    def random_train(self, seed: int) -> str: ...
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
    def __reduce__(self) -> tuple[Any, ...]: ...

def design(
    wagons: SupportsIndex | None = None,
    headshunt: SupportsIndex | None = None,
    sidings: _Numbers | str | None = None,
    piles: _Numbers | str | None = None,
    s: SupportsIndex | None = None,
) -> dict[str, Any]: ...
def sweep(
    experiment: _Path | Iterable[Layout] | None = None,
    *,
    dry_run: bool = False,
    **keys: Unpack[_SweepKeys],
) -> list[dict[str, Any]]: ...
def table(
    tables: _Tables,
    *,
    value: str | None = None,
    rows: _Texts | None = None,
    columns: str = "wagons",
    where: _Texts | None = None,
    labels: _Texts | None = None,
    digits: int | None = None,
    format: Literal["markdown", "latex", "csv", "bfile"] = "markdown",
) -> str: ...
def plot(
    tables: _Tables,
    *,
    y: str | None = None,
    x: str = "wagons",
    by: _Texts | None = None,
    where: _Texts | None = None,
    labels: _Texts | None = None,
    curves: _Texts | None = None,
    bounds: bool = False,
    log_y: bool = False,
    size: str | None = None,
    title: str | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
    out: _Path | None = None,
) -> Svg: ...
def verify(
    tables: _Tables,
    *,
    where: _Texts | None = None,
    checkpoint: _Path | None = None,
    dry_run: bool = False,
    **limits: Unpack[_Limits],
) -> list[dict[str, Any]]: ...
