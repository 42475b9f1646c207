"""The word lists of `formulas/chronology.toml`."""

import tomllib

import mln
from temporal.support.resources import FORMULAS

_LISTS = tomllib.loads(mln.support.read_text(FORMULAS / "chronology.toml"))

_CALENDAR = _LISTS["calendar"]
MONTHS: list[str] = _CALENDAR["months"].split()
WEEKDAYS: list[str] = _CALENDAR["weekdays"].split()
PARTS_OF_DAY: dict[str, str] = _CALENDAR["parts_of_day"]
PARTS_OF_YEAR: dict[str, str] = _CALENDAR["parts_of_year"]
REFERENCES: dict[str, str] = _CALENDAR["references"]
UNITS: dict[str, list[str]] = _CALENDAR["units"]
MODS: dict[str, str] = _CALENDAR["mods"]
