from typing import Annotated, Literal

from msgspec.structs import astuple
from typer import Option

from verblattice.cli.options import StorePath
from verblattice.cli.output import write_json, write_line, write_table


def status(
    store: StorePath,
    output: Annotated[Literal["table", "jsonl"], Option(help="How to print it.")] = "table",
) -> None:
    """Show what a store holds, and whether each shard is current."""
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
            ("suspended", ", ".join(found.suspended) or "none"),
        ]
    )
    write_line("")
    rows = [astuple(shard) for shard in found.shards]
    totals = [sum(column) for column in list(zip(*rows, strict=True))[3:]]
    write_table([ShardStatus.__struct_fields__, *rows, ("all", "", "", *totals)])
