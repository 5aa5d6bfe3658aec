"""Outputs that appear whole or not at all, and never replace anything unasked."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tina_nli.errors import TinaError

RECORD = "tina.json"
FORMAT_VERSION = 1


def check_free(out: Path, overwrite: bool) -> None:
    """Refuse, before any long work, a folder that could not be written at its end."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / RECORD).is_file():
        raise TinaError(f"{out} exists and was not written by tina. Choose another --out.")
    if not overwrite:
        raise TinaError(f"{out} exists already. Choose another --out, or pass --overwrite.")
    listed = {Path(name).parts[0] for name in read_record(out)["files"]}
    if strays := sorted({path.name for path in out.iterdir()} - listed - {RECORD, "logs"}):
        raise TinaError(
            f"{out} holds files that tina did not write ({', '.join(strays[:3])}). "
            "Move them away, or choose another --out."
        )


def work_folder(out: Path) -> Path:
    """Where the unfinished work for `out` is kept."""
    out = out.resolve()
    return out.with_name(f"{out.name}.partial")


@contextmanager
def staged_folder(out: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield an empty folder that becomes `out` if the block succeeds."""
    check_free(out, overwrite)
    work = work_folder(out)
    stage, replaced = work / "result", work / "replaced"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    try:
        yield stage
        check_free(out, overwrite)
        if out.exists():
            shutil.rmtree(replaced, ignore_errors=True)
            out.resolve().rename(replaced)
        stage.rename(out.resolve())
        shutil.rmtree(replaced, ignore_errors=True)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        if not any(work.iterdir()):
            work.rmdir()


@contextmanager
def staged_file(out: Path) -> Iterator[Path]:
    """Yield a path that replaces `out` in one step if the block succeeds."""
    out.parent.mkdir(parents=True, exist_ok=True)
    stage = out.with_name(f"{out.name}.partial")
    try:
        yield stage
        stage.replace(out)
    finally:
        stage.unlink(missing_ok=True)


def write_record(folder: Path, record: dict[str, Any]) -> None:
    """Save how a folder was made, with the list of the files that belong to it."""
    files = sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())
    record = {"format_version": FORMAT_VERSION, **record, "files": files}
    text = json.dumps(record, indent=2, ensure_ascii=False)
    (folder / RECORD).write_text(text + "\n", encoding="utf-8")


def read_record(folder: Path) -> dict[str, Any]:
    if not (folder / RECORD).is_file():
        raise TinaError(f"{folder} has no {RECORD}. Pass a folder that a tina command wrote.")
    record: dict[str, Any] = json.loads((folder / RECORD).read_text(encoding="utf-8"))
    check_format(record["format_version"], folder)
    return record


def check_format(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise TinaError(
            f"{path} has format {version}, but this release reads up to {FORMAT_VERSION}. "
            "Upgrade tina-nli."
        )
