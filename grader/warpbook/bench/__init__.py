"""`warpbook bench`: an exercise's answers side by side, against a library and the GPU's limit."""
