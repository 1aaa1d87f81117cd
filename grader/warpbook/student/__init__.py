"""A student's own work: progress, hints, watch mode, debugging and editor settings."""
