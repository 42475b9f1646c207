"""Fine-tuning the adapters and the head. A run that is killed goes on from its last epoch."""

import hashlib
import logging
import math
import random
from collections.abc import Sequence
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from tqdm import tqdm

import mln
from temporal.algebra import relations
from temporal.document import Document
from temporal.neural.encoder import Encoder, batches
from temporal.neural.windows import Window, windows

log = logging.getLogger("temporal")

_RATE, _WARM_UP = 6e-4, 0.1
_BATCH = 256  # subwords
_SUBWORDS, _EPOCHS = 300_000, (2, 5)  # by default, as many epochs as make this many subwords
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
    examples, held_out = (
        [w for d in some for w in windows(d, encoder.tokenizer)] for some in (training, development)
    )
    examples = [window for window in examples if (_targets([window], labels) != _UNLABELLED).any()]
    if not examples:
        raise mln.Error("there is nothing to learn from: no link is labelled")
    subwords = sum(len(window.ids) for window in examples)
    epochs = epochs or min(max(round(_SUBWORDS / subwords), _EPOCHS[0]), _EPOCHS[1])
    optimiser = torch.optim.AdamW(encoder.trainable().values(), _RATE, weight_decay=0.01)
    run = hashlib.sha256(
        repr((_FORMAT, base, labels, epochs, seed, examples)).encode() + (start or b"")
    ).hexdigest()
    for epoch in range(_resume(checkpoint, run, encoder, optimiser), epochs):
        torch.manual_seed(seed * 1000 + epoch)
        shuffler = random.Random(seed * 1000 + epoch)
        steps = list(batches(shuffler.sample(examples, len(examples)), _BATCH))
        shuffler.shuffle(steps)
        typical = sum(len(window.pairs) for window in examples) / len(steps)
        encoder.train()
        for number, batch in enumerate(
            tqdm(steps, f"encoder, epoch {epoch + 1} of {epochs}", leave=False, disable=None)
        ):
            progress = (epoch + (number + 0.5) / len(steps)) / epochs
            optimiser.param_groups[0]["lr"] = _RATE * min(
                progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP)
            )
            targets = _targets(batch, labels).to(encoder.device)
            loss = torch.nn.functional.cross_entropy(encoder(batch), targets, reduction="sum")
            # Between each pair counting alike and each batch: long sentences have many pairs.
            (loss / math.sqrt(typical * len(targets))).backward()
            torch.nn.utils.clip_grad_norm_(encoder.trainable().values(), 2.0)
            optimiser.step()
            optimiser.zero_grad()
        encoder.eval()
        if checkpoint:
            _save(checkpoint, run, epoch + 1, encoder, optimiser)
        log.info("encoder, epoch %d of %d%s", epoch + 1, epochs, _accuracy(encoder, held_out))
    encoder.restore(encoder.adapters())  # as it will be after saving, in half precision
    return encoder


def _targets(batch: Sequence[Window], labels: tuple[str, ...]) -> torch.Tensor:
    found = (
        p.link.relation and relations.coarsen(p.link.relation, labels)
        for window in batch
        for p in window.pairs
    )
    return torch.tensor([labels.index(label) if label else _UNLABELLED for label in found])


@torch.inference_mode()
def _accuracy(encoder: Encoder, held_out: Sequence[Window]) -> str:
    right = total = 0
    for batch in batches(held_out, 4 * _BATCH):
        targets = _targets(batch, encoder.labels)
        right += int((encoder(batch).argmax(-1).cpu() == targets).sum())
        total += int((targets != _UNLABELLED).sum())
    return f": development accuracy {right / total:.3f}" if total else ""


def _save(
    path: Path, run: str, epoch: int, encoder: Encoder, optimiser: torch.optim.Optimizer
) -> None:
    tensors: dict[str, torch.Tensor] = {}
    for name, parameter in encoder.trainable().items():
        state = {"value": parameter.detach(), **optimiser.state[parameter]}
        tensors |= {f"{name}/{key}": tensor.cpu() for key, tensor in state.items()}
    with mln.support.replacing(path) as draft:
        draft.write_bytes(safetensors.torch.save(tensors, {"run": run, "epoch": str(epoch)}))


def _resume(path: Path | None, run: str, encoder: Encoder, optimiser: torch.optim.Optimizer) -> int:
    """The number of epochs that a checkpoint of this very run has done."""
    if path is None or not path.exists():
        return 0
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
    except safetensors.SafetensorError:
        metadata = {}
    if metadata.get("run") != run:
        raise mln.Error(f"{path} is not a checkpoint of this run; delete it to start again")
    parameters = encoder.trainable()
    for full_name, tensor in safetensors.torch.load(path.read_bytes()).items():
        name, key = full_name.split("/")
        if key == "value":
            parameters[name].data.copy_(tensor)
        else:
            optimiser.state[parameters[name]][key] = (
                tensor.clone() if key == "step" else tensor.to(encoder.device, copy=True)
            )
    log.info("going on from epoch %s, in %s", metadata["epoch"], path)
    return int(metadata["epoch"])
