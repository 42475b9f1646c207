"""A file from which a run of tuning that was killed goes on. `run` is a digest of its settings."""

import logging
from pathlib import Path

import safetensors
import safetensors.torch
import torch

import mln
from temporal.neural.encoder import Encoder

log = logging.getLogger("temporal")


def save(
    path: Path, run: str, epoch: int, encoder: Encoder, optimiser: torch.optim.Optimizer
) -> None:
    tensors: dict[str, torch.Tensor] = {}
    for name, parameter in encoder.trainable().items():
        state = {"value": parameter.detach(), **optimiser.state[parameter]}
        tensors |= {f"{name}/{key}": tensor.cpu() for key, tensor in state.items()}
    with mln.support.replacing(path) as draft:
        draft.write_bytes(safetensors.torch.save(tensors, {"run": run, "epoch": str(epoch)}))


def resume(path: Path | None, run: str, encoder: Encoder, optimiser: torch.optim.Optimizer) -> int:
    """Restore a checkpoint of this very run, if there is one, and give its number of epochs."""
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
            device = "cpu" if key == "step" else encoder.device
            optimiser.state[parameters[name]][key] = tensor.to(device, copy=True)
    log.info("going on from epoch %s, in %s", metadata["epoch"], path)
    return int(metadata["epoch"])
