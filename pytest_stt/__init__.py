"""Turn any speech-to-text provider into a test suite."""

# pytest imports this file at every start, so the functions import what they need when called.

__all__ = ["normalize", "wer"]


def normalize(text: str, language: str = "en") -> str:
    """The text as it is scored: its words, or its characters in an unspaced script, spaced."""
    from pytest_stt.scoring.normalizer import load_normalizer

    return " ".join(load_normalizer().words(text, language))


def wer(reference: str, hypothesis: str, language: str = "en") -> float:
    """The word error rate as a fraction, which can exceed 1. Unspaced scripts go by character.

    A reference with no words has no rate. The result is then 0.0 for a hypothesis with none
    either, and otherwise infinity, so that no threshold lets invented words through.
    """
    from pytest_stt.scoring.alignment import count_edits
    from pytest_stt.scoring.normalizer import load_normalizer

    normalizer = load_normalizer()
    expected = normalizer.words(reference, language)
    edits = count_edits(expected, normalizer.words(hypothesis, language)).total
    if not expected:
        return float("inf") if edits else 0.0
    return edits / len(expected)
