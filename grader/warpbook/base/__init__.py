"""What every other package builds on: errors, files, processes and the terminal."""
