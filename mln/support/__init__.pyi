from .errors import escape_controls, nearest
from .files import check_output, names_folder, read_text, replacing, write_text
from .process import collect_seldom, run_process
from .streams import in_batches
from .terminal import run_command

__all__ = [
    "check_output",
    "collect_seldom",
    "escape_controls",
    "in_batches",
    "names_folder",
    "nearest",
    "read_text",
    "replacing",
    "run_command",
    "run_process",
    "write_text",
]
