"""How the tables and pages that we write begin, in every release."""

import re
from pathlib import Path

_COUNTS = r"\d+ (?:dated events?, \d+ undated|events, \d+ times)"  # the latter up to 0.3.0
TABLE_HEADING = re.compile(rf"(?P<name>.*): {_COUNTS}")
MERGED_HEADING = re.compile(rf"\d+ documents?, {_COUNTS}")
_PAGE_POLICY = "\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-"
_START = 2000  # characters


def is_table_or_page(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(_START)
    except OSError:
        return False  # reading it as an input will say why
    first_line = start.partition("\n")[0]
    is_table = TABLE_HEADING.fullmatch(first_line) or MERGED_HEADING.fullmatch(first_line)
    return bool(is_table) or _PAGE_POLICY in start
