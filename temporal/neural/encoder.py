"""A frozen pretrained encoder with LoRA adapters, and a head for each set of labels."""

import itertools
import threading
from collections.abc import Mapping, Sequence

import numpy as np
import safetensors.torch
import torch
from torch import nn

import mln
from temporal.document import Document
from temporal.facts import Analysis
from temporal.neural import Pin, adapters
from temporal.neural.head import PairHead, Pairs
from temporal.neural.link_scores import LinkScores
from temporal.neural.pretrained import load_pretrained
from temporal.neural.tuned import TunedEncoder
from temporal.neural.windows import End, Pair, Window, batches, windows

_BATCH = 256  # subwords, when scoring. A processor gains nothing from more.

Tensors = dict[str, torch.Tensor]


class Encoder(nn.Module):
    """It is made by `for_tuning` or by `for_scoring`."""

    def __init__(
        self, base: str, label_sets: Sequence[Sequence[str]], window: int, pin: Pin | None = None
    ) -> None:
        super().__init__()
        self.base = base
        self.window = window
        self.lock = threading.Lock()
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.is_halved = has_bfloat16(self.device)
        self.tokenizer, self.body, self.pin = load_pretrained(base, pin.revision if pin else "")
        if pin and pin.fingerprint != self.pin.fingerprint:
            raise _misfit(base)
        self.heads = [PairHead(self.body.config.hidden_size, labels) for labels in label_sets]
        self.all_heads = nn.ModuleList(self.heads)

    @classmethod
    def for_tuning(
        cls,
        base: str,
        label_sets: Sequence[Sequence[str]],
        window: int,
        start: TunedEncoder | None = None,
    ) -> "Encoder":
        """With `start`, all but the heads' last layers begin as they are there."""
        encoder = cls(base, label_sets, window)
        first, *others = encoder.heads
        for head in others:
            head.share(first)
        if start:
            tensors = _tensors(start.adapters)
            adapters.attach(encoder.body, adapters.layers_tuned(tensors))
            encoder._restore(tensors | first.output.state_dict(prefix="head.output."), first)
        else:
            adapters.attach(encoder.body, adapters.layers_to_tune(encoder.body))
        return encoder._ready()

    @classmethod
    def for_scoring(cls, *tuned: TunedEncoder) -> "Encoder":
        """With the head of each of these, which one run gave. The adapters are merged in."""
        first = tuned[0]
        stored = [_tensors(one.adapters) for one in tuned]
        encoder = cls(first.base, [one.labels for one in tuned], first.window, first.pin)
        try:
            adapted = adapters.attach(encoder.body, adapters.layers_tuned(stored[0]))
        except ValueError:
            raise _misfit(first.base) from None
        for tensors, head in zip(stored, encoder.heads, strict=True):
            encoder._restore(tensors, head)
        adapted.merge_and_unload()
        return encoder.requires_grad_(False)._ready()

    def _ready(self) -> "Encoder":
        """Frozen weights are halved once, and not at every use."""
        if self.is_halved and self.device.type == "cpu":
            self.body.set_attn_implementation("eager")  # the fused kernel is 4 times slower there
        if self.is_halved:
            for module in self.body.modules():
                if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                    module.bfloat16()
        return self.to(self.device).eval()

    def stored(self, head: PairHead) -> TunedEncoder:
        """All that tuning changes, with one of the heads."""
        halved = {
            name: parameter.detach().to("cpu", torch.float16)
            for name, parameter in self._tuned_with(head).items()
        }
        data = safetensors.torch.save(halved)
        return TunedEncoder(self.base, data, head.labels, self.pin, self.window)

    def trainable(self) -> dict[str, nn.Parameter]:
        return {name: one for name, one in self.named_parameters() if one.requires_grad}

    def _tuned_with(self, head: PairHead) -> dict[str, nn.Parameter]:
        in_body = self.body.named_parameters(prefix="body")
        adapted = {name: parameter for name, parameter in in_body if parameter.requires_grad}
        return adapted | dict(head.named_parameters(prefix="head"))

    def _restore(self, tensors: Tensors, head: PairHead) -> None:
        parameters = self._tuned_with(head)
        # A head of format 1 has no weights for distances, which is the same as zeros.
        tensors = {"head.distances": torch.zeros_like(head.distances)} | tensors
        if _shapes(tensors) != _shapes(parameters):
            raise _misfit(self.base)
        for name, parameter in parameters.items():
            parameter.data.copy_(tensors[name])

    def forward(self, batch: Sequence[Window]) -> list[tuple[list[Pair], torch.Tensor]]:
        """For each head, its pairs in these windows and their logits."""
        states = self._states(batch)
        result = []
        for number, head in enumerate(self.heads):
            placed = [
                (place, pair)
                for place, window in enumerate(batch)
                for pair in window.pairs
                if pair.head == number
            ]
            logits = head(_pairs(states, placed)) if placed else states[0, :0, : len(head.labels)]
            result.append(([pair for _, pair in placed], logits))
        return result

    def _states(self, batch: Sequence[Window]) -> torch.Tensor:
        """The last layer's, with the axes (window, subword, feature)."""
        lengths = [len(window.ids) for window in batch]
        longest = max(lengths)
        padding = [self.tokenizer.pad_token_id] * longest
        ids = torch.tensor([(window.ids + padding)[:longest] for window in batch])
        mask = torch.arange(longest) < torch.tensor(lengths)[:, None]
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.is_halved):
            output = self.body(
                input_ids=ids.to(self.device), attention_mask=mask.long().to(self.device)
            )
        return output.last_hidden_state.float()

    def scores(self, views: Sequence[Document], analysis: Analysis) -> list[LinkScores]:
        """There is a view for each head: the same document, with the links that it is to score."""
        with self.lock:  # a tokenizer cannot be shared between threads
            some = windows(list(enumerate(views)), analysis, self.tokenizer, self.window)
            return self.score_windows(views, some)

    @torch.inference_mode()
    def score_windows(self, views: Sequence[Document], some: Sequence[Window]) -> list[LinkScores]:
        results = [
            LinkScores(view, head.labels, np.empty((len(view.links), len(head.labels))))
            for view, head in zip(views, self.heads, strict=True)
        ]
        for batch in batches(some, _BATCH):
            for result, (pairs, logits) in zip(results, self(batch), strict=True):
                rows = [pair.number for pair in pairs]
                result.log_probabilities[rows] = logits.log_softmax(-1).cpu().numpy()
        return results


