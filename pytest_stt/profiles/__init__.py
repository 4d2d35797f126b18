"""Provider profiles: their form, and finding them by name."""
