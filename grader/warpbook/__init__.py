"""The warpbook command line: building answers, running their checks and reporting."""

__version__ = "0.2.0"
