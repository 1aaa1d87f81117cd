"""`warpbook bench`: an exercise's answers side by side, against a library and the card's limit."""
