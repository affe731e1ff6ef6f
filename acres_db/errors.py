"""The error that users are meant to read."""


class AcresError(Exception):
    """A problem that the user can put right. The CLI prints its message alone, with no traceback."""
