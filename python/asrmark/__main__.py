"""The `asrmark` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would only set a flag, which nothing reads while the program runs.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["asrmark", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
