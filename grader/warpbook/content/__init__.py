"""What a book holds: manifests, the catalogue, courses and editions."""
