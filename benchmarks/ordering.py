"""How often `Timeline.events` has two events the right way round, beside the order of telling.

The order model has not learned from dated-events.jsonl or from CaTeRS's development stories. The
dating model may have learned from the former, so dating.py has its cross-validated figure.
"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import dated
import harness
import ordered
import spans

import temporal
from temporal import Document, Timeline

_ORDERING = ("BEFORE", "STARTS_BEFORE")


class Shares(NamedTuple):
    pairs: int  # that the gold orders
    found: float  # the share of those whose events we both find. The others are not scored.
    telling: float
    ours: float


def shares(
    golds: Sequence[Document], timelines: Iterable[Timeline], labels: Sequence[str] = _ORDERING
) -> Shares:
    """Of the gold links with these labels, whose source comes first."""
    pairs = found = told = right = 0
    for gold, timeline in zip(golds, timelines, strict=True):
        gold_id = spans.gold_ids(gold, timeline.document)
        place = {gold_id.get(event.id): number for number, event in enumerate(timeline.events)}
        for link in gold.links:
            pairs += link.relation in labels
            if link.relation in labels and link.source in place and link.target in place:
                found += 1
                told += gold.mentions[link.source].start < gold.mentions[link.target].start
                right += place[link.source] < place[link.target]
    return Shares(pairs, found / pairs, told / found, right / found)


def annotated(golds: Sequence[Document], model: str | None) -> Iterable[Timeline]:
    texts = [gold.text for gold in golds]
    return temporal.annotate_many(texts, [gold.date for gold in golds], model=model)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    stories = ordered.caters(arguments.data, "dev")
    of_stories = shares(stories, annotated(stories, arguments.model), ["BEFORE"])
    rows = [("CaTeRS's development stories, BEFORE pairs", *of_stories)]
    if arguments.excerpts:
        excerpts = [ordered.ranked(case) for case in dated.excerpts(arguments.excerpts)]
        of_excerpts = shares(excerpts, annotated(excerpts, arguments.model))
        rows.append((arguments.excerpts.name, *of_excerpts))
    header = ("", "pairs", "found", "the order of telling", "ours")
    report.table("Pairs that are the right way round", header, rows)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a pair model, to vote on the links")
    parser.add_argument("--excerpts", type=Path, metavar="FILE", help="dated-events.jsonl")


if __name__ == "__main__":
    harness.main(run, __doc__, options)
