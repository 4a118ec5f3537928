"""Taking documents back, from a store or through Kafka."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from verblattice.consumers.format1_files import decode_old_files
from verblattice.consumers.listing import files_in
from verblattice.consumers.sinks import Summary
from verblattice.consumers.sources import Sources
from verblattice.consumers.versions import Versions
from verblattice.errors import VerblatticeError
from verblattice.formats.text import TextFile
from verblattice.records.document import (
    FORMAT_1,
    SOURCE_KEY,
    Listing,
    Withdrawal,
    absolute,
    next_generation,
    source_key,
)
from verblattice.records.file_progress import Archive, Book, Note
from verblattice.records.selection import ALIGNED_PATHS, Selection, paths_of


def remove(archive: Archive, selection: Selection, dry_run: bool = False) -> list[Listing]:
    """Returns what is removed. It raises, and removes nothing, if a condition meets no document."""
    if not (selection.paths or selection.ids or selection.where):
        raise VerblatticeError("say what to remove: a FILE, --document ID or --where KEY=VALUE")
    listings = archive.listings()
    held = _held_paths(listings)
    # A file that was refused has no documents. Removing it forgets the refusal.
    refused = {one.source for one in Versions(archive).all_refusals()} - held
    known = held | refused | _format_1_paths(archive)
    named = [file for path in selection.paths for file in _files_meant(path, known)]
    notes = [Note(Book.REFUSALS, source_key(path), None) for path in named if path in refused]
    paths = [path for path in named if path not in refused]
    chosen = (
        [] if notes and not paths else _chosen(archive, replace(selection, paths=paths), listings)
    )
    if not dry_run:
        _withdraw(archive, chosen, listings, notes)
    return chosen


def _files_meant(path: str, known: set[str]) -> list[str]:
    """A folder stands for the known files that lie in it, or once did, or are linked from it."""
    if path in known:
        return [path]
    start, linked = path.removesuffix("/") + "/", set(map(absolute, files_in(Path(path))))
    return sorted(file for file in known if file.startswith(start) or file in linked) or [path]


def to_be_replaced(
    versions: Versions, sources: Sources, files: Sequence[TextFile]
) -> list[Listing]:
    """The documents of the files that `--replace` names, as they are before anything is read."""
    if not (paths := sources.replaced_paths()):
        return []
    # A file can be in a corpus both by itself and as a side of aligned text.
    chosen = _chosen(versions.archive, Selection(paths), versions.archive.listings())
    alike = [
        one
        for one in chosen
        if (ALIGNED_PATHS in (one.document.file or "")) == bool(sources.target)
    ]
    new_paths = {file.paths() for file in files if file.is_rereadable()}
    return [one for one in alike or chosen if one.document.file not in new_paths]


def finish_replacing(versions: Versions, replaced: list[Listing], summary: Summary) -> None:
    """Only once what replaces them has been read whole."""
    names = ", ".join(sorted({str(one.document.file) for one in replaced}))
    if summary.failures or summary.signal or not (summary.taken or summary.repeats):
        summary.failures.append(f"{names} stays, since what should replace it was not read whole")
    else:
        _withdraw(versions.archive, replaced, replaced, [])
        summary.remarks.append(f"{names}: replaced, and so removed")


def _held_paths(listings: list[Listing]) -> set[str]:
    return {path for one in listings for path in paths_of(one.document.file)}


def _format_1_paths(archive: Archive) -> set[str]:
    files = decode_old_files(archive.notes(Book.FORMAT_1_FILES).values())
    return {path for one in files for path in paths_of(one.path)}


def _chosen(archive: Archive, selection: Selection, listings: list[Listing]) -> list[Listing]:
    only_old = _format_1_paths(archive) - _held_paths(listings)
    if path := next((p for p in selection.paths if p in only_old), None):
        raise VerblatticeError(
            f"{path} was counted by an earlier release, which did not keep files apart. All "
            f"that it counted is the one document {FORMAT_1!r}"
        )
    if not (chosen := selection.among(listings)):
        raise VerblatticeError(f"nothing to remove. {selection.why_none(listings)}")
    return chosen


def _withdraw(
    archive: Archive, chosen: list[Listing], listings: list[Listing], notes: list[Note]
) -> None:
    generation = next_generation(one.generation for one in chosen)
    keys = {one.document.key() for one in chosen}
    by_source = defaultdict(list)
    for one in listings:
        by_source[one.document.key()[:SOURCE_KEY]].append(one.document)
    withdrawals = []
    for source, documents in by_source.items():
        leaving = [document.key() for document in documents if document.key() in keys]
        if len(leaving) == len(documents) and (file := documents[0].file):
            # As a whole, so that parts which are still on their way through Kafka go too.
            leaving = [source]
            notes += [
                *Versions(archive).stale_prints(source),
                Note(Book.REFUSALS, source_key(file), None),
            ]
        withdrawals += [Withdrawal(key, generation) for key in leaving]
    if any(one.document.id == FORMAT_1 for one in chosen):
        notes += [
            Note(Book.FORMAT_1_FILES, key, None) for key in archive.notes(Book.FORMAT_1_FILES)
        ]
    archive.amend(notes, withdrawals)
