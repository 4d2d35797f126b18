"""pytest's side: options, items, fixtures and the terminal."""
