"""Fetching corpora from the Hub and from pinned URLs."""

__lazy_modules__ = ["datasets", "datasets.exceptions", "huggingface_hub", "urllib.request"]

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import datasets
from datasets.exceptions import DatasetsError
from huggingface_hub import constants, is_offline_mode

from tina_nli.corpora.origins import Part, PinnedFile
from tina_nli.errors import TinaError
from tina_nli.staging import staged_file

GITHUB_FILES = "https://raw.githubusercontent.com"


def cache_folder(name: str) -> Path:

    return Path(constants.HF_HOME) / "tina" / name


def data_dir() -> Path | None:
    folder = os.environ.get("TINA_DATA_DIR")
    return Path(folder) if folder else None


def is_hub_id(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name))


def hub_dataset(name: str, config: str | None = None, split: str | None = None) -> Any:

    with explained(name), no_unnamed_bars() if Path(name).is_dir() else nullcontext():
        return datasets.load_dataset(name, config, split=split)


@contextmanager
def no_unnamed_bars() -> Iterator[None]:
    """Hide "Generating train split", which `datasets` shows alike for every corpus and config."""

    were_shown = not datasets.are_progress_bars_disabled()
    if were_shown:
        datasets.disable_progress_bars()
    try:
        yield
    finally:
        if were_shown:
            datasets.enable_progress_bars()


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Put a failure to load the dataset `name` as its cause and its fix."""

    try:
        yield
    except FileNotFoundError as error:
        raise TinaError(
            f"{name} is no file or folder here, and no dataset on the Hub. "
            "Check the name, and for a private dataset run: hf auth login"
        ) from error
    except OSError as error:
        raise TinaError(
            f"The dataset {name} could not be fetched: {error}\n"
            "Check the connection, or set TINA_DATA_DIR to a local copy of the corpora."
        ) from error
    except (ValueError, RuntimeError, DatasetsError) as error:
        raise TinaError(
            f"The dataset {name} did not load: {error.__cause__ or error}\n"
            "Check its files, or write NAME:CONFIG to pick a config."
        ) from error


def file_of(part: Part) -> Path:
    """The local copy if TINA_DATA_DIR is set, and else the pinned download."""
    folder = data_dir()
    if folder is None:
        assert isinstance(part.remote, PinnedFile)
        return pinned_file(part.remote)
    if not (path := folder / part.local_path).is_file():
        raise TinaError(
            f"TINA_DATA_DIR is set, but there is no {path}. "
            "Put it there, or unset TINA_DATA_DIR to download it."
        )
    return path


def pinned_file(pinned: PinnedFile) -> Path:
    """The file, downloaded once and checked against its SHA-256."""

    path = (
        cache_folder("downloads") / (pinned.sha256 or pinned.commit)[:16] / Path(pinned.path).name
    )
    if path.is_file():
        return path
    url = f"{GITHUB_FILES}/{pinned.repository}/{pinned.commit}/{pinned.path}"
    advice = "Check the connection, or set TINA_DATA_DIR to a local copy of the corpora."
    if is_offline_mode():
        raise TinaError(f"{url} is not in the cache, and HF_HUB_OFFLINE is set. {advice}")
    try:
        with urlopen(url, timeout=60) as response:
            content = response.read()
    except OSError as error:
        raise TinaError(f"{url} could not be fetched: {error}. {advice}") from error
    if pinned.sha256 and (found := hashlib.sha256(content).hexdigest()) != pinned.sha256:
        raise TinaError(f"{url} has SHA-256 {found}, but {pinned.sha256} was expected. {advice}")
    with staged_file(path) as stage:
        stage.write_bytes(content)
    return path
