"""`python -m colorcore`."""

import sys

from colorcore.cli import main

if __name__ == "__main__":
    sys.exit(main())
