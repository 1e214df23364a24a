"""The `fieldtrial` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command deals with Ctrl-C itself. Python's handler would wait for it to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["fieldtrial", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
