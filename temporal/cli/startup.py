"""Keep spaCy from loading its own command line, which is a fifth of the time that it takes to load.

`import spacy` does that only to offer `spacy.info`. So a small module stands in for the one that
has it, until it is called. This is for a process that is ours alone.
"""

import importlib
import sys
from types import ModuleType
from typing import Any

_INFO = "spacy.cli.info"


def put_off_spacys_commands() -> None:
    stand_in = ModuleType(_INFO)

    def info(*arguments: Any, **options: Any) -> Any:
        if sys.modules.get(_INFO) is stand_in:
            del sys.modules[_INFO]
        return importlib.import_module(_INFO).info(*arguments, **options)

    vars(stand_in)["info"] = info
    sys.modules.setdefault(_INFO, stand_in)
