"""A frozen pretrained encoder with LoRA adapters, and a head that scores pairs of mentions."""

import hashlib
import itertools
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import peft
import safetensors.torch
import torch
import transformers
from torch import nn
from transformers.utils.hub import cached_file

import mln
from temporal.algebra import relations
from temporal.document import Document, Scores
from temporal.neural import Pin
from temporal.neural.windows import LAYOUTS, SHORTEST_WINDOW, TRAITS, Window, windows

_RANK, _WIDTH = 8, 256
_UNUSED_POSITIONS = 2  # RoBERTa counts from 2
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
        as_source, as_target = (self.words(self.dropout(words)) + self.traits(traits)).chunk(
            2, dim=-1
        )
        as_target = as_target.flip(0)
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
        self.base, self.labels, self.lock = base, tuple(labels), threading.Lock()
        self.tokenizer, pretrained, self.pin = _pretrained(base, pin.revision if pin else "")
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
        return safetensors.torch.save(
            {name: p.detach().to("cpu", torch.float16) for name, p in self.trainable().items()}
        )

    def restore(self, adapters: bytes, *, output: bool = True) -> None:
        """Without `output`, the last layer stays as it is, so the labels may differ."""
        try:
            tensors = safetensors.torch.load(adapters)
        except safetensors.SafetensorError:
            raise mln.Error("the model's adapters are damaged") from None
        if not output:
            tensors |= self.head.output.state_dict(prefix="head.output.")
        if {name: t.shape for name, t in tensors.items()} != {
            name: p.shape for name, p in self.trainable().items()
        }:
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
        length, pairs = (
            max(len(window.ids) for window in batch),
            [(i, p) for i, w in enumerate(batch) for p in w.pairs],
        )
        ids = torch.tensor(
            [w.ids + [self.tokenizer.pad_token_id] * (length - len(w.ids)) for w in batch]
        )
        mask = torch.arange(length) < torch.tensor([len(window.ids) for window in batch])[:, None]
        ends = [(i, pair.source) for i, pair in pairs] + [(i, pair.target) for i, pair in pairs]
        subwords = [[i * length + position for position in end.subwords] for i, end in ends]
        starts = torch.tensor([0, *itertools.accumulate(map(len, subwords[:-1]))])
        traits = torch.zeros(len(ends), len(TRAITS))
        traits[
            [row for row, (_, end) in enumerate(ends) for _ in end.traits],
            [t for _, end in ends for t in end.traits],
        ] = 1
        layouts = nn.functional.one_hot(
            torch.tensor([pair.layouts for _, pair in pairs]).T, len(LAYOUTS)
        ).float()
        device = self.device
        with self.precision():
            states = self.body(
                input_ids=ids.to(device), attention_mask=mask.long().to(device)
            ).last_hidden_state
        flat = torch.tensor([position for some in subwords for position in some], device=device)
        words = nn.functional.embedding_bag(flat, states.flatten(0, 1).float(), starts.to(device))
        shape = 2, len(pairs), -1
        logits: torch.Tensor = self.head(
            words.view(shape), traits.view(shape).to(device), layouts.to(device)
        )
        return logits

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
            for link, row in zip(links, self.forward(batch).log_softmax(-1).tolist(), strict=True):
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


def _misfit(base: str) -> mln.Error:
    return mln.Error(f"the adapters do not fit the encoder {base}: they were trained on another")


def _pretrained(base: str, revision: str) -> tuple[Any, Any, Pin]:
    """The tokenizer, the model, and what pins it. With no revision, it is the latest."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        if not revision and not Path(base).is_dir():
            revision = Path(str(cached_file(base, "config.json"))).parent.name
        options: Any = {"revision": revision or "main", "trust_remote_code": False}
        model = transformers.AutoModel.from_pretrained(
            base, use_safetensors=True, dtype=torch.float32, **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(base, **options)
    except (OSError, RuntimeError, ValueError, safetensors.SafetensorError) as error:
        raise mln.Error(
            f"cannot load the encoder {base}: give a name on huggingface.co, "
            f"or a folder with safetensors weights ({str(error).splitlines()[0]})"
        ) from None
    if (
        None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
        or model.config.is_encoder_decoder
    ):
        raise mln.Error(f"{base} is not an encoder like BERT or RoBERTa")
    model.pooler = None  # it is never used, and often never trained
    if positions := getattr(model.config, "max_position_embeddings", None):
        tokenizer.model_max_length = min(tokenizer.model_max_length, positions - _UNUSED_POSITIONS)
    if tokenizer.model_max_length < SHORTEST_WINDOW:
        raise mln.Error(f"{base} takes {tokenizer.model_max_length} subwords, which is too few")
    return tokenizer, model, Pin(revision, _fingerprint(model))


def _fingerprint(model: nn.Module) -> str:
    """Of the weights alone, since their names and order vary with the version of transformers."""
    arrays = (parameter.detach().contiguous().numpy() for parameter in model.parameters())
    digests = sorted(hashlib.sha256(array.data).digest() for array in arrays)
    return hashlib.sha256(b"".join(digests)).hexdigest()
