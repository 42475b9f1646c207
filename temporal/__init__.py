"""Put a text's events in order."""

from mln import Error
from temporal.batch import annotate_all
from temporal.consistency import is_contradictory
from temporal.document import Document, Event, Link, Timex
from temporal.evidence import Scores, label_by_scores, load_formulas
from temporal.explaining import LinkExplanation, explain
from temporal.formats.corpus import Corpus, read
from temporal.formats.pairs import read_matres, read_timebank_dense
from temporal.model import Model
from temporal.reports import to_csv, to_html, to_json, to_table, to_timeml
from temporal.reports.data import from_data, to_data
from temporal.scoring import Score, score
from temporal.storage import load_model, save_model
from temporal.text.pipeline import annotate, find_mentions
from temporal.timeline import Bounds, Timeline
from temporal.training import calibrate, train, train_with_encoder

__all__ = [
    "Bounds",
    "Corpus",
    "Document",
    "Error",
    "Event",
    "Link",
    "LinkExplanation",
    "Model",
    "Score",
    "Scores",
    "Timeline",
    "Timex",
    "annotate",
    "annotate_all",
    "calibrate",
    "explain",
    "find_mentions",
    "from_data",
    "is_contradictory",
    "label_by_scores",
    "load_formulas",
    "load_model",
    "read",
    "read_matres",
    "read_timebank_dense",
    "save_model",
    "score",
    "to_csv",
    "to_data",
    "to_html",
    "to_json",
    "to_table",
    "to_timeml",
    "train",
    "train_with_encoder",
]
