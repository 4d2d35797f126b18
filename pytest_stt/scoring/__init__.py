"""Pure functions from recordings to figures and verdicts."""
