"""Opening a user's file, compressed or not, within the stated limits."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from tina_nli.errors import TinaError
from tina_nli.options import option

MAX_FILE_BYTES = 1 << 30
MAX_LINE_CHARACTERS = 1_000_000
DEFAULT_ENCODING = "utf-8-sig"
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def format_of(path: Path) -> str:
    """The file's suffix, looking through a compression suffix."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in OPENERS else suffix


def check_size(size: int, path: Path) -> None:
    if size > MAX_FILE_BYTES:
        raise TinaError(
            f"{path} holds more than {MAX_FILE_BYTES >> 20} MiB once unpacked. "
            "Split it, or drop the columns that are not needed."
        )


@dataclass(frozen=True)
class Lines:
    """A file's lines, with their line ends. Each pass over them reads the file anew."""

    path: Path
    encoding: str | None = None
    limited: bool = True
    """Whether each line must keep to the stated length."""

    def __iter__(self) -> Iterator[str]:
        limit = MAX_LINE_CHARACTERS + 1 if self.limited else -1
        with opened(self.path, self.encoding or DEFAULT_ENCODING) as file:
            for number, line in enumerate(iter(lambda: file.readline(limit), ""), 1):
                if number <= 2:
                    check_decoded([line], str(self.path))
                if len(line) == limit:
                    raise TinaError(
                        f"{self.path}, line {number}: longer than {MAX_LINE_CHARACTERS:,} "
                        "characters. Save the file with one row per line."
                    )
                yield line


def check_decoded(lines: list[str], source: str) -> None:
    """UTF-16 with no BOM passes for UTF-8, with a NUL beside each letter."""
    if any(4 * line.count("\0") > len(line) for line in lines[:2]):
        guess = "utf-16-be" if lines[0].startswith("\0") else "utf-16-le"
        raise TinaError(
            f"{source} has NULs between its letters, as UTF-16 does. "
            f"Save it as UTF-8, or pass {option('encoding', guess)}."
        )


@lru_cache
def _check_unpacked_size(path: Path, *_what_it_depends_on: int) -> None:
    with OPENERS[path.suffix.lower()](path, "rb") as file:
        size = 0
        while block := file.read(1 << 22):
            check_size(size := size + len(block), path)


@contextmanager
def opened(path: Path, encoding: str | None) -> Iterator[Any]:
    """The file as text, or with no encoding as bytes. Its size is checked before it is held."""
    if not path.is_file():
        raise TinaError(f"There is no file {path}. Check the path.")
    opener = OPENERS.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as file:
            status = path.stat()
            check_size(status.st_size, path)
            if opener is not open:
                _check_unpacked_size(path, status.st_mtime_ns, MAX_FILE_BYTES)
            yield io.TextIOWrapper(file, encoding, newline="") if encoding else file
    except UnicodeError as error:
        raise TinaError(
            f"{path} is not {'UTF-8' if encoding == DEFAULT_ENCODING else encoding} text. "
            f"Save it as UTF-8, or name its encoding, as in {option('encoding', 'cp1252')} or "
            f"{option('encoding', 'utf-16')} (with no BOM, utf-16-le)."
        ) from error
    except LookupError as error:
        raise TinaError(f"Unknown {option('encoding', encoding)}. Try cp1252 or utf-16.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise TinaError(f"{path} could not be read: {error}. Check or copy it again.") from error
