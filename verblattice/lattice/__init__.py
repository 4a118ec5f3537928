"""Double cubes, ⊕ and jump-and-stay. Only `thresholds` and `notation` load without numba."""
