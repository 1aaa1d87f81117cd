"""Runs the compiler and the runners where submitted code can reach nothing but its own files.

`choice.confined` is the way in. These modules decide what is allowed; harness/confine/ applies it.
"""
