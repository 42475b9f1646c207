"""Fetching a pretrained encoder, and telling it from any other of the same name."""

import hashlib
from pathlib import Path
from typing import Any

import safetensors
import torch
import transformers
from torch import nn
from transformers.utils.hub import cached_file

import mln
from temporal.neural import Pin
from temporal.neural.windows import SHORTEST_WINDOW

_UNUSED_POSITIONS = 2  # RoBERTa counts from 2


def load_pretrained(base: str, revision: str) -> tuple[Any, Any, Pin]:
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
    special_tokens = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
    if None in special_tokens or model.config.is_encoder_decoder:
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
