"""Opening a user's file, compressed or not, within the stated limits."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


def read_lines(path: Path, encoding: str | None = None, limited: bool = True) -> list[str]:
    """The file's lines, with their line ends. `limited` keeps each to the stated length."""
    lines = []
    with opened(path, encoding or DEFAULT_ENCODING) as file:
        while line := file.readline(MAX_LINE_CHARACTERS + 1 if limited else -1):
            lines.append(line)
            if limited and len(line) > MAX_LINE_CHARACTERS:
                raise TinaError(
                    f"{path}, line {len(lines)}: longer than {MAX_LINE_CHARACTERS:,} "
                    "characters. Save the file with one row per line."
                )
    check_decoded(lines, str(path))
    return lines


def check_decoded(lines: list[str], source: str) -> None:
    """UTF-16 with no BOM passes for UTF-8, with a NUL beside each letter."""
    if any("\0" in line for line in lines[:2]):
        guess = "utf-16-be" if lines[0].startswith("\0") else "utf-16-le"
        raise TinaError(
            f"{source} has NULs between its letters, as UTF-16 does. "
            f"Save it as UTF-8, or pass {option('encoding', guess)}."
        )


@contextmanager
def opened(path: Path, encoding: str | None) -> Iterator[Any]:
    """The file as text, or with no encoding as bytes. Its size is checked before it is held."""
    if not path.is_file():
        raise TinaError(f"There is no file {path}. Check the path.")
    opener = OPENERS.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as file:
            size = 0
            while opener is not open and (block := file.read(1 << 22)):
                check_size(size := size + len(block), path)
            check_size(path.stat().st_size, path)
            file.seek(0)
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
