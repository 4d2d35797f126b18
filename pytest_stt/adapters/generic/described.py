"""What the `http` and `websocket` adapters share: an API that its profile describes."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar
from urllib.parse import quote

from pydantic import Field

from pytest_stt.adapters import wire
from pytest_stt.adapters.base import HostedAdapter
from pytest_stt.adapters.generic.templates import check_placeholders, fill, pick, placeholders
from pytest_stt.clips import Hints
from pytest_stt.errors import ProviderError
from pytest_stt.events import Usage
from pytest_stt.profiles.model import Settings, Strict, TokenKind

Condition = Annotated[dict[str, Any], Field(min_length=1)]
"""Paths into a reply, and the values that they must hold."""

PLACEHOLDERS = ("key", "model", "language", "language_tag", "key_terms", "sample_rate")


class UsagePaths(Strict):
    audio_seconds: str | None = None
    processing_seconds: str | None = None
    tokens: dict[TokenKind, str] = {}

    def read(self, reply: Any) -> Usage:
        def seconds(path: str | None) -> float | None:
            return None if path is None else float(pick(reply, path))

        return Usage(
            audio_seconds=seconds(self.audio_seconds),
            processing_seconds=seconds(self.processing_seconds),
            tokens={kind: int(pick(reply, path)) for kind, path in self.tokens.items()},
        )


class Description(Strict):
    path: str = ""
    query: dict[str, Any] = {}
    auth: dict[str, str] | None = None
    """Headers that hold `{key}`. Where the key has no place, it goes as a bearer token."""
    transcript: str = "text"
    error: Condition | None = {"error": "*"}
    usage: UsagePaths = UsagePaths()


class DescribedAdapter(HostedAdapter):
    Options: ClassVar[type[Description]] = Description

    @classmethod
    def check(cls, settings: Settings) -> None:
        options = cls.Options(**settings.options)
        if "key" in placeholders(settings.headers) | placeholders(settings.params):
            raise ValueError("{key} is not filled in under `headers` or `params`: use `auth`")
        check_placeholders("auth", options.auth, ["key"])
        check_placeholders("path", options.path, PLACEHOLDERS)
        check_placeholders("query", options.query, PLACEHOLDERS)
        used = placeholders(settings.options)
        for name, setting in (("key", "api_key_env"), ("model", "model")):
            if name in used and not getattr(settings, setting):
                raise ValueError(f"{{{name}}} is used, but `{setting}` is missing")

    def headers(self) -> dict[str, str]:
        auth = self.settings.options.get("auth")
        if auth is None and "key" not in placeholders(self.settings.options):
            return super().headers()
        return dict(fill(auth or {}, {"key": self.key}))

    def values(self, hints: Hints) -> dict[str, Any]:
        return {
            "key": self.key,
            "model": self.settings.model,
            "language": hints.base_language,
            "language_tag": hints.language,
            "key_terms": list(hints.key_terms) or None,
            "sample_rate": self.settings.sample_rate,
        }


def fill_path(template: str, values: Mapping[str, Any]) -> str:
    """A path with its values escaped. One that is a lone placeholder is a URL that we were given."""
    path = str(fill(template, values, escape=quote))
    return path if not path or path.startswith(("/", "?", "http://", "https://")) else f"/{path}"


def reported_error(reply: Any) -> ProviderError:
    return ProviderError(f"the provider reported an error: {wire.as_text(reply)}")
