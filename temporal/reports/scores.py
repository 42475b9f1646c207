"""How predicted links compare with gold ones, as tables and as JSON."""

import json

from temporal.links.evaluation import Evaluation
from temporal.reports.terminal import table

SCORE_VERSION = 1


def score_text(score: Evaluation) -> str:
    parts = {**score.by_kind, "all": score}
    kinds = [(kind, part.accuracy, part.correct, len(part.answers)) for kind, part in parts.items()]
    labels = [
        (label, *quality, sum(score.confusion[label].values()))
        for label, quality in score.by_label.items()
    ]
    confusion = [(gold, *row.values()) for gold, row in score.confusion.items()]
    notes = f"contradictory documents: {score.contradictory} of {score.documents}\n"
    if score.unanswered:
        notes += f"gold links with no answer, which are not counted: {score.unanswered}\n"
    if score.coarsened:
        notes += f"gold labels that were read as coarser ones: {score.coarsened}\n"
    return "\n".join(
        [
            table([("pairs", "accuracy", "correct", "answers"), *kinds]),
            table([("label", "precision", "recall", "F1", "gold"), *labels]),
            table([("gold \\ predicted", *score.confusion), *confusion]),
            notes,
        ]
    )


def score_json(score: Evaluation) -> str:
    fields = {
        "version": SCORE_VERSION,
        **_summary(score),
        "unanswered": score.unanswered,
        "kinds": {kind: _summary(part) for kind, part in score.by_kind.items()},
        "labels": {label: quality._asdict() for label, quality in score.by_label.items()},
        "confusion": score.confusion,
        "documents": score.documents,
        "contradictory_documents": score.contradictory,
    }
    return json.dumps(fields) + "\n"


def _summary(score: Evaluation) -> dict[str, float]:
    return {"accuracy": score.accuracy, "correct": score.correct, "answers": len(score.answers)}
