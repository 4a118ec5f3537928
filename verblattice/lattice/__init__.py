"""Double cubes, ⊕, ⊖ and jump-and-stay, as numba kernels."""
