"""The one driver: pacing, clock, limits and retries."""
