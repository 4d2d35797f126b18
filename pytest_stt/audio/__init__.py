"""Decoding, resampling, speech detection and cuts."""
