"""Uploading a dataset or checkpoint folder, in one commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import httpx, validate_repo_id

from tina_nli.errors import TinaError
from tina_nli.hub.cards import CARD, with_repo_id
from tina_nli.outputs import RECORD, read_record

_ADVICE = {
    401: "The Hub did not accept your token. Run: hf auth login",
    403: "Your token may not write there. Use a write token, and a namespace that you belong to.",
    404: "The Hub knows no such namespace or repository. Check the name.",
    429: "The Hub is limiting your requests. Wait a few minutes, then run tina publish again.",
}
_RETRY = "The folder is unchanged. Run tina publish again to retry."


def check_repo_id(repo: str) -> None:
    try:
        validate_repo_id(repo)
    except HFValidationError as error:
        raise TinaError(f"{error} Write it as OWNER/NAME.") from error


def publish(folder: Path, repo: str, public: bool = False, overwrite: bool = False) -> str:
    """Upload the files that the folder's record lists, and return the repository's address."""
    record = read_record(folder)
    check_repo_id(repo)
    if record["kind"] not in ("dataset", "model", "baseline"):
        raise TinaError(f"{folder} holds a report. Pass a dataset or a checkpoint.")
    if missing := [name for name in record["files"] if not _is_own_file(folder, name)]:
        raise TinaError(f"{folder} lacks {missing[0]}. Build or train it again.")
    kind, api = "dataset" if record["kind"] == "dataset" else "model", HfApi()
    with _explained(repo):
        address = api.create_repo(repo, repo_type=kind, private=not public, exist_ok=True)
        repo = address.repo_id
        info: Any = api.repo_info(repo, repo_type=kind)
        present = {file.rfilename for file in info.siblings or ()} - {".gitattributes"}
        if not public and not info.private:
            raise TinaError(f"{repo} exists and is public. Pass --public, or choose another name.")
        if present and not overwrite and not _holds(api, repo, folder, kind, present):
            raise TinaError(
                f"{repo} holds files already. Pass --overwrite, or choose another name."
            )
        card = with_repo_id((folder / CARD).read_text("utf-8"), record["name"], repo)
        operations: list[Any] = [
            CommitOperationAdd(name, card.encode() if name == CARD else folder / name)
            for name in (*record["files"], RECORD)
        ]
        # Weights or rows left from an earlier upload could be loaded in place of the new ones.
        stale = present.difference(record["files"])
        operations += [
            CommitOperationDelete(name)
            for name in sorted(stale)
            if name.endswith((".parquet", ".safetensors", ".safetensors.index.json"))
        ]
        api.create_commit(repo, operations, commit_message="Upload with tina-nli", repo_type=kind)
        if public and info.private:
            api.update_repo_settings(repo, private=False, repo_type=kind)
    return str(address)


def _is_own_file(folder: Path, name: str) -> bool:
    path = Path(name)
    return (folder / path).is_file() and not path.is_absolute() and ".." not in path.parts


def _holds(api: HfApi, repo: str, folder: Path, kind: str, present: set[str]) -> bool:
    """Whether the repository holds this very build or run, so that nothing would be lost."""
    if RECORD not in present:
        return False
    remote = Path(str(api.hf_hub_download(repo, RECORD, repo_type=kind)))
    if remote.read_bytes() != (folder / RECORD).read_bytes():
        return False
    card = Path(str(api.hf_hub_download(repo, CARD, repo_type=kind))).read_text("utf-8")
    return card == with_repo_id(
        (folder / CARD).read_text("utf-8"), read_record(folder)["name"], repo
    )


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, httpx.HTTPError) as error:
        # The client wraps a failed file upload in a RuntimeError.
        cause = error.__cause__ if isinstance(error, RuntimeError) and error.__cause__ else error
        if isinstance(cause, HfHubHTTPError):
            status = cause.response.status_code
            advice = _ADVICE.get(status, _RETRY)
            raise TinaError(f"Publishing {repo} failed with HTTP {status}. {advice}") from error
        raise TinaError(
            f"Publishing {repo} failed ({type(cause).__name__}). Check the connection. {_RETRY}"
        ) from error
