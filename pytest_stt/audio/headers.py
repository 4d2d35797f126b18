"""What containers declare about their size, where the decoders pass over a shortfall."""

import os
import re
from typing import BinaryIO

from pytest_stt.audio.source import AudioError

_ID3_HEADER = 10
_XING_TAG = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)
_SPHERE_COUNT = re.compile(rb"^sample_count -i (\d{1,18})", re.MULTILINE)
_OGG_PAGE_HEADER = 27
_LONGEST_OGG_PAGE = _OGG_PAGE_HEADER + 255 + 255 * 255
_OGG_SERIAL = slice(14, 18)


def mp3_share_present(file: BinaryIO) -> float | None:
    """The file's size over the size in its Xing tag. None where it has no such tag."""
    head = _read(file, 0, _ID3_HEADER)
    start = 0
    if head.startswith(b"ID3"):
        start = _ID3_HEADER + sum(byte << 7 * place for place, byte in enumerate(head[:5:-1]))
    tag = _XING_TAG.search(_read(file, start, 64))
    declared = int.from_bytes(tag[1]) if tag else 0
    return (_size(file) - start) / declared if declared else None


def sphere_frames(file: BinaryIO) -> int:
    count = _SPHERE_COUNT.search(_read(file, 0, 1024))
    return int(count[1]) if count else 0


def is_single_ogg_stream(file: BinaryIO) -> bool:
    """Whether the last page belongs to the first one's stream. A broken last page is refused."""
    tail = _read(file, max(0, _size(file) - _LONGEST_OGG_PAGE), _LONGEST_OGG_PAGE)
    page = tail[tail.rfind(b"OggS\0") :]
    body = _OGG_PAGE_HEADER + sum(page[_OGG_PAGE_HEADER - 1 : _OGG_PAGE_HEADER])
    if len(page) < body + sum(page[_OGG_PAGE_HEADER:body]):
        raise AudioError("is truncated: its last Ogg page is incomplete")
    return page[_OGG_SERIAL] == _read(file, 0, _OGG_PAGE_HEADER)[_OGG_SERIAL]


def _size(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    """Read without moving the position, which a decoder may be relying on."""
    position = file.tell()
    file.seek(start)
    data = file.read(count)
    file.seek(position)
    return data
