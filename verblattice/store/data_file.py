"""What LMDB's data file says of itself, read without a map.

A mapped page past the end of a file is a bus error, so this is asked before LMDB reads anything.
The layouts are those of LMDB 0.9 on a 64-bit machine.
"""

import os
import struct
from array import array
from collections.abc import Iterator
from typing import NamedTuple

_MAGIC = 0xBEEFC0DE
_META = struct.Struct("=16x I 20x I 36x Q 48x Q Q")
"""The magic number, the page size, the free list's root, the last page, and the commit."""
_PAGE = struct.Struct("=10x H H 2x")
"""A page's flags, and where the places of its nodes end."""
_NODE = struct.Struct("=IHH")
"""The size of its value, its flags, and the size of its key. A branch's first two name a page."""
_BRANCH_PAGE, _LARGE_VALUE = 1, 1
_NO_PAGE = 2**64 - 1


class CutShortError(Exception):
    """The file lacks some of its data."""


class ForeignFileError(Exception):
    """It is not a file of LMDB 0.9."""


class Head(NamedTuple):
    """The latest commit."""

    commit: int
    pages: int
    page_size: int
    free_root: int

    @property
    def size(self) -> int:
        return self.pages * self.page_size


def read_head(descriptor: int) -> Head:
    """The first two pages take turns to describe a commit."""
    first = _read_meta(descriptor, 0)
    return max(first, _read_meta(descriptor, first.page_size))


def confirm_whole(descriptor: int, head: Head, file_size: int) -> None:
    """A sound file may end early too: pages that a commit took and freed are never written."""
    present = file_size // head.page_size
    if present < head.pages:
        free = _free_pages(descriptor, head.page_size, head.free_root)
        if sum(page >= present for pages in free for page in pages) < head.pages - present:
            raise CutShortError


def _read_meta(descriptor: int, place: int) -> Head:
    magic, page_size, free_root, last, commit = _META.unpack(_read(descriptor, _META.size, place))
    if magic != _MAGIC or page_size < _META.size:
        raise ForeignFileError
    return Head(commit, last + 1, page_size, free_root)


def _free_pages(descriptor: int, page_size: int, number: int) -> Iterator["array[int]"]:
    """Those that the free list holds at and under this page of its tree."""
    if number == _NO_PAGE:
        return
    page = _read(descriptor, page_size, number * page_size)
    page_flags, end = _PAGE.unpack_from(page)
    for place in array("H", page[_PAGE.size : end]):
        size, flags, key_size = _NODE.unpack_from(page, place)
        if page_flags & _BRANCH_PAGE:
            yield from _free_pages(descriptor, page_size, flags << 32 | size)
            continue
        start = place + _NODE.size + key_size
        if flags & _LARGE_VALUE:
            (first,) = struct.unpack_from("=Q", page, start)
            numbers = array("Q", _read(descriptor, size, first * page_size + _PAGE.size))
        else:
            numbers = array("Q", page[start : start + size])
        yield numbers[1 : 1 + numbers[0]]  # The first says how many follow.


def _read(descriptor: int, size: int, place: int) -> bytes:
    if len(found := os.pread(descriptor, size, place)) < size:
        raise CutShortError
    return found
