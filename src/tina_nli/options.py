"""Options named in the caller's own terms: a keyword in Python, and a flag in the shell."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_in_shell = ContextVar("in_shell", default=False)


@contextmanager
def shell_terms() -> Iterator[None]:
    token = _in_shell.set(True)
    try:
        yield
    finally:
        _in_shell.reset(token)


def worded(python: str, shell: str) -> str:
    return shell if _in_shell.get() else python


def option(name: str, value: object = None) -> str:
    """`option("lang", "pt")` is `lang='pt'` or `--lang pt`."""
    flag = f"--{name.replace('_', '-')}"
    if value is None:
        return worded(f"`{name}`", flag)
    if isinstance(value, tuple):
        value = list(value)
    return worded(f"{name}={value!r}", flag if value is True else f"{flag} {_typed(value)}")


def _typed(value: object) -> str:
    if isinstance(value, Mapping):
        value = [f"{key}={each}" for key, each in value.items()]
    return shlex.quote(",".join(value) if isinstance(value, list) else str(value))
