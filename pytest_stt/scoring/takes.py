"""From a sample's recording to its raw texts and timings."""

from pytest_stt.events import Usage
from pytest_stt.recordings import Recording, Stream, Take
from pytest_stt.results import Chunk, SampleResult
from pytest_stt.samples import Sample
from pytest_stt.scoring.endpoint import Turn, settle
from pytest_stt.scoring.revisions import count_revisions

# A timing is spoiled when our own stall could have added more than both of these to it.
_TOLERATED_LAG = 0.010
_TOLERATED_SHARE = 0.05
# After a longer stall, the last audio reaches the provider in a burst that it must catch up on.
_TOLERATED_LEAD_IN_LAG = 0.100


def sample_result(sample: Sample, recording: Recording) -> SampleResult:
    """A failed sample has an empty transcript and no timings."""
    takes = [] if recording.error is not None else recording.takes
    chunks, texts, partial_texts = [], [], []
    for take in takes:
        if take.stream is None:
            chunks.append(_batch_chunk(take))
            texts.append(take.text)
        else:
            turn = settle(take.stream)
            chunks.append(_stream_chunk(take, take.stream, turn, sample.language))
            texts.append(turn.text)
            partial_texts.append(turn.partial_text)
    return SampleResult(
        provider=recording.provider,
        mode=recording.mode,
        dataset=recording.dataset,
        id=recording.id,
        duration=sample.duration,
        reference=sample.text,
        hypothesis=_joined(texts),
        partial_hypothesis=_joined(partial_texts) if recording.mode == "streaming" else None,
        language=sample.language,
        key_terms=list(sample.key_terms),
        fields=dict(sample.fields),
        error=recording.error,
        retries=recording.retries,
        cost=recording.cost,
        usage=sum((take.usage for take in takes), Usage()) if takes else None,
        cut_seconds=recording.cut_seconds,
        concurrency=recording.concurrency,
        chunks=chunks,
    )


def _joined(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else " ".join(filter(None, map(str.strip, texts)))


def _batch_chunk(take: Take) -> Chunk:
    spoiled = _spoils(take.lag, take.response_time or 0.0)
    return Chunk(
        start=take.start,
        end=take.end,
        speech_end=take.speech_end,
        response_time=None if spoiled else take.response_time,
        poll_interval=take.poll_interval,
        spoiled=spoiled,
    )


def _stream_chunk(take: Take, stream: Stream, turn: Turn, language: str) -> Chunk:
    partial_words, revised_words = count_revisions(stream.events, language)
    chunk = Chunk(
        start=take.start,
        end=take.end,
        speech_end=take.speech_end,
        path=turn.path,
        stand_in=turn.stand_in,
        frame_delay=stream.frame_delay,
        loop_lag=stream.loop_lag,
        engine_load=stream.engine_load,
        partial_words=partial_words,
        revised_words=revised_words,
    )
    chunk.spoiled = turn.path != "none" and (
        stream.lead_in_lag > _TOLERATED_LEAD_IN_LAG
        or any(_spoils(event.lag, event.at - stream.clock_start) for event in turn.timed_by)
    )
    if not chunk.spoiled:
        chunk.time_to_final = turn.time_to_final
        chunk.time_to_first_partial = turn.time_to_first_partial
        chunk.time_to_complete = turn.time_to_complete
        chunk.signed_time_to_final = turn.signed_time_to_final
    return chunk


def _spoils(lag: float, timing: float) -> bool:
    return lag > max(_TOLERATED_LAG, _TOLERATED_SHARE * timing)
