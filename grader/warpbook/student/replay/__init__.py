"""The replay: a page on which a student steps through their own kernel, cell by cell."""
