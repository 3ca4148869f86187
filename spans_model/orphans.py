"""Keep a child process from outliving its parent."""

import ctypes
import signal
import sys

_PR_SET_PDEATHSIG = 1
# Found now, because loading a library between fork and exec could deadlock.
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def die_with_parent() -> None:
    """Call it in the child. Linux then stops that even if the parent is killed outright."""
    if _prctl:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
