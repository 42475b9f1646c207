"""Fine-tuning the adapters and the heads. A run that is killed goes on from its last epoch."""

import hashlib
import itertools
import logging
import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

import mln
from temporal.facts import Analysis
from temporal.languages.language import ENGLISH, Language
from temporal.neural import checkpoints
from temporal.neural.encoder import Encoder
from temporal.neural.lessons import Course, Lesson, gold_lessons
from temporal.neural.schedule import share_of_rate
from temporal.neural.tuned import TunedEncoder
from temporal.neural.windows import Window, batches, windows

log = logging.getLogger("temporal")

WINDOW = 200  # subwords
_RATE = 0.46  # divided by the encoder's width
_LONGEST_GRADIENT = 2.0
_BATCH = 400  # subwords
_SUBWORDS = 300_000  # by default, there are as many epochs as make this many
_FEWEST_EPOCHS = 2
_MOST_EPOCHS = 5
_FORMAT = "2"


def fine_tune(
    base: str,
    courses: Sequence[Course],
    *,
    taught: Sequence[Lesson] = (),
    language: Language = ENGLISH,
    epochs: int | None = None,
    seed: int = 0,
    window: int = WINDOW,
    checkpoint: Path | None = None,
    start: TunedEncoder | None = None,
) -> list[TunedEncoder]:
    """The same adapters for each course, with its own head. `start` is an encoder to go on from.

    `taught` is a teacher's lessons, which are mixed into the first epoch.
    Accuracy on the development documents is logged after each epoch; it chooses nothing.
    """
    torch.manual_seed(seed)
    encoder = Encoder.for_tuning(base, [course.labels for course in courses], window, start)
    examples = _windows(gold_lessons(courses), encoder, language)
    held_out = _windows(gold_lessons(courses, development=True), encoder, language)
    if not examples:
        raise mln.Error("there is nothing to learn from: no link is labelled")
    syllabus = [examples] * (epochs or _default_epochs(examples))
    syllabus[0] = examples + _windows(taught, encoder, language)
    optimiser = torch.optim.AdamW(encoder.trainable().values(), weight_decay=0.01, fused=True)
    run = _digest((base, [course.labels for course in courses], seed), syllabus, start)
    sizes = [0, *itertools.accumulate(map(len, syllabus))]

    for epoch in range(checkpoints.resume(checkpoint, run, encoder, optimiser), len(syllabus)):
        title = f"encoder, epoch {epoch + 1} of {len(syllabus)}"
        stretch = sizes[epoch] / sizes[-1], sizes[epoch + 1] / sizes[-1]
        _train_epoch(encoder, optimiser, syllabus[epoch], stretch, title, seed * 1000 + epoch)
        if checkpoint:
            checkpoints.save(checkpoint, run, epoch + 1, encoder, optimiser)
        log.info("%s%s", title, _accuracy(encoder, held_out))
    return [encoder.stored(head) for head in encoder.heads]


def _windows(lessons: Sequence[Lesson], encoder: Encoder, language: Language) -> list[Window]:
    result = []
    for lesson in lessons:
        analysis = Analysis.of(lesson[0].document, language=language)
        views = [(answers.head, answers.document) for answers in lesson]
        targets = {answers.head: answers.probabilities for answers in lesson}
        its_windows = windows(views, analysis, encoder.tokenizer, encoder.window)
        result += [replace(window, targets=targets) for window in its_windows]
    return result


def _digest(
    settings: object, syllabus: Sequence[Sequence[Window]], start: TunedEncoder | None
) -> str:
    """Of all that decides a run's result. The first epoch has every window."""
    digest = hashlib.sha256(repr((_FORMAT, settings, len(syllabus))).encode())
    digest.update(start.adapters if start else b"")
    for window in syllabus[0]:
        digest.update(repr((window.ids, window.pairs)).encode())
        for pair in window.pairs:
            digest.update(window.targets[pair.head][pair.number].tobytes())
    return digest.hexdigest()


def _default_epochs(examples: Sequence[Window]) -> int:
    subwords = sum(len(window.ids) for window in examples)
    return min(max(round(_SUBWORDS / subwords), _FEWEST_EPOCHS), _MOST_EPOCHS)


def _train_epoch(
    encoder: Encoder,
    optimiser: torch.optim.Optimizer,
    examples: Sequence[Window],
    stretch: tuple[float, float],
    title: str,
    seed: int,
) -> None:
    """`stretch` has the shares of the whole run that are done before this epoch and after it."""
    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    steps = list(batches(shuffler.sample(examples, len(examples)), _BATCH))
    shuffler.shuffle(steps)
    typical_pairs = _typical_pairs(steps)
    rate = _RATE / encoder.body.config.hidden_size
    before, after = stretch
    encoder.all_heads.train()  # dropout in the body would slow a processor much
    for number, batch in enumerate(tqdm(steps, title, leave=False, disable=None)):
        progress = before + (after - before) * (number + 0.5) / len(steps)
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
            targets = _targets(batch, head).to(logits)
            loss = torch.nn.functional.cross_entropy(logits, targets, reduction="sum")
            # Between each pair counting alike and each batch: long sentences have many pairs.
            losses.append(loss / math.sqrt(typical_pairs[head] * len(pairs)))
    return torch.stack(losses).sum()


def _targets(batch: Sequence[Window], head: int) -> torch.Tensor:
    rows = [
        window.targets[head][pair.number]
        for window in batch
        for pair in window.pairs
        if pair.head == head
    ]
    return torch.from_numpy(np.stack(rows))


@torch.inference_mode()
def _accuracy(encoder: Encoder, held_out: Sequence[Window]) -> str:
    is_right: dict[int, list[bool]] = defaultdict(list)
    for batch in batches(held_out, _BATCH):
        for head, (pairs, logits) in enumerate(encoder(batch)):
            if pairs:
                agrees = logits.argmax(-1).cpu() == _targets(batch, head).argmax(-1)
                is_right[head] += agrees.tolist()
    shares = [f"{np.mean(is_right[head]):.3f}" for head in sorted(is_right)]
    return f": development accuracy {', '.join(shares)}" if shares else ""
