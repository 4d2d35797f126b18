"""The content of `results.json`.

Rates are fractions, times are seconds, and what was not measured is None. A stored run must open
in every later release, so a new field always has a default.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from pytest_stt.events import Usage
from pytest_stt.recordings import Cell, Mode

SCHEMA = 1

EndpointPath = Literal[
    "forced", "early", "natural", "late_partial", "last_partial", "unanswered", "none"
]


@dataclass(slots=True, kw_only=True)
class Chunk:
    """One piece of a sample. A spoiled piece keeps its text and has no timing."""

    start: float
    end: float
    speech_end: float | None = None
    response_time: float | None = None
    poll_interval: float | None = None
    time_to_final: float | None = None
    time_to_first_partial: float | None = None
    time_to_complete: float | None = None
    signed_time_to_final: float | None = None
    """Below 0 where the text came before the end of speech."""
    path: EndpointPath | None = None
    stand_in: bool = False
    """A partial stood in for the final."""
    spoiled: bool = False
    """Our own machine stalled when it mattered."""
    frame_delay: float | None = None
    loop_lag: float | None = None
    engine_load: float | None = None
    partial_words: int = 0
    revised_words: int = 0
    """Of the `partial_words` that partials showed, those that were later changed."""


@dataclass(slots=True, kw_only=True)
class SampleResult:
    """One sample through one provider in one mode. Texts are raw."""

    provider: str
    mode: Mode
    dataset: str
    id: str
    duration: float
    reference: str | None
    hypothesis: str
    partial_hypothesis: str | None = None
    language: str = "en"
    key_terms: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    retries: int = 0
    cost: float | None = None
    usage: Usage | None = None
    cut_seconds: float | None = None
    concurrency: int | None = None
    chunks: list[Chunk] = field(default_factory=list)

    # Scoring sets the rest from the texts above.
    unit: Literal["word", "character"] = "word"
    wer: float | None = None
    partial_wer: float | None = None
    cer: float | None = None
    reference_words: int | None = None
    substitutions: int | None = None
    insertions: int | None = None
    deletions: int | None = None

    @property
    def cell(self) -> Cell:
        return Cell(self.provider, self.mode, self.dataset, self.id)


@dataclass(slots=True, kw_only=True)
class Latency:
    mean: float
    p50: float
    p90: float
    p95: float
    p99: float
    interval: tuple[float, float] | None = None
    """95%, of the mean."""


@dataclass(slots=True, kw_only=True)
class Row:
    provider: str
    mode: Mode
    dataset: str
    samples: int
    failed: int
    retries: int = 0
    duration: float = 0.0
    unit: Literal["word", "character", "mixed"] = "word"
    wer: float | None = None
    wer_interval: tuple[float, float] | None = None
    pooled_wer: float | None = None
    partial_wer: float | None = None
    cer: float | None = None
    words_in_silence: int | None = None
    speed_factor: float | None = None
    poll_interval: float | None = None
    price_per_1000_min: float | None = None
    cost: float | None = None
    concurrency: int | None = None
    cut_seconds: float | None = None
    paths: dict[str, int] = field(default_factory=dict)
    stand_ins: float | None = None
    spoiled: int = 0
    engine_load: float | None = None
    time_to_final: Latency | None = None
    time_to_first_partial: Latency | None = None
    time_to_complete: Latency | None = None


@dataclass(slots=True, kw_only=True)
class Verdict:
    """One gate on one row. A gate that binds no row has one verdict, with no row named."""

    gate: str
    provider: str | None = None
    mode: Mode | None = None
    dataset: str | None = None
    value: float | None = None
    passed: bool
    message: str = ""


@dataclass(slots=True, kw_only=True)
class DatasetInfo:
    name: str
    samples: int
    """After `--stt-limit`, before any shard or selection."""
    weight: float | None = None
    revision: str | None = None
    synthetic: bool = False
    equivalences: list[list[str]] = field(default_factory=list)
    fingerprint: str | None = None
    """Of the ids and references of those samples."""


@dataclass(slots=True, kw_only=True)
class Shard:
    index: int
    count: int


@dataclass(slots=True, kw_only=True)
class RunInfo:
    id: str
    started: str
    """ISO 8601, in UTC."""
    versions: dict[str, str] = field(default_factory=dict)
    normalizer: str = "default"
    normalizer_version: str | None = None
    equivalences: list[list[str]] = field(default_factory=list)
    vad: dict[str, Any] | None = None
    git_commit: str | None = None
    profiles: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By provider, then by mode: the settings in force, which hold no key."""
    datasets: list[DatasetInfo] = field(default_factory=list)
    gates: list[str] = field(default_factory=list)
    slices: list[str] = field(default_factory=list)
    shard: Shard | None = None
    planned: int | None = None
    """Cells in the whole matrix, over all shards."""
    selected: int | None = None
    """Cells that this run set out to measure."""
    stopped: list[str] = field(default_factory=list)
    """Why the run, or one provider's part of it, ended early."""


@dataclass(slots=True, kw_only=True)
class Results:
    schema: int = SCHEMA
    complete: bool
    passed: bool = False
    """Complete, no gate missed, and no failed sample that a gate does not allow."""
    run: RunInfo
    rows: list[Row] = field(default_factory=list)
    overall: list[Row] = field(default_factory=list)
    """A row for each provider and mode over all datasets, where there are several."""
    gates: list[Verdict] = field(default_factory=list)
    samples: list[SampleResult] = field(default_factory=list)
