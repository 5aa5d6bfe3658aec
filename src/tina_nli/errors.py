"""The one exception that the command line prints without a traceback."""

from importlib.util import find_spec


class TinaError(ValueError):
    """A mistake that the user can fix. The message gives the cause, then the fix."""


def require(job: str, module: str, package: str | None = None) -> None:
    """Stop, with the install command, if an optional package is missing."""
    if not find_spec(module):
        raise TinaError(f"{job} needs {package or module}. Run: pip install {package or module}")
