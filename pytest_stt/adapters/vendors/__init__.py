"""One module a hosted vendor: its messages, translated to and from our events."""
