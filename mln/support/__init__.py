"""What any program needs: files, messages, time limits and arrays. Nothing here knows of logic."""

import lazy_loader

# The names in __init__.pyi are for commands that are built on the engine, as `tlink` is.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
