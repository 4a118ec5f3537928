from typing import TYPE_CHECKING, Annotated, Literal

from msgspec.structs import astuple
from typer import Option

from verblattice.cli.options import StorePath
from verblattice.cli.output import counted, write_json, write_line, write_table
from verblattice.records.document import FORMAT_1
from verblattice.terminal import printable

if TYPE_CHECKING:
    from verblattice.views.status import Status

SHOWN_REFUSALS = 10


def status(
    store: StorePath,
    output: Annotated[Literal["table", "jsonl"], Option(help="How to print it.")] = "table",
) -> None:
    """Show what a store holds, what it refused, and whether each shard is current."""
    from verblattice.store.store import Store
    from verblattice.views.status import ShardStatus, status

    with Store(store) as opened:
        found = status(opened)
    if output == "jsonl":
        write_json([found])
        return
    rules, profile = found.thresholds, found.profile
    write_table(
        [
            ("fed by", found.fed_by),
            ("language", profile.language or "not set"),
            ("free fillers", ", ".join(profile.free_fillers or ["none"])),
            (
                "thresholds",
                ", ".join(f"{n} {getattr(rules, n):g}" for n in rules.__struct_fields__),
            ),
            ("size", f"{found.bytes / 2**20:,.1f} MB, in format {found.format_version}"),
            ("repeats", "count each time" if profile.count_repeats else "count once"),
            ("documents", _documents(found)),
            ("corrections", counted(found.corrections, "lemmas") if found.corrections else "none"),
            (
                "refused",
                f"{counted(found.refused_files, 'files')}, "
                f"{counted(found.refused_records, 'records')}",
            ),
            ("suspended", ", ".join(found.suspended) or "none"),
        ]
    )
    for refusals in found.refusals[:SHOWN_REFUSALS]:
        if refusals.whole:
            write_line(printable(f"  refused: {refusals.whole}"))
        for cause in refusals.latest[-1:]:
            others = f" (and {refusals.records - 1:,} more)" if refusals.records > 1 else ""
            write_line(
                printable(f"  refused: {refusals.source}:{cause.place}: {cause.detail}{others}")
            )
    write_line("")
    rows = [astuple(shard) for shard in found.shards]
    totals = [sum(column) for column in list(zip(*rows, strict=True))[3:]]
    write_table([ShardStatus.__struct_fields__, *rows, ("all", "", "", *totals)])


def _documents(found: "Status") -> str:
    parts = [f"{found.documents:,}"]
    if found.outdated:
        parts.append(f"{found.outdated:,} read by older rules, which `reextract` mends")
    if found.has_format_1:
        parts.append(f"{FORMAT_1} was read by older rules, and has no trees to read again")
    return "; ".join(parts)
