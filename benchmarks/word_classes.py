"""Write formulas/wordnet.txt, which is what the event tagger knows of words that it never saw."""

import argparse
import math
import textwrap
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).parents[1] / "formulas/wordnet.txt"
HEADING = """\
Classes of English words, which benchmarks/word_classes.py draws from WordNet.

An entry is a part of speech, the topic of a word's main senses, how many thirds of a noun's uses
name an event, and the logarithm of the word's frequency. Then come a colon and the words.
An "irregular" entry has a part of speech, and each form with its lemma.
"""
_PARTS_OF_SPEECH = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_EVENT_TOPICS = {"act", "event", "process", "phenomenon"}
_UNSEEN_SENSE = 0.5  # the count of a word's first sense, if WordNet's corpus never has it


class Sense(NamedTuple):
    topic: str
    count: float


def lines(archive: zipfile.ZipFile, name: str) -> list[list[str]]:
    return [line.split() for line in archive.read(f"wordnet/{name}").decode().splitlines()]


def senses(archive: zipfile.ZipFile) -> dict[tuple[str, str], list[Sense]]:
    """By part of speech and lemma. Names and phrases are left out."""
    topics = {number: name.partition(".")[2] for number, name, _ in lines(archive, "lexnames")}
    common_nouns = {
        (fields[0], word)
        for fields in lines(archive, "data.noun")
        if len(fields[0]) == len("00001740") and fields[0].isdigit()
        for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]
    }
    found = defaultdict(list)
    for key, synset, rank, count in lines(archive, "index.sense"):
        lemma, _, description = key.partition("%")
        kind, topic, *_ = description.split(":")
        part = _PARTS_OF_SPEECH[kind]
        if lemma.isalpha() and (part != "noun" or (synset, lemma) in common_nouns):
            found[part, lemma].append(Sense(topics[topic], int(count) + _UNSEEN_SENSE / int(rank)))
    return found


def description(part: str, own: list[Sense]) -> str:
    by_topic: Counter[str] = Counter()
    for sense in own:
        by_topic[sense.topic] += sense.count
    total = sum(by_topic.values())
    topic = max(sorted(by_topic), key=by_topic.get) if part in ("noun", "verb") else "-"
    as_event = sum(by_topic[name] for name in _EVENT_TOPICS) if part == "noun" else 0
    thirds = min(math.ceil(3 * as_event / total), 3)
    return f"{part} {topic} {thirds} {round(math.log2(total / _UNSEEN_SENSE))}"


def entries(archive: zipfile.ZipFile) -> Iterator[str]:
    known = senses(archive)
    by_description = defaultdict(list)
    for (part, lemma), own in sorted(known.items()):
        by_description[description(part, own)].append(lemma)
    for part in ("noun", "verb", "adj"):
        for form, lemma, *_ in lines(archive, f"{part}.exc"):
            if (part, lemma) in known and form.isalpha() and form != lemma:
                by_description[f"irregular {part}"] += [form, lemma]
    for head, words in sorted(by_description.items()):
        yield textwrap.fill(f"{head}: {' '.join(words)}", 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="NLTK's corpora/wordnet.zip")
    with zipfile.ZipFile(parser.parse_args().wordnet) as archive:
        notice = archive.read("wordnet/LICENSE").decode()
        comment = "\n".join(f"# {line}".rstrip() for line in f"{HEADING}\n{notice}".splitlines())
        FILE.write_text("\n\n".join([comment, *entries(archive)]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
