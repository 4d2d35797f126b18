import pytest

from pytest_stt.datasets.speaker_labels import without_speaker_labels


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("Agent: Hello.\nCustomer: Hi: it's me.", "Hello.\nHi: it's me."),
        ("agent: hello", "hello"),
        ("SPEAKER_00: one\nSpeaker 2: two\nSpeaker B: three", "one\ntwo\nthree"),
        ("Agent: Hello. Caller: Hi.", "Hello. Hi."),
        ("Agent:\nHello.\n\nCaller:\nHi.", "Hello.\nHi."),
        ("Agent:4471 it is", "4471 it is"),
        ("[00:01:02] Agent: one\n**Caller (Ann):** two\n[Agent]: three", "one\ntwo\nthree"),
        ("Diane: Hello?\nDr. Sheila Roy: Hello.", "Hello?\nHello."),
        (
            "Ann: one\nmore\nand more\nBo: two\nmore\nAnn: three",
            "one\nmore\nand more\ntwo\nmore\nthree",
        ),
        ("客服：你好\n客户：我要退货", "你好\n我要退货"),
        ("Agent: Listen.\nNote: it is final.", "Listen.\nNote: it is final."),
    ],
)
def test_labels_go(text, spoken):
    assert without_speaker_labels(text) == spoken


@pytest.mark.parametrize(
    "text",
    [
        "Moral: never wait.",
        "Star Trek: The Next Generation",
        "At 10:30 we left.\nAt 11:15 we came back.",
        "Speaker 10:30 is the slot",
        "He said: go.\nShe said: no.",
        "Diagnosis: flu.\nPlan: rest.",
        "Step 1: open it.\nStep 2: close it.",
        "I told the agent: no.",
        "Visit http://example.com\nOr http://example.org",
    ],
)
def test_speech_stays(text):
    assert without_speaker_labels(text) == text


def test_the_rows_own_speaker_is_a_label():
    assert without_speaker_labels("Diane: Hello?", "diane") == "Hello?"
