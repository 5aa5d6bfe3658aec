"""The one exception that the command line prints without a traceback."""


class TinaError(ValueError):
    """A mistake that the user can fix. The message gives the cause, then the fix."""
