"""Markov logic: weighted first-order formulas, their most probable world, and their weights."""

import lazy_loader

# The public names stand in __init__.pyi. Each is imported when it is first used, so that the
# command can take over Ctrl-C before the slow imports begin.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
