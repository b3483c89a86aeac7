"""Why a call is refused. A wrong type or an unknown keyword is a plain `TypeError`."""


class Error(Exception):
    """The base of jostle's exceptions. A call that raises one has changed nothing."""


class NotFoundError(Error, LookupError):
    """There is no such body, grid, kind of cell or tick. A body that was removed gives this."""


class InvalidError(Error, ValueError):
    """A number is NaN or out of range, an array has the wrong shape, or a property does not suit the body."""


class ClosedError(Error, ValueError):
    """The world was closed."""


class BadFileError(Error, ValueError):
    """A snapshot, a recording or a level is malformed."""


class DivergedError(Error):
    """A replay did not go as it was recorded."""
