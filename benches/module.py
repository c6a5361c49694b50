"""Times the installed module: `python benches/module.py target/release/inglenook [WAGONS]`.

The targets, at 11 wagons: five million lookups a second in an array, 300,000 by text, and a search
within 5% of the command line's time.
"""

import subprocess
import sys
import timeit
from collections.abc import Callable

import numpy as np

import inglenook


def seconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=3))


def main(binary: str, wagons: str = "11") -> None:
    w = int(wagons)
    layout = inglenook.Layout(w, 4, [4, 4, 5])
    command = [binary, "distances", "-w", wagons, "-H", "4", "-m", "4,4,5"]
    outside = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    inside = seconds(layout.distances)
    print(f"one search: {inside:.3f} s, against {outside:.3f} s on the command line")

    table = layout.table()
    orders = np.random.default_rng(1).permuted(np.tile(np.arange(1, w + 1), (2_000_000, 1)), axis=1)
    shape = layout.shape("sorted")
    print(f"lookup: {len(orders) / seconds(lambda: table.lookup(shape, orders)):,.0f} a second")

    texts = [layout.random(seed) for seed in range(100_000)]
    print(f"by text: {len(texts) / seconds(lambda: [table[text] for text in texts]):,.0f} a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
