"""What can go wrong."""


class LikesoError(Exception):
    """The base of likeso's own errors."""


class NothingFitsError(LikesoError):
    """No rule reproduces the examples. The message says which conflict, or what is not in the input."""


class InvalidInputError(LikesoError, ValueError):
    """The examples, the data or a saved rule cannot be used as given."""


class LimitError(InvalidInputError):
    """The input is past a stated limit."""


class ExportError(LikesoError):
    """The rule has no exact translation into the language asked for."""


class DoubtWarning(UserWarning):
    """Some rows are worth a look. The message names them."""
