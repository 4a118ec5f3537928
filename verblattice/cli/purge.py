from verblattice.cli.options import MaxVertices, StorePath
from verblattice.cli.output import progress_bars, say
from verblattice.records.limits import MAX_VERTICES


def purge(store: StorePath, max_vertices: MaxVertices = MAX_VERTICES) -> None:
    """Write a store anew, so that removed and replaced text is gone from its file too."""
    from verblattice.pipeline.amending import purge

    with progress_bars() as progress:
        before, after = purge(store, max_vertices, progress)
    say(f"Purged {store}: it took {before / 2**20:,.1f} MB, and takes {after / 2**20:,.1f} MB.")
