"""Options that several commands share."""

import dataclasses
import inspect
import os
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Option

from verblattice import logs
from verblattice.consumers.sources import Sources
from verblattice.errors import VerblatticeError
from verblattice.kafka.broker import Broker, Mechanism
from verblattice.pipeline.counting import Counting
from verblattice.records.document import Description
from verblattice.records.limits import MAX_VERTICES
from verblattice.records.profile import Profile
from verblattice.records.published import TOP
from verblattice.records.selection import Selection, read_pairs
from verblattice.store.location import store_path

DEFAULT_HTTP = "127.0.0.1:9471"
PASSWORD_VARIABLE = "VERBLATTICE_SASL_PASSWORD"


def setting(name: str, meaning: str, panel: str | None = None, **more: Any) -> Any:
    """An option that the environment can give as well."""
    variable = "VERBLATTICE_" + name.upper().replace("-", "_")
    more |= {"envvar": variable, "show_envvar": False, "rich_help_panel": panel}
    return Option(f"--{name}", help=meaning, **more)


StorePath = Annotated[
    Path, setting("store", "The store's folder.", metavar="DIR", parser=store_path)
]
Verb = Annotated[str | None, typer.Argument(metavar="[VERB]", help="Without it, every verb.")]
Http = Annotated[str, setting("http", "Where to serve the page.", metavar="HOST:PORT")]
HttpHosts = Annotated[
    str, setting("http-hosts", "More host names that the page answers to.", metavar="A,B,...")
]
Interval = Annotated[
    float, setting("interval", "Between the worker's rounds.", metavar="SECONDS", min=0.01)
]
Memory = Annotated[
    str, setting("memory", "The budget for lattices kept in memory.", metavar="SIZE")
]
LogFormat = Annotated[logs.LogFormat | None, setting("log-format", "Default: text on a terminal.")]
Encoding = Annotated[str, setting("encoding", "The files' text encoding, such as latin2.")]
ListEncoding = Annotated[str, Option(help="The list's text encoding, such as utf-16.")]
Parser = Annotated[
    str | None, setting("parser", "Parse raw text with this.", metavar="spacy:MODEL")
]
Columns = Annotated[
    str | None,
    setting(
        "columns", "A vertical file's, as in word,tag,lemma,id,head,deprel.", metavar="A,B,..."
    ),
]
Encoder = Annotated[
    Path | None,
    setting("encoder", "A folder with the idiom model, in place of Hugging Face.", metavar="DIR"),
]
All = Annotated[bool, Option("--all", help="The whole list, not only its top 20.")]
Method = Annotated[
    Literal["default", "paper"], Option(help="Our default, or exactly the paper's method.")
]
OutputFormat = Literal["table", "tsv", "jsonl"]
Output = Annotated[OutputFormat, Option(help="How to print the results.")]

_ALIGNED, _DOCUMENTS = "Aligned text", "Documents"
_CORPUS, _WALK, _KAFKA = "Fixed when a store is made", "Jump and stay", "Kafka"
Language = Annotated[
    str | None, setting("language", "A code such as en or hu.", _CORPUS, metavar="xx")
]
MaxVertices = Annotated[
    int, setting("max-vertices", "Suspend a verb that needs more.", _WALK, min=1, max=10**9)
]
Where = Annotated[
    list[str] | None,
    Option(help="Only documents with this metadata, or date. Repeatable.", metavar="KEY=VALUE"),
]
StoreOrKafka = Annotated[
    Path | None,
    setting("store", "The store's folder; or --kafka.", metavar="DIR", parser=store_path),
]


def size_in_bytes(size: str) -> int:
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT])I?B?|0", size.strip().upper())):
        raise typer.BadParameter(f"write a size such as 256MB or 8GB, not {size!r}")
    return int(float(match[1]) * 1024 ** ("KMGT".index(match[2]) + 1)) if match[1] else 0


def listed(names: str) -> list[str]:
    return names.replace(",", " ").split()


