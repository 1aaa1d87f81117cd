"""The errors that reach a user as a short message, and the exit statuses."""

EXIT_PASSED = 0
EXIT_FAILED = 1
EXIT_ERROR = 2
EXIT_INTERRUPTED = 130


class WarpbookError(Exception):
    """Wrong use, or a fault of ours. It is never a verdict on a student's answer."""

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message}\n{self.remedy}" if self.remedy else self.message


class Cancelled(BaseException):
    """Work was stopped on request. Like KeyboardInterrupt, it passes `except Exception`."""
