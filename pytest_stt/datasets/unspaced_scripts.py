"""The language of a set that declares none, where taking it for English would ruin its score.

A sentence written without spaces would be one word, which any mistake makes wholly wrong.
"""

import re
from collections.abc import Sequence

from pytest_stt.datasets.listing import Entry

_KANA = re.compile(r"[\u3041-\u30fa]")
_SCRIPTS = {
    "zh": re.compile(r"[\u3041-\u30fa\u3400-\u9fff]"),
    "th": re.compile(r"[\u0e00-\u0e7f]"),
    "lo": re.compile(r"[\u0e80-\u0eff]"),
    "my": re.compile(r"[\u1000-\u109f]"),
    "km": re.compile(r"[\u1780-\u17ff]"),
}
_OTHER_WORD = re.compile(r"[A-Za-z\u00c0-\u0dff\uac00-\ud7a3]+")


def unspaced_language(text: str, *, among_japanese: bool = False) -> str | None:
    """The language, if more of the text is in such a script than in words of any other."""
    if text.isascii():
        return None
    others = len(_OTHER_WORD.findall(text))
    for language, script in _SCRIPTS.items():
        if len(script.findall(text)) > others:
            is_japanese = language == "zh" and (among_japanese or _KANA.search(text))
            return "ja" if is_japanese else language
    return None


def is_mostly_japanese(entries: Sequence[Entry]) -> bool:
    """A short Japanese sentence may have no kana, and then only the rest of its set tells."""
    return sum(_KANA.search(entry.text or "") is not None for entry in entries) * 2 > len(entries)
