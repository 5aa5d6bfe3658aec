"""Build the datasets, harden the checkpoints, refresh their cards, and publish them all.

Finished steps are skipped, so after a failure run it again.
"""

import argparse
import shutil
import sys
from pathlib import Path

from tina_nli.cli import main as tina
from tina_nli.names import comma_list
from tina_nli.outputs import RECORD

# Each checkpoint's base model, and its settings beyond the harden recipe.
CHECKPOINTS = {
    "nli-MiniLM2-L6-H768-tina": ["cross-encoder/nli-MiniLM2-L6-H768"],
    "roberta-large-mnli-tina": ["FacebookAI/roberta-large-mnli", "--freeze-layers", "16"],
}


def release(options: argparse.Namespace, harden_flags: list[str]) -> None:
    def make(name: str, *command: str) -> Path:
        folder: Path = options.out / name
        if not (folder / RECORD).is_file():
            _run(*command, "--out", str(folder))
        _run("publish", str(folder), f"{options.namespace}/{name}", *["--public"] * options.public)
        return folder

    datasets = [str(make(f"{corpus}-aug", "build", corpus)) for corpus in options.corpora]
    options.cards.mkdir(exist_ok=True)
    for name, (model, *flags) in CHECKPOINTS.items():
        command = ("harden", options.model or model, *flags, *harden_flags, "--data", *datasets)
        shutil.copy(make(name, *command) / "README.md", options.cards / f"{name}.md")


def _run(*command: str) -> None:
    if status := tina(command):
        sys.exit(status)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to tina harden.")
    parser.add_argument("namespace", help="your user or organisation on the Hub")
    parser.add_argument("--public", action="store_true")
    parser.add_argument("--out", type=Path, default=Path("runs/release"))
    parser.add_argument("--cards", type=Path, default=Path("model_cards"))
    parser.add_argument("--corpora", type=comma_list, default="snli,mnli,rte")
    parser.add_argument("--model", help="start every checkpoint from this one, for a trial")
    release(*parser.parse_known_args(argv))


if __name__ == "__main__":
    main()
