"""Decode thousands of small instances from classifiers' scores, beside hand-written decoders.

The scores are generated from a seed. Times are CPU time, from score arrays to label arrays. Each
decoder runs twice, since a first run may also load libraries. With --data, annotating.py runs too.
"""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import annotating
import harness
import joint_typing
import numpy as np
import tagging


class Decoder(NamedTuple):
    name: str
    decode: Callable[[Sequence[Any]], list[np.ndarray]]
    is_slow: bool = False  # then it is timed on a sample


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    random = np.random.default_rng(arguments.seed)
    sentences = [tagging.sentence(random) for _ in range(arguments.sentences)]
    forms = {
        "BIO tagging, hard formulas": None,
        "BIO tagging, with transition scores": tagging.transition_scores(random),
    }
    for title, transitions in forms.items():
        tagger = tagging.Tagger(transitions)
        ours = [
            Decoder("mln.infer_all", tagger.in_a_batch),
            Decoder("mln.infer for each sentence", tagger.one_by_one, is_slow=True),
        ]
        peers = [Decoder("Viterbi in NumPy", tagger.viterbi)]
        compare(report, title, ours, peers, sentences, arguments.sample)

    sentences = [joint_typing.sentence(random) for _ in range(arguments.sentences)]
    ours = [Decoder("mln.infer_all", joint_typing.in_a_batch)]
    peers = [
        Decoder("an ILP in highspy", joint_typing.in_highspy, is_slow=True),
        Decoder("an ILP in PuLP, with HiGHS", joint_typing.in_pulp, is_slow=True),
    ]
    compare(report, "Typing entities and relations", ours, peers, sentences, arguments.sample)

    if arguments.data:
        annotating.run(arguments, report)


def compare(
    report: harness.Report,
    title: str,
    ours: Sequence[Decoder],
    peers: Sequence[Decoder],
    sentences: Sequence[Any],
    sample: int,
) -> None:
    """A table of each decoder's time beside the best peer's, and whether their labels agree."""
    labels = {}
    first_run = {}
    milliseconds = {}
    for name, decode, is_slow in [*ours, *peers]:
        own = sentences[:sample] if is_slow else sentences
        seconds, _ = harness.cpu_timed(decode, own)
        first_run[name] = 1000 * seconds / len(own)
        seconds, labels[name] = harness.cpu_timed(decode, own)
        milliseconds[name] = 1000 * seconds / len(own)
    best_peer = min((peer.name for peer in peers), key=milliseconds.__getitem__)
    rows = [
        (
            name,
            len(labels[name]),
            first_run[name],
            milliseconds[name],
            milliseconds[name] / milliseconds[best_peer],
            all(map(np.array_equal, labels[name], labels[best_peer])),
        )
        for name in labels
    ]
    header = (
        "",
        "sentences",
        "ms each, first run",
        "ms each",
        "times the best peer",
        "same labels",
    )
    report.table(title, header, rows)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=5000, metavar="N")
    parser.add_argument(
        "--sample", type=int, default=1000, metavar="N", help="sentences for the slow decoders"
    )
    parser.add_argument("--seed", type=int, default=0)


if __name__ == "__main__":
    harness.main(run, __doc__, options, needs_data=False)
