"""Language tags, from the many ways that people write them."""

from functools import cache, lru_cache

# The registry files these under a longer name, or they are the language's name for itself.
_EVERYDAY_NAMES = {
    "cantonese": "yue",
    "deutsch": "de",
    "español": "es",
    "farsi": "fa",
    "français": "fr",
    "greek": "el",
    "italiano": "it",
    "mandarin": "zh",
    "português": "pt",
}


@lru_cache(maxsize=1024)
def canonical_language(text: str) -> str:
    """The BCP 47 tag for `EN`, `en_us`, `eng` or `English`. ValueError if it names no language."""
    written = text.strip()
    if written == "en":
        return written
    tag = _from_code(written) or _from_code(_codes_by_name().get(written.casefold(), ""))
    if tag is None:
        raise ValueError(f"{text!r} is not a language; write a tag such as en, pt-BR or zh")
    return tag


@lru_cache(maxsize=1024)
def base_language(text: str) -> str:
    """The language without its script or region."""
    return canonical_language(text).partition("-")[0]


def _from_code(code: str) -> str | None:
    import langcodes

    # Tagalog is `tl` to vendors, where the library would give `fil`.
    if code.lower() in ("tl", "tgl"):
        return "tl"
    if not langcodes.tag_is_valid(code):
        return None
    tag = langcodes.standardize_tag(code, macro=True)
    return None if tag.partition("-")[0] in ("und", "x") else tag


@cache
def _codes_by_name() -> dict[str, str]:
    from langcodes.registry_parser import parse_registry

    codes = dict(_EVERYDAY_NAMES)
    for entry in parse_registry():  # type: ignore[no-untyped-call]
        if entry.get("Type") == "language":
            for name in entry["Description"]:
                codes.setdefault(name.partition(" (")[0].casefold(), entry["Subtag"])
    return codes
