"""Becomes the cltrace command, which is installed beside this file."""

import os
import signal
import sys

from ._devices import offer_packaged_driver


def main() -> None:
    offer_packaged_driver()
    # Python ignores these, and the command would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "bin", "cltrace"), ["cltrace", *sys.argv[1:]])


if __name__ == "__main__":
    main()
