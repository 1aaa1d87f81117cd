"""Grading a class: download -> files kept as evidence -> one record per answer -> reports."""
