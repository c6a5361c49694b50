"""The module's answers, against published values and against networkx."""

import copy
import math
import pickle
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import inglenook
from inglenook import Layout

CLASSIC = Layout()
FIGURE_2 = "||478|16235"


def test_the_classic_puzzle_takes_17_18_20_and_21_moves() -> None:
    assert CLASSIC.distances("shuffled", "train")["worst"] == 17
    assert CLASSIC.distances(goals="train")["worst"] == 18
    assert CLASSIC.distances(starts="shuffled")["worst"] == 20
    assert CLASSIC.analyze()["diameter"] == 21


def test_a_stopped_diameter_goes_on_from_its_checkpoint(tmp_path: Path) -> None:
    def stop_in_the_third_search(at: dict[str, int]) -> None:
        if at["search"] == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        CLASSIC.analyze(checkpoint=tmp_path, progress=stop_in_the_third_search)
    assert any(tmp_path.iterdir())
    assert CLASSIC.analyze(checkpoint=tmp_path) == CLASSIC.analyze()


def test_every_spelling_gives_one_layout() -> None:
    assert Layout(np.int64(8), 3, np.array([3, 3, 5])) == Layout(sidings="3-3-5") == CLASSIC
    assert len({CLASSIC, Layout(8), Layout(7)}) == 2
    for layout in [CLASSIC, Layout(piles=[2, 2], names="a,a,b"), Layout(start="||? van|tank")]:
        assert pickle.loads(pickle.dumps(layout)) == copy.deepcopy(layout) == layout
        assert eval(repr(layout)) == layout


def test_positions_are_text_or_tuples() -> None:
    tracks = ((1, 6), (), (4, 7, 8), (2, 3, 5))
    assert CLASSIC.tracks("16||478|235") == tracks
    assert CLASSIC.show(tracks) == "1 6 | | 4 7 8 | 2 3 5"
    assert CLASSIC.shape(tracks) == (2, 0, 3, 3)
    assert CLASSIC.matches(tracks, ["train", "16|*|*|*"])
    assert not CLASSIC.matches(tracks, "train")
    assert CLASSIC.moves(FIGURE_2)["m3 p2 home"] == CLASSIC.show(tracks)
    assert (
        CLASSIC.distances(tracks) == CLASSIC.distances([tracks]) == CLASSIC.distances("16||478|235")
    )


def test_counts_are_integers_of_any_size() -> None:
    record = Layout(3000, piles=[3000, 1]).analyze(no_diameter=True)
    assert record["positions"] == 2 * math.factorial(3000)


@pytest.mark.parametrize(
    "layout",
    [
        Layout(4, 2, [1, 3, 2]),
        Layout(5, 1, [2, 3, 1]),
        Layout(4, piles=[2, 4, 1]),
        Layout(4, piles=[3, 2]),
    ],
    ids=repr,
)
def test_a_table_and_a_record_agree_with_networkx(layout: Layout) -> None:
    graph = nx.Graph(layout.edges())
    record = layout.analyze(by_shape=True)
    assert set(graph) == set(layout.positions())
    assert (len(graph), graph.size()) == (record["positions"], record["edges"])
    assert nx.number_connected_components(graph) == record["components"]

    goal = layout.show("sorted")
    expected = nx.single_source_shortest_path_length(graph, goal)
    assert record["radius"] == nx.radius(graph.subgraph(expected).copy())
    table = layout.table(goal)
    assert table.histogram == np.bincount(list(expected.values())).tolist()
    for shape in layout.shapes():
        orders, distances = table.of_shape(shape)
        assert len(np.unique(orders, axis=0)) == math.factorial(layout.wagons)
        for order, distance in zip(orders, distances, strict=True):
            position = layout.show(np.split(order, np.cumsum(shape)[:-1]))
            assert distance == expected.get(position, -1)
            assert table[position] == expected.get(position)


def test_lookup_takes_any_array_of_integers() -> None:
    table = CLASSIC.table("train")
    shape = (0, 0, 3, 5)
    orders, distances = table.of_shape(shape)
    assert np.bincount(distances).tolist() == CLASSIC.distances("shuffled", "train")["histogram"]
    assert table.lookup(shape, [[4, 7, 8, 1, 6, 2, 3, 5]]).tolist() == [17]
    assert table.lookup(shape, orders[:0]).tolist() == []
    for array in [orders.astype(">u4"), np.asfortranarray(orders, dtype=np.int64)]:
        assert (table.lookup(shape, array[::-3]) == distances[::-3]).all()
    assert (table.lookup(shape, np.tile(orders, (3, 1))) == np.tile(distances, 3)).all()


