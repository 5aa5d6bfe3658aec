"""The message for a fault that is the user's to fix, even if a library has wrapped it."""

import re

from tina_nli.errors import TinaError

# Libraries written in Rust and C++ give these as text alone.
_LIMITS = {
    r"no space left|not enough disk space|quota exceeded": (
        "The disk is full. Free some space, then run the same command again."
    ),
    r"file too large": (
        "A file grew past the size that this system allows. Raise the limit (ulimit -f) or write "
        "to another disk, then run the same command again."
    ),
    r"out of memory|allocate memory|^memoryerror": (
        "Out of memory. In training, lower --micro-batch-size or --max-length, and in scoring "
        "--batch-size. "
        "The last saved state is kept."
    ),
}


def explain(error: BaseException) -> str | None:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    for each in chain:
        text = "" if isinstance(each, TinaError) else f"{type(each).__name__} {each}".lower()
        for pattern, message in _LIMITS.items():
            if re.search(pattern, text):
                return message
    for each in chain:
        if isinstance(each, TinaError):
            return str(each)
        if isinstance(each, OSError) and each.filename:
            return f"{each.filename}: {each.strerror}. Check the path and its permissions."
        if each.__cause__ is None:
            break
    return None