def profile_options(
    language: Language = None,
    shards: Annotated[
        int | None,
        setting("shards", "The most daemons that can share it. Default: 8.", _CORPUS),
    ] = None,
    free_fillers: Annotated[
        str | None,
        setting(
            "free-fillers",
            "Fillers to leave free in ready-made clauses: words, or the preset hu-pronouns.",
            _CORPUS,
            metavar="A,B,...",
        ),
    ] = None,
    count_repeats: Annotated[
        bool, setting("count-repeats", "Count a sentence in each place where it stands.", _CORPUS)
    ] = False,
) -> Profile:
    return Profile.requested(language, shards, free_fillers, count_repeats)


def part_options(
    where: Where = None,
    since: Annotated[
        str | None, Option(help="Only documents from this year, month or day on.", metavar="DATE")
    ] = None,
    until: Annotated[
        str | None, Option(help="Only documents up to the end of it.", metavar="DATE")
    ] = None,
) -> Selection:
    return Selection.part(read_pairs(where or (), "--where"), since, until)


def limit_options(
    limit: Annotated[int, Option(help="How many to show.", min=1)] = TOP,
    whole: Annotated[bool, Option("--all", help="Show all.")] = False,
) -> int | None:
    return None if whole else limit


def source_options(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="Or folders; - is standard input.")
    ] = None,
    verb: Annotated[
        str | None, Option(help="The verb of a one-verb file; by default, its name says.")
    ] = None,
    encoding: Encoding = "utf-8",
    parser: Parser = None,
    columns: Columns = None,
    target: Annotated[
        str | None,
        Option(help="FILE's tagged translation.", metavar="FILE", rich_help_panel=_ALIGNED),
    ] = None,
    links: Annotated[
        str | None,
        Option(help="Their links, as in 0-0 1-2.", metavar="FILE", rich_help_panel=_ALIGNED),
    ] = None,
    target_language: Annotated[
        str | None,
        Option(help="The translation's language.", metavar="xx", rich_help_panel=_ALIGNED),
    ] = None,
) -> Sources:
    aligned = target, links, target_language
    return Sources(files or [], verb, encoding, *aligned, columns=columns, model=parser)


