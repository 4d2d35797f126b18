"""Acme's recognizer. PocketSphinx stands in for it, so the example needs no key."""

import soundfile
from pocketsphinx import Decoder

# Loaded on import, which is outside the timed call.
_decoder = Decoder(loglevel="FATAL")


def transcribe(path):
    """The words in a 16 kHz mono recording."""
    samples, _ = soundfile.read(path, dtype="int16")
    _decoder.reinit_feat()  # forget the last recording's loudness
    _decoder.start_utt()
    _decoder.process_raw(samples.tobytes(), full_utt=True)
    _decoder.end_utt()
    heard = _decoder.hyp()
    return heard.hypstr if heard else ""
