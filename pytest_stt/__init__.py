"""Turn any speech-to-text provider into a test suite."""
