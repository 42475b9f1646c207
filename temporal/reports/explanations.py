"""Why a link has its label, in paragraphs for the terminal."""

from collections.abc import Sequence

import mln
from temporal.links.explaining import LinkExplanation
from temporal.reports.terminal import printable

_MAX_REASONS = 8


def explanation_text(found: LinkExplanation) -> str:
    paragraphs = [
        [_answer(found), _alternative(found)],
        _reasons("For it", [reason for reason in found.reasons if reason.supports]),
        _reasons("Against it", [reason for reason in found.reasons if not reason.supports]),
        _overruled(found),
        _implied(found),
    ]
    texts = ["\n".join(map(printable, lines)) for lines in paragraphs if lines]
    return "\n\n".join(texts) + "\n"


def _answer(found: LinkExplanation) -> str:
    source = found.document.describe(found.link.source)
    target = found.document.describe(found.link.target)
    return f"{source} {found.link.relation} {target}"


def _alternative(found: LinkExplanation) -> str:
    if found.given:
        return "This label was given, so it was kept. With --relabel the model decides it."
    if not found.runner_up:
        return "The given links and the dates leave no other answer."
    return f"The runner-up is {found.runner_up}; with it, all costs {found.extra_cost:.3g} more."


def _reasons(heading: str, reasons: Sequence[mln.Reason]) -> list[str]:
    if not reasons:
        return []
    total = sum(abs(reason.weight) for reason in reasons)
    heading += f": {total:.3f}, from {len(reasons)} ground formulas"
    return _listed(heading, reasons[:_MAX_REASONS])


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


def _listed(heading: str, items: Sequence[object]) -> list[str]:
    return [heading, *(f"  {item}" for item in items)]
