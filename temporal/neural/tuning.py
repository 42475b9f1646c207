"""Fine-tuning the adapters and the heads. A run that is killed goes on from its last epoch.

Corpora often label the same texts. Such a text is encoded once, for the links of all of them.
"""

import hashlib
import logging
import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

import mln
from temporal.algebra import relations
from temporal.document import Document
from temporal.facts import Analysis
from temporal.languages.language import ENGLISH, Language
from temporal.neural import Course, checkpoints
from temporal.neural.encoder import Encoder
from temporal.neural.schedule import share_of_rate
from temporal.neural.tuned import TunedEncoder
from temporal.neural.windows import Pair, Window, batches, windows

log = logging.getLogger("temporal")

WINDOW = 200  # subwords
_RATE = 0.46  # divided by the encoder's width
_LONGEST_GRADIENT = 2.0
_BATCH = 400  # subwords
_SUBWORDS = 450_000  # by default, there are as many epochs as make this many
_FEWEST_EPOCHS = 2
_MOST_EPOCHS = 5
_UNLABELLED = -100
_FORMAT = "2"


def fine_tune(
    base: str,
    courses: Sequence[Course],
    *,
    language: Language = ENGLISH,
    epochs: int | None = None,
    seed: int = 0,
    window: int = WINDOW,
    checkpoint: Path | None = None,
    start: TunedEncoder | None = None,
) -> list[TunedEncoder]:
    """The same adapters for each course, with its own head. `start` is an encoder to go on from.

    Accuracy on the development documents is logged after each epoch; it chooses nothing.
    """
    torch.manual_seed(seed)
    encoder = Encoder.for_tuning(base, [course.labels for course in courses], window, start)
    examples = _labelled_windows([course.training for course in courses], encoder, language)
    held_out = _labelled_windows([course.development for course in courses], encoder, language)
    if not examples:
        raise mln.Error("there is nothing to learn from: no link is labelled")
    epochs = epochs or _default_epochs(examples)
    optimiser = torch.optim.AdamW(encoder.trainable().values(), weight_decay=0.01, fused=True)
    settings = repr((_FORMAT, base, [course.labels for course in courses], epochs, seed, examples))
    run = hashlib.sha256(settings.encode() + (start.adapters if start else b"")).hexdigest()

    for epoch in range(checkpoints.resume(checkpoint, run, encoder, optimiser), epochs):
        _train_epoch(encoder, optimiser, examples, epoch, epochs, seed=seed * 1000 + epoch)
        if checkpoint:
            checkpoints.save(checkpoint, run, epoch + 1, encoder, optimiser)
        log.info("encoder, epoch %d of %d%s", epoch + 1, epochs, _accuracy(encoder, held_out))
    return [encoder.stored(head) for head in encoder.heads]


def _labelled_windows(
    corpora: Sequence[Sequence[Document]], encoder: Encoder, language: Language
) -> list[Window]:
    """There is a corpus for each head. A document that it lists twice is in two sets of windows."""
    views_of = defaultdict(list)
    for head, documents in enumerate(corpora):
        copies: Counter[tuple[object, ...]] = Counter()
        for document in documents:
            marked_text = (document.text, document.dct, *document.marked)
            copies[marked_text] += 1
            views_of[marked_text, copies[marked_text]].append((head, document))
    result = []
    for views in views_of.values():
        _, document = views[0]
        analysis = Analysis.of(document, language=language)
        result += windows(views, analysis, encoder.tokenizer, encoder.window)
    return [window for window in result if _has_label(window, encoder)]


def _has_label(window: Window, encoder: Encoder) -> bool:
    return any(_target(pair, encoder) != _UNLABELLED for pair in window.pairs)


def _default_epochs(examples: Sequence[Window]) -> int:
    subwords = sum(len(window.ids) for window in examples)
    return min(max(round(_SUBWORDS / subwords), _FEWEST_EPOCHS), _MOST_EPOCHS)


def _train_epoch(
    encoder: Encoder,
    optimiser: torch.optim.Optimizer,
    examples: Sequence[Window],
    epoch: int,
    epochs: int,
    *,
    seed: int,
) -> None:
    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    steps = list(batches(shuffler.sample(examples, len(examples)), _BATCH))
    shuffler.shuffle(steps)
    typical_pairs = _typical_pairs(steps)
    rate = _RATE / encoder.body.config.hidden_size
    title = f"encoder, epoch {epoch + 1} of {epochs}"
    encoder.all_heads.train()  # dropout in the body would take a quarter of a processor's time
    for number, batch in enumerate(tqdm(steps, title, leave=False, disable=None)):
        progress = (epoch + (number + 0.5) / len(steps)) / epochs
        optimiser.param_groups[0]["lr"] = rate * share_of_rate(progress)
        _loss(encoder, batch, typical_pairs).backward()
        torch.nn.utils.clip_grad_norm_(encoder.trainable().values(), _LONGEST_GRADIENT)
        optimiser.step()
        optimiser.zero_grad()
    encoder.eval()


def _typical_pairs(steps: Sequence[Sequence[Window]]) -> dict[int, float]:
    """For each head, how many pairs it has in a step that has any."""
    counts = defaultdict(list)
    for batch in steps:
        for head, count in Counter(pair.head for window in batch for pair in window.pairs).items():
            counts[head].append(count)
    return {head: sum(its) / len(its) for head, its in counts.items()}


def _loss(
    encoder: Encoder, batch: Sequence[Window], typical_pairs: dict[int, float]
) -> torch.Tensor:
    losses = []
    for head, (pairs, logits) in enumerate(encoder(batch)):
        if pairs:
            targets = _targets(pairs, encoder)
            loss = torch.nn.functional.cross_entropy(logits, targets, reduction="sum")
            # Between each pair counting alike and each batch: long sentences have many pairs.
            losses.append(loss / math.sqrt(typical_pairs[head] * len(pairs)))
    return torch.stack(losses).sum()


def _targets(pairs: Sequence[Pair], encoder: Encoder) -> torch.Tensor:
    numbers = [_target(pair, encoder) for pair in pairs]
    return torch.tensor(numbers, dtype=torch.long, device=encoder.device)


def _target(pair: Pair, encoder: Encoder) -> int:
    labels = encoder.heads[pair.head].labels
    label = pair.link.relation and relations.coarsen(pair.link.relation, labels)
    return labels.index(label) if label else _UNLABELLED


@torch.inference_mode()
def _accuracy(encoder: Encoder, held_out: Sequence[Window]) -> str:
    right: Counter[int] = Counter()
    total: Counter[int] = Counter()
    for batch in batches(held_out, _BATCH):
        for head, (pairs, logits) in enumerate(encoder(batch)):
            targets = _targets(pairs, encoder)
            right[head] += int((logits.argmax(-1) == targets).sum())
            total[head] += int((targets != _UNLABELLED).sum())
    shares = [f"{right[head] / count:.3f}" for head, count in total.items() if count]
    return f": development accuracy {', '.join(shares)}" if shares else ""
