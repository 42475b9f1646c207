from . import classifier
from .chronology import Chronology, Row, Telling, merge
from .consistency.order import is_contradictory
from .dating.bounds import Bounds
from .dating.timeline import Timeline
from .document import Document, Event, Link, Scores, Timex
from .formats.corpus import Corpus, read
from .formats.pairs import read_matres, read_timebank_dense
from .links.calibration import calibrate
from .links.encoder_training import train_with_encoder
from .links.evaluation import Evaluation
from .links.explaining import LinkExplanation, explain
from .links.formulas import load_formulas
from .links.model import Model
from .links.scores import label_by_scores
from .links.scoring import score
from .links.storage import load_model, save_model
from .links.training import train
from .pipeline.annotate import annotate, annotate_many, find_mentions
from .pipeline.collections import annotate_all
from .pipeline.reading import read_file
from .reports.data import from_data, to_data, to_json
from .reports.markup import to_timeml
from .reports.page import to_html
from .reports.spreadsheet import to_csv
from .reports.table import to_table
from .support.errors import Error

__all__ = [
    "Bounds",
    "Chronology",
    "Corpus",
    "Document",
    "Error",
    "Evaluation",
    "Event",
    "Link",
    "LinkExplanation",
    "Model",
    "Row",
    "Scores",
    "Telling",
    "Timeline",
    "Timex",
    "annotate",
    "annotate_all",
    "annotate_many",
    "calibrate",
    "classifier",
    "explain",
    "find_mentions",
    "from_data",
    "is_contradictory",
    "label_by_scores",
    "load_formulas",
    "load_model",
    "merge",
    "read",
    "read_file",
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
