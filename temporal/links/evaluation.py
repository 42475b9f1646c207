"""The measures of predicted links against gold ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from temporal.algebra import relations

NO_GOLD = "NONE"  # an answer for a link that the gold leaves unlabelled counts as wrong


class Prediction(NamedTuple):
    """One link's predicted label, beside the gold's."""

    document: str
    kind: str  # the TempEval-2 task if the link has one; else E-E, E-T, E-D or T-T
    gold: str
    predicted: str


class Quality(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, correct: int, predicted: int, gold: int) -> "Quality":
        return cls(
            precision=_share(correct, predicted),
            recall=_share(correct, gold),
            f1=_share(2 * correct, predicted + gold),
        )


@dataclass(frozen=True)
class Evaluation:
    answers: Sequence[Prediction]
    unanswered: int = 0  # gold links that have no predicted label
    documents: int = 0
    contradictory: int = 0  # predicted documents whose links and dates cannot all hold
    coarsened: int = 0  # gold labels that were read as coarser ones, like the predictions

    @property
    def correct(self) -> int:
        return sum(answer.gold == answer.predicted for answer in self.answers)

    @property
    def accuracy(self) -> float:
        """Correct answers divided by answers."""
        return _share(self.correct, len(self.answers))

    @property
    def by_kind(self) -> dict[str, "Evaluation"]:
        groups = defaultdict(list)
        for answer in self.answers:
            groups[answer.kind].append(answer)
        return {kind: Evaluation(groups[kind]) for kind in sorted(groups)}

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """By gold label, then by predicted label."""
        counts = Counter((answer.gold, answer.predicted) for answer in self.answers)
        seen = {label for pair in counts for label in pair}
        labels = [label for label in (*relations.MEANINGS, NO_GOLD) if label in seen]
        return {
            gold: {predicted: counts[gold, predicted] for predicted in labels} for gold in labels
        }

    @property
    def by_label(self) -> dict[str, Quality]:
        table = self.confusion
        qualities = {}
        for label, row in table.items():
            if label != NO_GOLD:
                predicted = sum(other[label] for other in table.values())
                qualities[label] = Quality.of(row[label], predicted, gold=sum(row.values()))
        return qualities

    @property
    def without_vague(self) -> Quality:
        """With VAGUE taken as no relation, as MATRES is scored."""
        definite = [answer for answer in self.answers if answer.predicted != relations.VAGUE]
        gold = sum(answer.gold != relations.VAGUE for answer in self.answers)
        return Quality.of(Evaluation(definite).correct, len(definite), gold)


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
