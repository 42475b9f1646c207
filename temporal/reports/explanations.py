"""Why a link has its label, in paragraphs for the terminal."""

import math
from collections.abc import Iterable, Sequence

import mln
from temporal.algebra import relations
from temporal.links.explaining import LinkExplanation
from temporal.links.opinions import Opinion
from temporal.reports.terminal import printable
from temporal.support.resources import shipped_table

_MAX_REASONS = 8
_MAX_LABELS = 3  # of those that a source scores


def explanation_text(found: LinkExplanation) -> str:
    reasons = _summed_up(found)
    paragraphs = [
        [_answer(found), _in_words(found), _alternative(found)],
        _overruled(found),
        *(_opinion(found, opinion) for opinion in found.opinions),
        _implied(found),
        _reasons("For it", [reason for reason in reasons if reason.supports]),
        _reasons("Against it", [reason for reason in reasons if not reason.supports]),
        _notes(found, reasons),
    ]
    texts = ["\n".join(map(printable, lines)) for lines in paragraphs if lines]
    return "\n\n".join(texts) + "\n"


def _answer(found: LinkExplanation) -> str:
    source = found.document.describe(found.link.source)
    target = found.document.describe(found.link.target)
    return f"{source} {found.link.relation} {target}"


def _in_words(found: LinkExplanation) -> str:
    source = found.document.quoted(found.link.source)
    target = found.document.quoted(found.link.target)
    if found.link.relation == relations.VAGUE:
        return f"That is, the order of {source} and {target} is left open."
    relation = shipped_table("reasons")["relations"][found.link.relation]
    return f"That is, {source} {relation} {target}."


def _alternative(found: LinkExplanation) -> str:
    if found.given:
        return "This label was given, so it was kept. With --relabel the model decides it."
    if not found.has_formulas:
        return (
            "The model has no formulas for such a link. "
            "It gets what the given links and the dates imply, or else VAGUE."
        )
    if not found.runner_up:
        return "The given links and the dates leave no other answer."
    return (
        f"The runner-up is {found.runner_up}. "
        f"With that, the document's labels would cost {found.extra_cost:.3g} more."
    )


def _overruled(found: LinkExplanation) -> list[str]:
    if not found.preferred:
        return []
    if found.ruled_out_by:
        cause = "these rule that out"
    else:
        cause = "the formulas over several links outweigh that"
    return _listed(f"On its own it would be {found.preferred}, but {cause}.", found.ruled_out_by)


def _implied(found: LinkExplanation) -> list[str]:
    return _listed("It also follows from:", found.implied_by) if found.implied_by else []


def _opinion(found: LinkExplanation, opinion: Opinion) -> list[str]:
    source = shipped_table("reasons")["sources"][opinion.source]
    lines = [f"{source['gives']} {_enumerated(_scores(found, opinion))}."]
    if opinion.words:
        first_choice = next(iter(opinion.scores))
        words = _enumerated([repr(word) for word in opinion.words])
        lines.append(f"For {first_choice}, it leans most on {words}.")
    if found.runner_up and opinion.reasons:
        lines.append(_part_played(found, opinion))
    return lines


def _scores(found: LinkExplanation, opinion: Opinion) -> list[str]:
    """The highest, and those of the label and the runner-up. Log-probabilities are in percent."""
    highest = list(opinion.scores)[:_MAX_LABELS]
    wanted = {*highest, found.link.relation, found.runner_up}
    shown = {label: score for label, score in opinion.scores.items() if label in wanted}
    if opinion.source == "caller":
        return [f"{label} {score:.3g}" for label, score in shown.items()]
    return [f"{label} {min(math.exp(score), 1):.0%}" for label, score in shown.items()]


def _part_played(found: LinkExplanation, opinion: Opinion) -> str:
    label = found.link.relation
    support = _support(opinion.reasons)
    others = [one for one in found.reasons if one.supports and one not in opinion.reasons]
    if support < 0:
        return f"Those scores favour {found.runner_up} over {label}, but are overruled."
    if found.preferred:  # then the main reason is what kept it from that label
        return f"Those scores favour {label} over {found.runner_up}."
    if support <= _support(others):
        return f"Those scores favour {label} over {found.runner_up}. Other reasons do so even more."
    return f"Those scores are the {'main' if others else 'only'} reason for {label}."


def _summed_up(found: LinkExplanation) -> list[mln.Reason]:
    """The reasons, strongest first, with one for each source of scores."""
    reasons = list(found.reasons)
    for opinion in found.opinions:
        if opinion.reasons:
            reasons = [reason for reason in reasons if reason not in opinion.reasons]
            name = shipped_table("reasons")["sources"][opinion.source]["scores"]
            support = _support(opinion.reasons)
            text = f"{name}, {opinion.fact}(a, b, r)"
            reasons.append(mln.Reason(text, abs(support), support >= 0, opinion.reasons[0].at))
    return sorted(reasons, key=lambda reason: -abs(reason.weight))


def _support(reasons: Iterable[mln.Reason]) -> float:
    """How much they favour the label over the runner-up."""
    return sum(abs(one.weight) if one.supports else -abs(one.weight) for one in reasons)


def _reasons(heading: str, reasons: Sequence[mln.Reason]) -> list[str]:
    if not reasons:
        return []
    total = sum(abs(reason.weight) for reason in reasons)
    count = "one reason" if len(reasons) == 1 else f"{len(reasons)} reasons"
    return _listed(f"{heading}: {total:.3f}, from {count}", reasons[:_MAX_REASONS])


def _notes(found: LinkExplanation, reasons: Sequence[mln.Reason]) -> list[str]:
    """How to read the formulas."""
    meanings = shipped_table("reasons")["facts"]
    formulas = " ".join(reason.formula for reason in reasons)
    notes = [meaning for fact, meaning in meanings.items() if f"{fact}(" in formulas]
    if any(reason.weight < 0 for reason in reasons):
        notes.append("A negative weight counts against the label that its formula gives.")
    has_formula = len(reasons) > sum(bool(opinion.reasons) for opinion in found.opinions)
    if found.is_reversed and has_formula:
        source, target = found.link.source, found.link.target
        notes.append(f"The formulas name {target} before {source}, so their labels are reversed.")
    return notes


def _enumerated(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _listed(heading: str, items: Sequence[object]) -> list[str]:
    return [heading, *(f"  {item}" for item in items)]
