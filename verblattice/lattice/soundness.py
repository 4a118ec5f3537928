"""Whether a stored lattice can be given to the kernels, which check no bounds."""

from collections.abc import Callable

import numpy as np

from verblattice.lattice.lattice import HASH_TABLES, STORED
from verblattice.lattice.tables import NONE, VACANT, Table


def confirm_sound(part: Callable[[int], bytes]) -> None:
    """Raises `ValueError` if a table has the wrong size, or names a row that is not there."""
    t = {name: np.frombuffer(part(n), kind) for n, (name, (kind, _)) in enumerate(STORED.items())}
    if len(t["used"]) != 1:
        raise ValueError("its stored lattice lacks its sizes")
    used = t.pop("used")[0]
    for name, table in t.items():
        if name in HASH_TABLES:
            entries = np.count_nonzero(table["child"] != VACANT if name == "edges" else table)
            is_whole = entries == used[HASH_TABLES[name]] < len(table)
        else:
            is_whole = len(table) == used[name]
        if not is_whole:
            raise ValueError(f"the {name} of its stored lattice have the wrong size")
    vertices = t["vertices"]
    references: list[tuple[Table, int, int]] = [
        (t["elements"]["end"], 0, used["text"] + 1),
        (t["elements"]["slot"], 0, used["slots"]),
        (t["element_index"], 0, used["elements"] + 1),
        (t["slots"]["element"], 0, used["elements"]),
        (t["mark_index"], 0, used["clauses"] + 1),
        (vertices["parent"], NONE, used["vertices"]),
        (vertices["element"], NONE, used["elements"]),
        (vertices["step"], NONE, used["vertices"]),
        (vertices["first_watch"], NONE, used["watches"]),
        (t["edges"]["parent"], 0, used["vertices"]),
        (t["edges"]["child"], -2 * used["clauses"], used["vertices"]),
        (t["watches"]["watcher"], 0, used["vertices"]),
        (t["watches"]["next"], NONE, used["watches"]),
    ]
    for column, start, stop in references:
        if len(column) and not (start <= column.min() and column.max() < stop):
            raise ValueError("its stored lattice names rows that it lacks")
