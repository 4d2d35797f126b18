"""Each test runs for every sample, and shares the one measurement with the gates."""

import pytest


def test_speech_is_never_taken_for_silence(stt_result):
    assert stt_result.hypothesis.strip()


def test_a_caller_can_reach_a_person(stt_sample, stt_result):
    if "person" not in stt_sample.key_terms:
        pytest.skip("this caller does not ask for one")
    assert "person" not in stt_result.missed_key_terms
