"""Events in order."""
from temporal.document import Document, Event, Link, Timex
from temporal.formats.corpus import Corpus, read
from temporal.formats.pairs import read_matres, read_timebank_dense
from temporal.scoring import score
from temporal.training import train
