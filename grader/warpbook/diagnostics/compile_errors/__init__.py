"""Words for what the compiler rejected: the student's own lines first, with advice."""

from warpbook.diagnostics.compile_errors.explain import explain_failure, explain_warnings

__all__ = ["explain_failure", "explain_warnings"]
