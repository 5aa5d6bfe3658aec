"""An output folder has one owner, appears whole or not at all, and loses no file unasked.

Work in progress lies in a folder of its own, `NAME.partial`, which holds the lock.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tina_nli.errors import TinaError
from tina_nli.names import exists
from tina_nli.options import option
from tina_nli.outputs.records import LOGS, RECORD, files_in, read_record

STATE = "state.safetensors"
_LOCK, _MARKER, _STAGE, _READY = "tina.lock", "written-by-tina", "result", "ready"
_WORK_INSIDE = ".partial"
# An empty volume has the first, and a folder that Finder has shown has the second.
_NOT_CONTENT = (_WORK_INSIDE, "lost+found", ".DS_Store")


class Output:
    """`reads` are the names of the job's inputs, none of which may be replaced."""

    def __init__(
        self, out: str | Path, overwrite: bool = False, reads: Iterable[object] = ()
    ) -> None:
        self.shown, self.overwrite = str(out), overwrite
        self.path = Path(out).expanduser().resolve()
        self.work = _work_folder(self.path)
        self._reads = [name for name in reads if isinstance(name, str | Path) and exists(name)]

    @contextmanager
    def claimed(self) -> Iterator["Output"]:
        """Own the folder for the block. Whatever would stop the write at its end stops it now."""
        self._check_reads()
        self._check_work()
        self.work.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.work / _LOCK)
        try:
            lock.acquire(timeout=0)
        except Timeout as error:
            raise TinaError(
                f"Another run is writing {self.shown}. "
                f"Wait for it, or choose another {option('out')}."
            ) from error
        try:
            (self.work / _MARKER).touch()
            if (self.work / _READY).is_dir():
                self._install()
            self._check_free()
            yield self
        finally:
            self._release(lock)

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """Yield an empty folder, whose files become the output's if the block succeeds."""
        stage = self.work / _STAGE
        shutil.rmtree(stage, ignore_errors=True)
        stage.mkdir()
        try:
            yield stage
            self._check_free()
            # From here on the result is safe: if the move is cut short, the next claim ends it.
            stage.rename(self.work / _READY)
            self._install()
        finally:
            shutil.rmtree(stage, ignore_errors=True)

    def discard_work(self) -> None:
        for state in self.work.glob(f"{STATE}*"):
            state.unlink()
        shutil.rmtree(self.work / LOGS, ignore_errors=True)

    def _check_reads(self) -> None:
        for name in self._reads:
            path = Path(name).resolve()
            if path.is_relative_to(self.path) or path.is_relative_to(self.work):
                raise TinaError(
                    f"{name} is an input, and writing {self.shown} would replace it. "
                    f"Choose another {option('out')}."
                )

    def _check_work(self) -> None:
        if not self.work.exists():
            return
        names = {path.name for path in self.work.iterdir()} if self.work.is_dir() else {""}
        # Format 1 left no marker, so its stopped runs are known by their state.
        if not (names <= {_LOCK} or names & {_MARKER, STATE}):
            raise TinaError(
                f"{self.work} is needed for unfinished work, but holds files that tina did not "
                f"write. Move it away, or choose another {option('out')}."
            )

    def _check_free(self) -> None:
        out, another = self.path, f"another {option('out')}"
        if not out.exists() or (out.is_dir() and not self._contents()):
            return
        if not (out / RECORD).is_file():
            raise TinaError(f"{self.shown} exists and was not written by tina. Choose {another}.")
        strays = sorted(set(self._contents()) - self._own_files())
        if not self.overwrite:
            raise TinaError(
                f"{self.shown} exists already. Choose {another}, "
                f"or pass {option('overwrite', True)}."
            )
        if strays:
            raise TinaError(
                f"{self.shown} holds files that tina did not write ({', '.join(strays[:3])}). "
                f"Move them away, or choose {another}."
            )

    def _contents(self) -> list[str]:
        if not (self.path / RECORD).is_file():  # It may be a home folder, too large to walk.
            entries = (path for path in self.path.iterdir() if path.name not in _NOT_CONTENT)
            return [path.name for path in entries]
        return [n for n in files_in(self.path) if set(n.split("/")).isdisjoint(_NOT_CONTENT)]

    def _own_files(self) -> set[str]:
        record = read_record(self.path)
        return {*record.files, *record.logs, RECORD}

    def _install(self) -> None:
        """Move the result in. A folder that exists stays, as it may be mounted or in use."""
        ready, out = self.work / _READY, self.path
        if not out.exists():
            ready.rename(out)
            return
        if (ready / RECORD).is_file():
            if (out / RECORD).is_file():
                for name in _record_last(self._own_files().intersection(self._contents())):
                    (out / name).unlink()
                    for folder in Path(name).parents[:-1]:
                        with suppress(OSError):
                            (out / folder).rmdir()
            for name in _record_last(files_in(ready)):
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(ready / name, out / name)
        shutil.rmtree(ready)

    def _release(self, lock: FileLock) -> None:
        if is_done := {path.name for path in self.work.iterdir()} <= {_LOCK, _MARKER}:
            (self.work / _MARKER).unlink(missing_ok=True)
        # The file goes while it is still held, except on Windows, which allows that only after.
        with suppress(OSError):
            (self.work / _LOCK).unlink()
        lock.release()
        if is_done:
            with suppress(OSError):
                self.work.rmdir()


@contextmanager
def written(
    out: str | Path, overwrite: bool = False, reads: Iterable[object] = ()
) -> Iterator[tuple[Path, Path]]:
    """Claim `out` and stage it. Yields the folder to write in, and where its files will be."""
    with Output(out, overwrite, reads).claimed() as output, output.staged() as stage:
        yield stage, output.path


def _work_folder(out: Path) -> Path:
    """Beside `out`, unless that is on another volume or cannot be written."""
    beside = out.parent / f"{out.name}.partial"
    is_apart = out.is_dir() and (out.is_mount() or not os.access(out.parent, os.W_OK))
    return out / _WORK_INSIDE if is_apart and not beside.exists() else beside


def _record_last(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: name == RECORD)
