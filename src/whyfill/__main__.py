"""``python -m whyfill``."""

import sys

from whyfill.cli import main

if __name__ == "__main__":
    sys.exit(main())
