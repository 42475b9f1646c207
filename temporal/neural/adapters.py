"""LoRA adapters on an encoder's linear layers, which are all of it that tuning changes."""

import re
from collections.abc import Iterable
from typing import Any

import peft
from torch import nn

_RANK = 8
_MOST_LAYERS = 16  # the top ones. Gradients stop below them, which saves time in a deep encoder.
_LAYER_NUMBER = re.compile(r"\.(\d+)\.")
_ADAPTER = re.compile(r"body\.(.+)\.lora_A\..*")


def attach(body: nn.Module, layers: Iterable[str]) -> Any:
    """Freeze the body, and give these linear layers adapters. The result can merge them in."""
    config = peft.LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=list(layers))
    return peft.LoraModel(body, config, "default")


def layers_to_tune(body: Any) -> list[str]:
    lowest = body.config.num_hidden_layers - _MOST_LAYERS
    names = []
    for name, module in body.named_modules():
        number = _LAYER_NUMBER.search(name)
        is_frozen = number and int(number[1]) < lowest
        if isinstance(module, nn.Linear) and not is_frozen:
            names.append(name)
    return names


def layers_tuned(tensor_names: Iterable[str]) -> list[str]:
    return [match[1] for name in tensor_names if (match := _ADAPTER.fullmatch(name))]