def has_bfloat16(device: torch.device) -> bool:
    """Whether it is native there. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def _pairs(states: torch.Tensor, placed: Sequence[tuple[int, Pair]]) -> Pairs:
    """What a head takes. Each pair comes after the number of its window."""
    sources = [(window, pair.source) for window, pair in placed]
    targets = [(window, pair.target) for window, pair in placed]
    traits = states.new_tensor([end.traits for _, end in sources + targets])
    shape = (2, len(placed), -1)
    return Pairs(
        words=_mean_states(states, sources + targets).view(shape),
        traits=traits.view(shape),
        layouts=torch.tensor([pair.layouts for _, pair in placed], device=states.device).T,
        distances=torch.tensor([pair.distance for _, pair in placed], device=states.device),
    )


def _mean_states(states: torch.Tensor, ends: Sequence[tuple[int, End]]) -> torch.Tensor:
    """The mean state of each end's subwords. An end comes with the number of its window."""
    length = states.shape[1]
    bags = [[window * length + subword for subword in end.subwords] for window, end in ends]
    members = torch.tensor(list(itertools.chain(*bags)), device=states.device)
    starts = torch.tensor([0, *itertools.accumulate(map(len, bags[:-1]))], device=states.device)
    return nn.functional.embedding_bag(members, states.flatten(0, 1), starts)


def _tensors(data: bytes) -> Tensors:
    try:
        return safetensors.torch.load(data)
    except safetensors.SafetensorError:
        raise mln.Error("the model's adapters are damaged") from None


def _shapes(tensors: Mapping[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}


def _misfit(base: str) -> mln.Error:
    return mln.Error(f"the adapters do not fit the encoder {base}: they were trained on another")
