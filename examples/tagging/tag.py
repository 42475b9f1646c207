"""Tag "the old man the boats", where every word's likeliest tag leaves the sentence no verb."""

import itertools
import math
from pathlib import Path

import mln

PROBABILITIES = {
    "the": {"Determiner": 0.97},
    "old": {"Adjective": 0.7, "Noun": 0.28},
    "man": {"Noun": 0.8, "Verb": 0.18},
    "boats": {"Noun": 0.9, "Verb": 0.08},
}
words = ["the", "old", "man", "the", "boats"]

program = mln.load(Path(__file__).with_name("tagging.mln"))
evidence = mln.Evidence(program)
evidence.add("Next", itertools.pairwise(range(len(words))))
rows = list(itertools.product(range(len(words)), program.domains["tag"]))
scores = [math.log(PROBABILITIES[words[i]].get(tag, 0.01)) for i, tag in rows]
evidence.add("Score", rows, values=scores)

tags = mln.infer(program, evidence, "Tag").labels("Tag")
print(*(f"{word}/{tags[str(i),]}" for i, word in enumerate(words)))
