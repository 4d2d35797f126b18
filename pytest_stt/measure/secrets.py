"""Keeping keys out of everything that is shown or stored."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, urlsplit

from pytest_stt.profiles import Settings

MASK = "***"
_LONGEST_MESSAGE = 600
# A shorter key is a placeholder such as `test`, and masking that in a transcript would spoil it.
_SHORTEST_IN_TRANSCRIPTS = 12
_SHORTEST_IN_MESSAGES = 4
_SECRET_NAME = re.compile(r"authorization|(api|access|subscription).?key|^key$|token$|secret|passw")
# A reply that issues a token is shown before its adapter has read it and can conceal it.
_URL_TOKEN = re.compile(r"(?<=token=)[^&\s\"]+")


class Secrets:
    """A provider's key, and whatever else in its profile looks like one."""

    def __init__(self, settings: Settings) -> None:
        self._spellings: list[str] = []
        url = urlsplit(settings.base_url or "")
        named = [settings.headers, settings.params, settings.options, dict(parse_qsl(url.query))]
        for secret in (settings.api_key(), url.password, *_named_secrets(named)):
            self.add(secret or "")

    def add(self, secret: str) -> None:
        spellings = {secret, quote(secret), quote(secret, safe=""), quote_plus(secret)}
        spellings |= {json.dumps(secret)[1:-1], secret.replace("/", "\\/")}
        if len(secret) >= _SHORTEST_IN_MESSAGES:
            self._spellings = sorted({*self._spellings, *spellings}, key=len, reverse=True)

    def mask(self, text: str, shortest: int = 0) -> str:
        for spelling in self._spellings:
            if len(spelling) >= shortest:
                text = text.replace(spelling, MASK)
        # JSON can carry half a surrogate pair, which no file can hold.
        return text.encode(errors="replace").decode()

    def in_transcript(self, text: str) -> str:
        return self.mask(text, _SHORTEST_IN_TRANSCRIPTS)

    def in_message(self, text: str) -> str:
        """Masked first and shortened after, so that no cut leaves part of a key."""
        text = " ".join(_URL_TOKEN.sub(MASK, self.mask(text)).split())
        return text if len(text) <= _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "..."


def _named_secrets(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _named_secrets(item, str(key))
    elif isinstance(value, list):
        for item in value:
            yield from _named_secrets(item, name)
    elif isinstance(value, str) and _SECRET_NAME.search(name.lower()) and "{" not in value:
        # The last word, since a scheme such as `Bearer` may come first.
        yield value.rpartition(" ")[2]
