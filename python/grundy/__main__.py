"""The `grundy` command."""

import signal
import sys

from grundy import _core


def main() -> int:
    # Python's own handler would wait for the command to end. One that was inherited as ignored stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.main(["grundy", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
