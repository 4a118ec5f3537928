"""CoNLL-U's `# newdoc`, and the `# meta::genre = news` comments that describe a document."""

import re
from collections.abc import Iterator

from verblattice.formats.base import Heading
from verblattice.records.document import as_text

_NEWDOC = re.compile(r"\ufeff?# *newdoc(?:[ _]id *=|[ \t]*=|(?=\s)|$)(.*)")
_LATER_NEWDOC = re.compile(r"\n\ufeff?# *newdoc\b")
_META = re.compile(r"^\ufeff?# *meta::([^=\n]+)=(.*)", re.MULTILINE)
_COMMENTS = re.compile(r"(?:\ufeff?#.*\n?|[ \t]*\n)*")


def headings(text: str, is_start: bool) -> Iterator[Heading]:
    # Looking for the bare word is ten times as fast as a pattern that starts at each line.
    reached, at = -1, text.find("newdoc")
    first_comments_end = _comments_end(text, 0)
    is_unnamed = is_start and not 0 <= at < first_comments_end
    if is_unnamed and (meta := _meta(text[:first_comments_end])):
        yield Heading(0, None, meta)
    while at >= 0:
        line = text.rfind("\n", 0, at) + 1
        if match := _NEWDOC.match(text, line):
            start, end = max(_comments_start(text, line), reached), _comments_end(text, line)
            if following := _LATER_NEWDOC.search(text, match.end(), end):
                end = following.start()  # This document is empty.
            yield Heading(_record_end(text, start), as_text(match[1]), _meta(text[start:end]))
            reached = end
        at = text.find("newdoc", max(at + 1, reached))


def _meta(comments: str) -> dict[str, str]:
    if "meta::" not in comments:
        return {}
    return {as_text(name): as_text(value) for name, value in _META.findall(comments)}


def _comments_start(text: str, line: int) -> int:
    """Of the comments that go with the line which starts here."""
    while line and text.startswith(("#", "\ufeff#"), before := text.rfind("\n", 0, line - 1) + 1):
        line = before
    return line


def _comments_end(text: str, line: int) -> int:
    return _COMMENTS.match(text, line).end()  # type: ignore[union-attr]


def _record_end(text: str, start: int) -> int:
    while start > 0 and text[start - 1].isspace():
        start -= 1
    return start
