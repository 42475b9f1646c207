"""The reasons as JSON, which the page's script shows when an event or a time is chosen.

    {"explanations": {"e3": {"date": [reason], "order": [reason]}}, "formulas": [["1.50 ..."]]}

A reason has `says`, and may have `sure`, `steps`, and `formulas`, which is a place in that list.
A sentence has plain words and links by turns: ["It is after '", ["e2", "struck"], "'."].
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from temporal.reports.page.sources import Source
from temporal.reports.reasons import Name, Reason, Wording

_SUREST = 0.99  # a model's guess is never rounded up to a certainty

_Places = dict[tuple[str, ...], int]  # for a link's formulas, which both of its events show


def script_data(sources: Iterable[Source]) -> str:
    formulas: _Places = {}
    explanations = {}
    for source in sources:
        for key, explanation in source.explanations():
            explanations[key] = {
                part: [_reason(reason, source.keys, formulas) for reason in reasons]
                for part, reasons in explanation._asdict().items()
                if reasons
            }
    data = {"explanations": explanations, "formulas": list(formulas)}
    # Only a "<" can end a script element. Jinja's filter would also escape every apostrophe.
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")


def _reason(reason: Reason, keys: Mapping[str, str], formulas: _Places) -> dict[str, Any]:
    data: dict[str, Any] = {"says": _sentence(reason.sentence, keys)}
    if reason.confidence is not None:
        data["sure"] = f"{min(reason.confidence, _SUREST):.0%} sure"
    if reason.formulas:
        lines = tuple(f"{weight:.2f} {formula}" for weight, formula in reason.formulas)
        data["formulas"] = formulas.setdefault(lines, len(formulas))
    if reason.steps:
        data["steps"] = [_sentence(step, keys) for step in reason.steps]
    return data


def _sentence(wording: Wording, keys: Mapping[str, str]) -> list[str | list[str]]:
    parts: list[str | list[str]] = []
    plain = ""
    for part in wording.parts:
        if isinstance(part, Name) and part.mention in keys:
            parts += [plain, [keys[part.mention], part.words]]
            plain = ""
        else:
            plain += part.words if isinstance(part, Name) else part
    return [*parts, plain]
