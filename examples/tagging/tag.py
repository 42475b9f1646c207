"""Tag "the old man the boats", where every word's likeliest tag leaves the sentence no verb."""

from pathlib import Path

import numpy as np

import mln

words = ["the", "old", "man", "the", "boats"]
# A row for each word, and a column for each tag: Determiner, Adjective, Noun, Verb.
probabilities = np.array(
    [
        [0.97, 0.01, 0.01, 0.01],
        [0.01, 0.70, 0.28, 0.01],
        [0.01, 0.01, 0.80, 0.18],
        [0.97, 0.01, 0.01, 0.01],
        [0.01, 0.01, 0.90, 0.08],
    ]
)

program = mln.load(Path(__file__).with_name("tagging.mln"))
tokens = np.arange(len(words))
evidence = mln.Evidence(program)
evidence.add("Next", np.column_stack([tokens[:-1], tokens[1:]]))
evidence.add("Score", values=np.log(probabilities))

tags = mln.infer(program, evidence, "Tag").array("Tag")
names = program.domains["tag"]
print(*(f"{word}/{names[tag]}" for word, tag in zip(words, tags, strict=True)))
