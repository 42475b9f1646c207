"""A frozen pretrained encoder with LoRA adapters, and a head that scores pairs of mentions."""

import itertools
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import peft
import safetensors.torch
import torch
from torch import nn

import mln
from temporal.algebra import relations
from temporal.document import Document, Scores
from temporal.neural import Pin
from temporal.neural.pretrained import load_pretrained
from temporal.neural.windows import LAYOUTS, TRAITS, End, Window, windows

_RANK = 8  # of the adapters
_WIDTH = 256  # of the head
_BATCH = 1024  # subwords, when scoring


class PairHead(nn.Module):
    """Scores each link as it is written and backwards, so that a label and its converse agree."""

    def __init__(self, size: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.converses = [labels.index(relations.converse(label)) for label in labels]
        self.dropout = nn.Dropout(0.1)
        self.words = nn.Linear(size, 2 * _WIDTH)
        self.traits = nn.Linear(len(TRAITS), 2 * _WIDTH, bias=False)
        self.layouts = nn.Linear(len(LAYOUTS), _WIDTH, bias=False)
        self.product = nn.Linear(_WIDTH, _WIDTH, bias=False)
        self.output = nn.Linear(_WIDTH, len(labels))

    def forward(
        self, words: torch.Tensor, traits: torch.Tensor, layouts: torch.Tensor
    ) -> torch.Tensor:
        """Each argument has the axes (source or target, pair, feature)."""
        ends = self.words(self.dropout(words)) + self.traits(traits)
        as_source, as_target = ends.chunk(2, dim=-1)
        as_target = as_target.flip(0)  # the first axis is now (forwards or backwards)
        hidden = as_source + as_target + self.product(as_source * as_target) + self.layouts(layouts)
        forwards, backwards = self.output(self.dropout(nn.functional.gelu(hidden)))
        return torch.as_tensor(forwards + backwards[:, self.converses]).float()


class Encoder(nn.Module):
    def __init__(
        self,
        base: str,
        labels: Sequence[str],
        adapters: bytes | None = None,
        pin: Pin | None = None,
    ) -> None:
        super().__init__()
        self.base = base
        self.labels = tuple(labels)
        self.lock = threading.Lock()
        self.tokenizer, pretrained, self.pin = load_pretrained(base, pin.revision if pin else "")
        if pin and pin.fingerprint != self.pin.fingerprint:
            raise _misfit(base)
        config = peft.LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules="all-linear")
        self.body = peft.inject_adapter_in_model(config, pretrained)
        self.head = PairHead(pretrained.config.hidden_size, self.labels)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        if adapters is not None:
            self.restore(adapters)
        self.to(self.device).eval()

    def adapters(self) -> bytes:
        """All that training changes, as safetensors."""
        halved = {
            name: parameter.detach().to("cpu", torch.float16)
            for name, parameter in self.trainable().items()
        }
        return safetensors.torch.save(halved)

    def restore(self, adapters: bytes, *, output: bool = True) -> None:
        """Without `output`, the last layer stays as it is, so the labels may differ."""
        try:
            tensors = safetensors.torch.load(adapters)
        except safetensors.SafetensorError:
            raise mln.Error("the model's adapters are damaged") from None
        if not output:
            tensors |= self.head.output.state_dict(prefix="head.output.")
        if _shapes(tensors) != _shapes(self.trainable()):
            raise _misfit(self.base)
        self.load_state_dict(tensors, strict=False)

    def trainable(self) -> dict[str, nn.Parameter]:
        return {
            name: parameter
            for name, parameter in self.named_parameters()
            if parameter.requires_grad
        }

    def forward(self, batch: Sequence[Window]) -> torch.Tensor:
        """The logits of all the windows' pairs, in order."""
        pairs = [(number, pair) for number, window in enumerate(batch) for pair in window.pairs]
        sources = [(number, pair.source) for number, pair in pairs]
        targets = [(number, pair.target) for number, pair in pairs]
        words = _mean_states(self._states(batch), sources + targets)
        traits = _trait_matrix([end for _, end in sources + targets])
        layout_numbers = torch.tensor([pair.layouts for _, pair in pairs]).T
        layouts = nn.functional.one_hot(layout_numbers, len(LAYOUTS)).float()
        shape = (2, len(pairs), -1)
        logits: torch.Tensor = self.head(
            words.view(shape), traits.view(shape).to(self.device), layouts.to(self.device)
        )
        return logits

    def _states(self, batch: Sequence[Window]) -> torch.Tensor:
        """The last layer's, with the axes (window, subword, feature)."""
        lengths = [len(window.ids) for window in batch]
        longest = max(lengths)
        padding = [self.tokenizer.pad_token_id] * longest
        ids = torch.tensor([(window.ids + padding)[:longest] for window in batch])
        mask = torch.arange(longest) < torch.tensor(lengths)[:, None]
        with self.precision():
            output = self.body(
                input_ids=ids.to(self.device), attention_mask=mask.long().to(self.device)
            )
        return output.last_hidden_state

    def precision(self) -> AbstractContextManager[Any]:
        """bfloat16 where the processor has it. Emulated, it is slower than float32."""
        if self.device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=native)

    def scores(self, document: Document) -> Scores:
        with self.lock:  # a tokenizer cannot be shared between threads
            return self.score_windows(windows(document, self.tokenizer))

    @torch.inference_mode()
    def score_windows(self, some: Sequence[Window]) -> Scores:
        """Each link's log-probability for each label."""
        result = {}
        for batch in batches(some, _BATCH):
            links = [pair.link for window in batch for pair in window.pairs]
            rows = self.forward(batch).log_softmax(-1).tolist()
            for link, row in zip(links, rows, strict=True):
                result[link.source, link.target] = dict(zip(self.labels, row, strict=True))
        return result


def batches(some: Sequence[Window], size: int) -> Iterator[list[Window]]:
    """Windows of like length together, up to `size` subwords with their padding."""
    batch: list[Window] = []
    for window in sorted(some, key=lambda window: len(window.ids)):
        if batch and (len(batch) + 1) * len(window.ids) > size:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def _mean_states(states: torch.Tensor, ends: Sequence[tuple[int, End]]) -> torch.Tensor:
    """The mean state of each end's subwords. An end comes with the number of its window."""
    length = states.shape[1]
    bags = [[window * length + subword for subword in end.subwords] for window, end in ends]
    members = torch.tensor(list(itertools.chain(*bags)), device=states.device)
    starts = torch.tensor([0, *itertools.accumulate(map(len, bags[:-1]))], device=states.device)
    return nn.functional.embedding_bag(members, states.flatten(0, 1).float(), starts)


def _trait_matrix(ends: Sequence[End]) -> torch.Tensor:
    rows = [row for row, end in enumerate(ends) for _ in end.traits]
    columns = [trait for end in ends for trait in end.traits]
    matrix = torch.zeros(len(ends), len(TRAITS))
    matrix[rows, columns] = 1
    return matrix


def _shapes(tensors: Mapping[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}


def _misfit(base: str) -> mln.Error:
    return mln.Error(f"the adapters do not fit the encoder {base}: they were trained on another")
