"""Finding and fetching tools, building, compiling, and choosing the back end."""
