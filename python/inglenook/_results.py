"""What calls return and raise, beside Python's own types."""

from collections.abc import Callable
from typing import Any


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
