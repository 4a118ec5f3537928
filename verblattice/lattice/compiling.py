"""How kernels are compiled, and where the machine code is kept."""

import logging
import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import xxhash
from numba.core.caching import FunctionCache

logger = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts on every array they pass.
_OPTIONS = {"_nrt": False, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> Path | None:
    """Named for all of the kernels' source: numba alone misses a change in an inlined file."""
    digest = xxhash.xxh64(f"{numba.__version__} {numba.config.BOUNDSCHECK} {__file__}".encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    for home in (_usual_home, _temporary_home):
        with suppress(OSError, RuntimeError):  # A user may have no home, or one that is read-only.
            folder = home() / f"kernels-{digest.hexdigest()}"
            folder.mkdir(parents=True, exist_ok=True)
            for written in (folder, *folder.glob("*/")):
                tempfile.TemporaryFile(dir=written).close()
            return folder
    return None


def _usual_home() -> Path:
    given = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME")
    return Path(given or Path.home() / ".cache", "verblattice")


def _temporary_home() -> Path:
    """What lies in it is run, so no one else may have made it, or be able to write to it."""
    home = Path(tempfile.gettempdir(), f"verblattice-{os.geteuid()}")
    home.mkdir(stat.S_IRWXU, exist_ok=True)
    found = home.lstat()
    if found.st_uid != os.geteuid() or found.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError(home)
    return home


_CACHE = _cache_folder()
if not _CACHE:
    logger.warning("Compiling the lattice kernels. To keep them, set XDG_CACHE_HOME to a folder.")
elif not any(_CACHE.glob("*/*.nbc")):
    logger.warning("Compiling the lattice kernels. This happens once.")


class _QuickCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import its whole compiler, which takes a third of a second."""
        return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It releases the GIL."""
    compiled, others = numba.njit(**_OPTIONS)(function), numba.config.CACHE_DIR
    if _CACHE:
        numba.config.CACHE_DIR = str(_CACHE)
        try:
            compiled._cache = _QuickCache(function)
        finally:
            numba.config.CACHE_DIR = others
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A compiled function that only other compiled functions call."""
    compiled = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compiled(function))
