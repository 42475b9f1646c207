"""Python's collector of cycles, set for a process that is ours alone."""

import atexit
import gc

_OBJECTS_BETWEEN_RUNS = 200_000  # Python's own setting is 700, or 2,000


def collect_seldom() -> None:
    """Modules and models are a million objects that never die, and each full run visits them."""
    gc.set_threshold(_OBJECTS_BETWEEN_RUNS)
    atexit.register(gc.freeze)  # nor need they be visited as the process ends
