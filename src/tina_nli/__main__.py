"""`python -m tina_nli`, which is how a launcher starts a command."""

import sys

from tina_nli.cli import main

if __name__ == "__main__":
    sys.exit(main())