def including(**groups: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Replace each named parameter by the options of the function that makes its value."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        members = {name: inspect.signature(make).parameters for name, make in groups.items()}

        @wraps(command)
        def expanded(**given: Any) -> Any:
            for name, make in groups.items():
                given[name] = make(**{member: given.pop(member) for member in members[name]})
            return command(**given)

        parameters = [
            member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, parameter in inspect.signature(command).parameters.items()
            for member in members.get(name, {name: parameter}).values()
        ]
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        expanded.__annotations__ = {member.name: member.annotation for member in parameters}
        return expanded

    return decorate


@including(sources=source_options)
def document_options(
    sources: Sources,
    meta: Annotated[
        list[str] | None,
        Option(
            help="Describe the files' documents. Repeatable.",
            metavar="KEY=VALUE",
            rich_help_panel=_DOCUMENTS,
        ),
    ] = None,
    date: Annotated[
        str | None,
        Option(
            "--date",
            help="Their date: 2024-03-07, 2024-03 or 2024.",
            metavar="DATE",
            rich_help_panel=_DOCUMENTS,
        ),
    ] = None,
    replace: Annotated[
        list[str] | None,
        Option(
            help="Remove this file, once these are read.",
            metavar="OLD_FILE",
            rich_help_panel=_DOCUMENTS,
        ),
    ] = None,
    anyway: Annotated[
        bool,
        Option(
            "--anyway",
            help="Count clause records that repeat stored ones, and text that seems foreign.",
            rich_help_panel=_DOCUMENTS,
        ),
    ] = False,
) -> Sources:
    pairs = read_pairs(meta or (), "--meta")
    if twice := [key for key, values in pairs.items() if len(set(values)) > 1]:
        raise VerblatticeError(f"--meta gives {twice[0]} two values, and a document has one")
    description = Description.requested(date, {key: values[0] for key, values in pairs.items()})
    return dataclasses.replace(
        sources, description=description, replace=replace or (), anyway=anyway
    )


@including(profile=profile_options)
def counting_options(
    profile: Profile,
    stay: Annotated[
        float | None, setting("stay", "Stay below this ratio of f. At first: 1.7.", _WALK)
    ] = None,
    jump: Annotated[
        float | None, setting("jump", "Jump above this ratio of f. At first: 4.", _WALK)
    ] = None,
    min_frequency: Annotated[
        int | None, setting("min-frequency", "The least f that starts a walk. At first: 3.", _WALK)
    ] = None,
    max_length: Annotated[
        int | None, setting("max-length", "The longest start of a walk. At first: 8.", _WALK)
    ] = None,
    max_vertices: MaxVertices = MAX_VERTICES,
) -> Counting:
    return Counting(profile, stay, jump, min_frequency, max_length, max_vertices)


def broker_options(
    kafka: Annotated[str | None, setting("kafka", "Brokers.", _KAFKA, metavar="HOST:PORT")] = None,
    topic_prefix: Annotated[
        str, setting("topic-prefix", "Starts every topic's name.", _KAFKA)
    ] = "verblattice.",
    tls: Annotated[bool, setting("tls", "Use TLS; implied by the next two.", _KAFKA)] = False,
    tls_ca: Annotated[
        str | None, setting("tls-ca", "Whom to trust, as PEM.", _KAFKA, metavar="FILE")
    ] = None,
    tls_certificate: Annotated[
        str | None, setting("tls-certificate", "Our own, as PEM.", _KAFKA, metavar="FILE")
    ] = None,
    tls_key: Annotated[str | None, setting("tls-key", "Its key.", _KAFKA, metavar="FILE")] = None,
    sasl_user: Annotated[str | None, setting("sasl-user", "Log in as this user.", _KAFKA)] = None,
    sasl_password_file: Annotated[
        Path | None,
        setting("sasl-password-file", f"Or set {PASSWORD_VARIABLE}.", _KAFKA, metavar="FILE"),
    ] = None,
    sasl_mechanism: Annotated[
        Mechanism, setting("sasl-mechanism", "How to log in.", _KAFKA, metavar="NAME")
    ] = "SCRAM-SHA-512",
) -> Broker | None:
    if kafka is None:
        return None
    password = os.environ.get(PASSWORD_VARIABLE)
    if sasl_password_file:
        password = sasl_password_file.read_text("utf-8-sig", "replace").rstrip("\r\n")
    if sasl_user and not password:
        raise VerblatticeError(f"--sasl-user needs --sasl-password-file or {PASSWORD_VARIABLE}")
    return Broker(
        re.sub(r"\s", "", kafka),
        topic_prefix,
        tls=tls,
        tls_ca=tls_ca,
        tls_certificate=tls_certificate,
        tls_key=tls_key,
        sasl_user=sasl_user,
        sasl_mechanism=sasl_mechanism,
        sasl_password=password,
    )


def required(broker: Broker | None) -> Broker:
    if broker is None:
        raise typer.BadParameter("name the broker", param_hint="--kafka HOST:PORT")
    return broker


def is_typed(context: typer.Context, name: str) -> bool:
    """Whether the option is on the command line, and not in the environment or the settings."""
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def one_of(context: typer.Context, store: Path | None, broker: Broker | None) -> Path | Broker:
    """The environment may name both, for a daemon. Then the command line decides, or else Kafka."""
    typed = [name for name in ("store", "kafka") if is_typed(context, name)]
    if len(typed) == 2 or not (chosen := store if typed == ["store"] else broker or store):
        raise typer.BadParameter(
            "give one of the two", param_hint="--store DIR or --kafka HOST:PORT"
        )
    return chosen
