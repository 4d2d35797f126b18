"""Adapters that a profile sets up in YAML alone."""
