"""Decks, listings, tables, plots and verdicts, against the module's other answers."""

import errno
import multiprocessing
import pickle
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

import inglenook
from inglenook import Layout

CLASSIC = Layout()


def test_a_chained_deck_replays_and_prints(tmp_path: Path) -> None:
    keys: dict[str, Any] = {"goals": "random", "moves": range(12, 15), "chain": True}
    deck = CLASSIC.deal(**keys, answers=True, count=4, out=tmp_path / "deck.pdf")
    position = deck[0]["from"]
    for card in deck:
        played = CLASSIC.replay(position, card["plan"], card["to"])
        assert (card["from"], card["moves"], True) == (position, played["moves"], played["reached"])
        assert card["moves"] in range(12, 15)
        position = played["end"]
    assert CLASSIC.deal(**keys, answers=True, count=4, seed=deck.seed) == deck
    assert (tmp_path / "deck.pdf").read_bytes().startswith(b"%PDF")
    with pytest.warns(RuntimeWarning, match="13 starts"):
        assert len(CLASSIC.deal(moves=17, count=20)) == 13
    with pytest.raises(ValueError, match="must be random"):
        CLASSIC.deal(chain=True)


def test_every_shortest_plan_is_listed() -> None:
    plans = CLASSIC.plans("||478|16235", "train")
    assert len(set(plans)) == 28
    assert all(CLASSIC.replay("||478|16235", plan, "train")["reached"] for plan in plans)
    assert CLASSIC.plans("||478|16235", "train", limit=3) == plans[:3]


def test_the_rows_of_distances_agree_with_its_histogram() -> None:
    hardest = CLASSIC.each("shuffled", "train", at="worst")
    assert [row["moves"] for row in hardest] == [17] * 78
    small = Layout(4, piles=[4, 4])
    moves = [row["moves"] for row in small.each()]
    assert moves.count(None) == small.distances()["unreachable"] > 0
    assert len(Layout(16, piles=[16, 16, 16]).each(at=3, within=3)) == 12
    with pytest.raises(inglenook.TooLarge, match="outgrown"):
        CLASSIC.each(memory="32M")


def test_a_dry_run_searches_nothing() -> None:
    large = Layout(12, 4, [4, 5, 6])
    forecast = large.analyze(dry_run=True)
    assert forecast["positions"] == large.analyze(no_diameter=True)["positions"]
    assert large.distances(dry_run=True)["seconds"] < forecast["seconds"]
    [row] = inglenook.sweep([large], dry_run=True)
    assert (row["capacities"], row["positions"]) == ([4, 5, 6], forecast["positions"])


def test_scratch_says_whether_the_disk_may_be_used(tmp_path: Path) -> None:
    large = [Layout(12, 4, [4, 5, 6])]
    [row] = inglenook.sweep(large, dry_run=True, memory="2G", scratch="none")
    assert not row["fits"]
    with pytest.raises((OSError, ValueError), match="missing"):
        inglenook.sweep(large, dry_run=True, scratch=tmp_path / "missing" / "folder")


def test_a_sweep_takes_a_list_of_layouts() -> None:
    layouts = [Layout(3, 1, [3]), Layout(4, 2, [3, 2]), Layout(4, piles=[1, 3, 3])]
    found = [row["component_diameter"] for row in inglenook.sweep(layouts)]
    assert found == [layout.analyze()["component_diameter"] for layout in layouts]
    with pytest.raises(ValueError, match="alike"):
        inglenook.sweep([Layout(names="a,a,a,b")])


def test_rows_frames_and_files_give_one_table_and_one_plot(tmp_path: Path) -> None:
    path = tmp_path / "t.csv"
    inglenook.sweep(wagons=5, piles="w,w,1", no_diameter=True, out=path)
    rows = inglenook.sweep(wagons="2..4", piles="w,w,1", out=path)
    sources = [rows, pd.DataFrame(rows), path, [str(path)], {"mine": rows}]
    with pytest.warns(RuntimeWarning, match="no exact"):
        tables = {inglenook.table(it, value="diameter/w", digits=1, format="csv") for it in sources}
    assert tables == {"wagons,2,3,4,5\ndiameter/w,2.0,3.0,3.5,?\n"}
    [plot] = {inglenook.plot(it, y="diameter/w^2", where="wagons=2..4") for it in sources}
    assert "diameter/w²" in plot._repr_svg_()


def test_verify_finds_a_wrong_row() -> None:
    rows = inglenook.sweep(wagons="3..4", piles="w,w,1", by_shape=True)
    rows[1]["edges"] += 1
    assert [row["verdict"] for row in inglenook.verify(rows)] == ["confirmed", "wrong"]
    [row] = inglenook.verify(rows, where="wagons=3", dry_run=True)
    assert (row["wagons"], row["fits"]) == (3, True)


def test_a_table_serves_a_pool_of_processes() -> None:
    table = CLASSIC.table("train")
    starts = [CLASSIC.random(seed) for seed in range(20)]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.map(table.plan, starts) == [table.plan(start) for start in starts]


def test_a_pickled_table_keeps_a_goal_that_tells_alike_wagons_apart() -> None:
    layout = Layout(piles=[3, 3, 1], names="a,a,b")
    pickled = pickle.dumps(layout.table(((2, 1, 3), (), ())))
    assert pickle.loads(pickled).histogram[0] == 1


def test_an_os_error_has_its_errno_and_its_file(tmp_path: Path) -> None:
    missing = tmp_path / "missing" / "file.csv"
    calls: list[Any] = [inglenook.sweep, inglenook.verify, lambda it: CLASSIC.deal(out=it)]
    for call in calls:
        with pytest.raises(FileNotFoundError) as raised:
            call(missing)
        assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, str(missing))
