from . import classifier
from .batch import annotate_all
from .consistency import is_contradictory
from .document import Document, Event, Link, Timex
from .errors import Error
from .evidence import load_formulas
from .explaining import LinkExplanation, explain
from .formats.corpus import Corpus, read
from .formats.pairs import read_matres, read_timebank_dense
from .model import Model
from .reports import to_csv, to_html, to_json, to_table, to_timeml
from .reports.data import from_data, to_data
from .scores import Scores, label_by_scores
from .scoring import Score, score
from .storage import load_model, save_model
from .text.pipeline import annotate, find_mentions
from .timeline import Bounds, Timeline
from .training import calibrate, train, train_with_encoder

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
    "classifier",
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
