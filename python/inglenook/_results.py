"""What calls return and raise, beside Python's own types."""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary


class TooLarge(Exception):
    """The job is past a limit of size, memory or time."""

    __module__ = "inglenook"

    record: dict[str, Any] | None = None
    """From Layout.analyze: what was found before the limit was met."""


class TimedOut(TooLarge):
    """The job needs more than its time_limit."""

    __module__ = "inglenook"


class InternalError(RuntimeError):
    """A result failed one of the checks that it makes on itself, and is withheld."""

    __module__ = "inglenook"


class Solution(dict[str, Any]):
    """The answer of Layout.solve: a dict that draws its plan in a notebook."""

    __module__ = "inglenook"

    def __init__(self, answer: Any = (), draw: Callable[[], str] | None = None) -> None:
        super().__init__(answer)
        self._draw = draw

    def _repr_svg_(self) -> str | None:
        """The picture, unless there is no plan or it is too large to draw."""
        try:
            return self._draw() if self._draw else None
        except TooLarge:
            return None


class Svg(str):
    """The text of a picture, which draws itself in a notebook."""

    __module__ = "inglenook"

    def _repr_svg_(self) -> str:
        return str(self)


class Deck(list[dict[str, Any]]):
    """The answer of Layout.deal: a list of cards."""

    __module__ = "inglenook"

    def __init__(self, cards: Any = (), seed: int = 0) -> None:
        super().__init__(cards)
        self.seed = seed
        """The seed that deals this deck again."""


tables: WeakValueDictionary[Any, Any] = WeakValueDictionary()
"""The distance tables of this process, by their layouts and goals."""


_searched_again: list[Any] = []
"""A pool's worker drops its table after each batch of tasks, so the last one is kept here."""


def find_table(question: Any, threads: int) -> Any:
    """Unpickles a DistanceTable."""
    table = tables.get(question)
    if table is None:
        layout, goals = question
        _searched_again.clear()
        table = layout.table(goals, threads=threads)
        _searched_again.append(table)
    return table
