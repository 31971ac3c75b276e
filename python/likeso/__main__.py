"""The `likeso` command."""

import signal
import sys

from likeso import _native


def main() -> int:
    # Python would note Ctrl-C and act on it only when the command has finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["likeso", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
