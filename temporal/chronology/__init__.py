"""What a reader gets from timelines: a row for each happening, in the order of their dates."""

from temporal.chronology.bounds_in_words import bounds_in_words
from temporal.chronology.rows import Chronology, Row, merge
from temporal.chronology.status import Status
from temporal.chronology.telling import Telling
from temporal.chronology.times_in_words import time_in_words

__all__ = ["Chronology", "Row", "Status", "Telling", "bounds_in_words", "merge", "time_in_words"]
