"""How kernels are compiled, and where the machine code is kept."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import xxhash

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts on every array they pass.
_OPTIONS = {"_nrt": False, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> Path:
    """Named for all of the kernels' source: numba alone misses a change in an inlined file."""
    digest = xxhash.xxh64(f"{numba.__version__} {numba.config.BOUNDSCHECK} {__file__}".encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(numba.config.CACHE_DIR or home, "verblattice", f"kernels-{digest.hexdigest()}")


_CACHE = _cache_folder()
if not any(_CACHE.glob("*/*.nbc")):
    logging.getLogger(__name__).warning("Compiling the lattice kernels. This happens once.")


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It releases the GIL."""
    others = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_CACHE)
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = others


def inlined(function: Function) -> Function:
    """A compiled function that only other compiled functions call."""
    compiled = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compiled(function))
