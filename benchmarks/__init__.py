"""Speed and memory, each measured beside its peer or its physical limit in one run."""
