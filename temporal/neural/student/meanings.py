"""Short vectors for common words, from a pretrained encoder's input embeddings."""

import numpy as np

from temporal.neural.pretrained import load_pretrained
from temporal.support.arrays import Floats

_WORDS = 20_000
_WIDTH = 64
_LONGEST_WORD = 16
_SPREAD = 0.3  # the standard deviation of a vector's numbers


def word_meanings(base: str) -> dict[str, Floats]:
    """For the words that the encoder has whole. It numbers the commonest first."""
    tokenizer, model, _ = load_pretrained(base, "")
    numbers: dict[str, int] = {}
    for number in range(tokenizer.vocab_size):
        piece = tokenizer.decode([number])
        word = piece.strip()
        if piece.startswith(" ") and word.isalpha() and len(word) <= _LONGEST_WORD:
            numbers.setdefault(word.lower(), number)
    words = list(numbers)[:_WORDS]
    embeddings = model.get_input_embeddings().weight.detach().numpy()
    vectors = _principal_components(embeddings[[numbers[word] for word in words]])
    return dict(zip(words, vectors, strict=True))


def _principal_components(embeddings: Floats) -> Floats:
    centred = embeddings - embeddings.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)  # the widest come last
    components = centred @ directions[:, -_WIDTH:]
    return components * (_SPREAD / components.std(axis=0))
