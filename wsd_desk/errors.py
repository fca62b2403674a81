"""The errors that a user is meant to read."""


class DeskError(Exception):
    """A mistake or mishap that the user can act on. The message names the file, the place and the cause."""


class Cancelled(DeskError):
    """The user stopped the work. A progress callback raises it."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)
