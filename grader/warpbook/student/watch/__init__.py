"""Watch mode: a new check on each save."""