def test_a_plan_replays_and_draws_itself() -> None:
    found = CLASSIC.solve(FIGURE_2, "train", count=True)
    assert (found["moves"], found["plans"], found["optimal"]) == (17, 28, True)
    end = {"moves": 17, "end": found["end"], "reached": True}
    assert CLASSIC.replay(FIGURE_2, found["plan"], "train") == end
    assert not CLASSIC.replay(FIGURE_2, "m3 p2", "train")["reached"]
    picture = pickle.loads(pickle.dumps(found))._repr_svg_()
    assert ElementTree.fromstring(picture).tag.endswith("svg")

    table = CLASSIC.table("train")
    plan = table.plan("||478|?6??5")
    assert plan is not None
    assert plan.startswith(str(table.step(FIGURE_2)))
    assert CLASSIC.replay(FIGURE_2, plan, "train")["moves"] == 17


def test_no_plan_and_a_huge_plan_draw_nothing() -> None:
    stuck = Layout(9).solve("|1|234|56789", "train:5")
    assert (stuck["plan"], stuck._repr_svg_()) == (None, None)
    large = Layout(400, 3, [400, 400, 400])
    long = large.solve(large.random(1), method="shaker")
    assert long["moves"] > 0
    assert long._repr_svg_() is None


def test_a_start_names_the_wagons_and_twins_are_alike() -> None:
    assert Layout(piles=[1, 2, 3], start="R|G|B").solve("R|G|B", "|GB|R")["moves"] == 2
    twins = Layout(headshunt=2, sidings=[3, 2, 2], names=["B", "T", "T", "V", "V"])
    assert twins.solve("|B T V|V T|", "*|T V B|*|*")["moves"] == 7


def test_alike_wagons_have_their_own_graph() -> None:
    layout = Layout(3, piles=[2, 2, 1], colours=2)
    assert layout.names == ["a", "a", "b"]
    assert (len(set(layout.positions())), len(list(layout.edges()))) == (15, 21)
    assert layout.analyze()["diameter"] == 7
    [row] = inglenook.sweep(wagons=3, piles="2,2,1", colours=2)
    assert (row["puzzle"], row["diameter"]) == ("cards:2", 7)


def test_the_first_levels_of_a_huge_graph() -> None:
    found = Layout(16, piles=[16, 16, 16]).distances(within=2)
    assert (found["histogram"], found["worst"]) == ([1, 2, 4], None)


def test_design() -> None:
    assert inglenook.design() == {"max_wagons": 8}
    assert inglenook.design(9, sidings=[3, 3, 5])["works"] is False
    assert [1, 4, 4] in inglenook.design(5, piles=[], s=2)["minimal_piles"]


def test_a_position_may_be_nested_lists_of_names_or_numbers() -> None:
    start, goal = [["RED"], ["GREEN"], ["BLUE"]], [["GREEN"], ["RED"], ["BLUE"]]
    tower = Layout(piles=[3, 2, 1], start=start)
    assert tower.names == ["BLUE", "GREEN", "RED"]
    assert tower.show(start) == tower.show([[3], [2], [1]]) == tower.show(str(start))
    assert tower.solve(start, goal)["moves"] == tower.solve(start, [goal, goal])["moves"] == 8
    assert tower.matches(start, [["*"], ["?"], ["BLUE"]])
    assert Layout(piles=[3, 2, 1], start=[[1, 2, None], [3], []]).wagons == 3
    with pytest.raises(ValueError, match=r"type '\[\[1,2\],\[3\],\[\]\]'"):
        Layout(piles=[3, 2, 1], start=[[1, 2, 0], [3, 0], [0]])


def test_a_sweep_resumes_its_table_and_keeps_the_notes(tmp_path: Path) -> None:
    path = tmp_path / "lemma 5.csv"
    rows = inglenook.sweep(wagons=range(2, 5), piles=["w-1", "w-1", 1], out=path)
    assert [row["diameter"] for row in rows] == [3, 8, 13]
    header, *lines = path.read_text().splitlines()
    path.write_text("\n".join([f"{header},note", *(f"{line},mine" for line in lines)]))

    seen: list[int] = []
    rows = inglenook.sweep(
        wagons="2..5", piles="w-1,w-1,1", out=path, progress=lambda at: seen.append(at["done"])
    )
    assert [row["diameter"] for row in rows] == [3, 8, 13, 20]
    assert seen[0] == 3
    assert path.read_text().count("mine") == 3


def test_a_sweep_warns_of_a_new_row_that_disagrees_with_a_stored_one(tmp_path: Path) -> None:
    path = tmp_path / "t.csv"
    inglenook.sweep(wagons=3, piles="1,2,3", no_diameter=True, out=path)
    path.write_text(path.read_text().replace(",36,", ",42,"))
    with pytest.warns(RuntimeWarning, match="42"):
        inglenook.sweep(wagons=3, piles="1,2,3", out=path)


def test_a_sweep_of_worst_cases_from_an_experiment_file(tmp_path: Path) -> None:
    path = tmp_path / "experiment.toml"
    path.write_text('wagons = 5\nheadshunt = 3\nsidings = "3,3,5"\nfrom = "shuffled"')
    (row,) = inglenook.sweep(path, wagons=8, goals="train")
    assert (row["starts"], row["worst"], row["mean"]) == (40320, 17, 12.87753)
