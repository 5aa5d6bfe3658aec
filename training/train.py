"""`accelerate launch training/train.py …` takes the flags of `tina train`."""

import sys

from tina_nli.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
