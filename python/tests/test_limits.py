"""Bad input raises, limits hold, and a long call leaves the interpreter alive."""

import itertools
import os
import signal
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import inglenook
from inglenook import Layout, TimedOut, TooLarge

CLASSIC = Layout()
TABLE = CLASSIC.table("train")
SHAPE = (0, 0, 3, 5)
ORDER = list(range(1, 9))
SLOW = Layout(11, 4, [4, 4, 5])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Layout(0), "`wagons`"),
        (lambda: Layout(-1), "negative"),
        (lambda: Layout(piles=[4, 4, 4], headshunt=3), "not both"),
        (lambda: Layout(names=["Brake Van"]), "Brake_Van"),
        (lambda: CLASSIC.distances(goals="*|*|*|1-5"), "goals: .*1..5"),
        (lambda: CLASSIC.distances(goals=[]), "at least one"),
        (lambda: CLASSIC.analyze(threads=0), "threads"),
        (lambda: CLASSIC.analyze(memory=16000), "16000M"),
        (lambda: CLASSIC.analyze(time_limit=float("nan")), "time_limit"),
        (lambda: CLASSIC.solve("||478|?6??5"), "`goals`"),
        (lambda: CLASSIC.replay("||478|16235", "m3 p4"), "move 1"),
        (lambda: CLASSIC.show([[], [], [1, 2, 3], [4, 5, 6, 7, 7]]), "twice"),
        (lambda: CLASSIC.show([[], [], [0, 1, 2], [3, 4, 5, 6, 7]]), "1 to 8"),
        (lambda: Layout(names="a,a", colours=2), "colours"),
        (lambda: TABLE["\ud800"], "surrogate"),
        (lambda: TABLE.lookup((0, 0, 4, 4), [ORDER]), "siding 2 holds 3"),
        (lambda: TABLE.lookup((0, 3, 5), [ORDER]), "4 tracks"),
        (lambda: TABLE.lookup((0, 0, 3, 2**63), [ORDER]), "add up"),
        (lambda: TABLE.lookup(SHAPE, ORDER), "n × 8"),
        (lambda: TABLE.lookup(SHAPE, np.array([ORDER]) + 0.5), "integers"),
        (lambda: TABLE.lookup(SHAPE, [ORDER, list(range(8))]), "row 1"),
        (lambda: TABLE.lookup(SHAPE, [ORDER] * 70_000 + [[1] * 8]), "row 70000"),
        (lambda: inglenook.sweep(wagons="2..x"), "^wagons"),
        (lambda: inglenook.design(s=0), "1 or more"),
    ],
)
def test_bad_input_is_a_value_error(call: Callable[[], object], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: Layout(10**30),
        lambda: Layout(sidings=range(1, 10**15)),
        lambda: Layout(piles=itertools.repeat(1)),
        lambda: SLOW.table(memory="20M"),
        lambda: SLOW.edges(),
        lambda: Layout(30, piles=[30] * 30).shapes(),
        lambda: Layout(5000, piles=[1] * 10_000).neighbours("sorted"),
        lambda: Layout(24, 5, [10, 10, 10]).table("*|*|*|1 *").of_shape((0, 4, 10, 10)),
    ],
)
def test_a_job_past_a_limit_is_too_large(call: Callable[[], object]) -> None:
    with pytest.raises(TooLarge):
        call()


def test_a_refusal_names_the_keyword_and_keeps_the_counts() -> None:
    with pytest.raises(TooLarge, match="`memory`") as refusal:
        Layout(13, 4, [4, 5, 6]).analyze(memory="20M")
    assert refusal.value.record is not None
    assert (refusal.value.record["components"], refusal.value.record["diameter"]) == (13, None)
    with pytest.raises(TimedOut):
        SLOW.distances(time_limit=timedelta(milliseconds=1))


def test_a_file_that_cannot_be_read_is_an_os_error(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="missing"):
        inglenook.sweep(tmp_path / "missing.toml")


def test_no_argument_of_any_type_panics() -> None:
    loop: list[Any] = []
    loop.append(loop)
    odd: list[Any] = [
        None,
        -1,
        3,
        10**40,
        1.5,
        "",
        "|||",
        b"x",
        (),
        [[]],
        [[[1]]],
        loop,
        {"a": 1},
        "sorted",
    ]
    small = Layout(3, piles=[3, 2, 1])
    table = small.table()
    calls: list[Any] = [Layout, inglenook.design, table.__getitem__]
    calls += [lambda a, b: inglenook.sweep(wagons=a, piles=b)]
    for owner in [small, table]:
        calls += [getattr(owner, name) for name in dir(owner) if not name.startswith("_")]
    answers = 0
    for call in filter(callable, calls):
        for arguments in [*zip(odd), *itertools.product(odd, odd)]:
            try:
                call(*arguments)
                answers += 1
            except (TypeError, ValueError, TooLarge):
                pass
    assert answers > len(calls)


def test_progress_goes_to_a_function_or_to_standard_error(
    capsys: pytest.CaptureFixture[str],
) -> None:
    levels: list[int] = []
    CLASSIC.distances(progress=lambda at: levels.append(at["level"]))
    assert levels == sorted(set(levels))
    assert 20 in levels
    assert capsys.readouterr().err == ""
    CLASSIC.distances(progress=True)
    assert "level" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        SLOW.analyze(progress=lambda _: 1 / 0)


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
@pytest.mark.parametrize(
    "call",
    [
        lambda: Layout(9).analyze(engine="reference"),
        lambda: Layout(30, piles=[30] * 5).solve(Layout(30, piles=[30] * 5).random(1), memory="1G"),
        lambda: inglenook.sweep(wagons="2..11", headshunt="1..4", s=3, sidings="1..6", memory="1G"),
        lambda: TABLE.lookup(SHAPE, np.broadcast_to(ORDER, (10**9, 8))),
    ],
)
def test_ctrl_c_stops_a_long_call(call: Callable[[], object]) -> None:
    # The timer's thread runs only if the call has released the GIL.
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    started = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    # Each call would take minutes. This is no measure of speed.
    assert time.monotonic() - started < 30


def test_a_search_that_does_not_fit_uses_the_disk_unless_it_may_not(
    capsys: pytest.CaptureFixture[str],
) -> None:
    layout = Layout(10, 3, [4, 4, 5])
    assert layout.distances(memory="20M") == layout.distances()
    assert capsys.readouterr().err.count("using the disk") == 1
    with pytest.raises(TooLarge, match="scratch"):
        layout.distances(memory="20M", scratch="none")
    with pytest.raises(ValueError, match="not a folder"):
        inglenook.sweep(wagons=3, scratch=Path("no-such-folder"))
