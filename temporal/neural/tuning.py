"""Fine-tuning the adapters and the head. A run that is killed goes on from its last epoch."""

import hashlib
import logging
import math
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

import mln
from temporal.algebra import relations
from temporal.document import Document
from temporal.neural import checkpoints
from temporal.neural.encoder import Encoder, batches
from temporal.neural.windows import Window, windows

log = logging.getLogger("temporal")

_RATE = 6e-4
_WARM_UP = 0.1  # the share of the run over which the rate rises; then it falls to zero
_LONGEST_GRADIENT = 2.0
_BATCH = 256  # subwords
_SUBWORDS = 300_000  # by default, there are as many epochs as make this many
_FEWEST_EPOCHS = 2
_MOST_EPOCHS = 5
_UNLABELLED = -100
_FORMAT = "1"


def fine_tune(
    base: str,
    labels: tuple[str, ...],
    training: Sequence[Document],
    development: Sequence[Document] = (),
    *,
    epochs: int | None = None,
    seed: int = 0,
    checkpoint: Path | None = None,
    start: bytes | None = None,
) -> Encoder:
    """`start` is adapters from other data, even with other labels, to go on from.

    Accuracy on the development documents is logged after each epoch; it chooses nothing.
    """
    torch.manual_seed(seed)
    encoder = Encoder(base, labels)
    if start:
        encoder.restore(start, output=False)
    examples = [window for window in _windows(training, encoder) if _has_label(window, labels)]
    held_out = _windows(development, encoder)
    if not examples:
        raise mln.Error("there is nothing to learn from: no link is labelled")
    epochs = epochs or _default_epochs(examples)
    optimiser = torch.optim.AdamW(encoder.trainable().values(), _RATE, weight_decay=0.01)
    settings = repr((_FORMAT, base, labels, epochs, seed, examples))
    run = hashlib.sha256(settings.encode() + (start or b"")).hexdigest()

    for epoch in range(checkpoints.resume(checkpoint, run, encoder, optimiser), epochs):
        _train_epoch(encoder, optimiser, examples, epoch, epochs, seed=seed * 1000 + epoch)
        if checkpoint:
            checkpoints.save(checkpoint, run, epoch + 1, encoder, optimiser)
        log.info("encoder, epoch %d of %d%s", epoch + 1, epochs, _accuracy(encoder, held_out))
    encoder.restore(encoder.adapters())  # as it will be after saving, in half precision
    return encoder


def _windows(documents: Sequence[Document], encoder: Encoder) -> list[Window]:
    return [window for document in documents for window in windows(document, encoder.tokenizer)]


def _has_label(window: Window, labels: tuple[str, ...]) -> bool:
    return bool((_targets([window], labels) != _UNLABELLED).any())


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
    typical_pairs = sum(len(window.pairs) for window in examples) / len(steps)
    title = f"encoder, epoch {epoch + 1} of {epochs}"
    encoder.train()
    for number, batch in enumerate(tqdm(steps, title, leave=False, disable=None)):
        progress = (epoch + (number + 0.5) / len(steps)) / epochs
        optimiser.param_groups[0]["lr"] = _rate_at(progress)
        targets = _targets(batch, encoder.labels).to(encoder.device)
        loss = torch.nn.functional.cross_entropy(encoder(batch), targets, reduction="sum")
        # Between each pair counting alike and each batch: long sentences have many pairs.
        (loss / math.sqrt(typical_pairs * len(targets))).backward()
        torch.nn.utils.clip_grad_norm_(encoder.trainable().values(), _LONGEST_GRADIENT)
        optimiser.step()
        optimiser.zero_grad()
    encoder.eval()


def _rate_at(progress: float) -> float:
    rising = progress / _WARM_UP
    falling = (1 - progress) / (1 - _WARM_UP)
    return _RATE * min(rising, falling)


def _targets(batch: Sequence[Window], labels: tuple[str, ...]) -> torch.Tensor:
    targets = []
    for window in batch:
        for pair in window.pairs:
            label = pair.link.relation and relations.coarsen(pair.link.relation, labels)
            targets.append(labels.index(label) if label else _UNLABELLED)
    return torch.tensor(targets)


@torch.inference_mode()
def _accuracy(encoder: Encoder, held_out: Sequence[Window]) -> str:
    right = 0
    total = 0
    for batch in batches(held_out, 4 * _BATCH):
        targets = _targets(batch, encoder.labels)
        right += int((encoder(batch).argmax(-1).cpu() == targets).sum())
        total += int((targets != _UNLABELLED).sum())
    return f": development accuracy {right / total:.3f}" if total else ""
