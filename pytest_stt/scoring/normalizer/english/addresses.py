"""E-mail addresses, URLs and file names, whose dots and slashes are read aloud."""

import re

_ADDRESS = re.compile(
    r"[A-Za-z0-9]{2}\.[a-z]{2}|(?i:\w@\w|\bwww\.|\w\.(?:com|org|net|edu|gov|io|ai|co)\b|://)"
)
_MARK = re.compile(r"(?<=\w)\.(?=\w)|/(?=[\w/])|:(?=[/\d])")
_READINGS = {".": " dot ", "/": " slash ", ":": " colon "}


def read_address(chunk: str) -> str:
    if "." not in chunk or not _ADDRESS.search(chunk):
        return chunk
    return _MARK.sub(lambda mark: _READINGS[mark[0]], chunk)
