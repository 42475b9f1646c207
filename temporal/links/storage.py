"""Model files: a zip of JSON and safetensors, with a format version and nothing that runs."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

import mln
from temporal.links.evidence import EvidenceBuilder
from temporal.links.model import Model
from temporal.neural import Pin
from temporal.neural.tuned import TunedEncoder

FORMAT_VERSION = 1
MAX_BYTES = 1_000_000_000  # unpacked
SHIPPED = ("document", "dense", "accurate")
_ADAPTERS = "adapters.safetensors"
# The first models did not record their encoder's weights. These are what its name then stood for.
_FORMAT_1_PINS = dict.fromkeys(
    ("FacebookAI/roberta-base", "roberta-base"),
    Pin(
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "a680f15fe356051f6fb9288e6c7c484ef15740e12fe902c17020588dba049ed4",
    ),
)


def shipped(name: str) -> Path:
    return Path(str(files("temporal").joinpath("models", f"{name}.model")))


def model_path(model: mln.PathLike) -> Path:
    if model not in SHIPPED and not Path(model).is_file():
        raise mln.Error(f"the model {model} is neither a file nor one of {', '.join(SHIPPED)}")
    return shipped(str(model)) if model in SHIPPED else Path(model)


def lasting_name(name: str) -> str:
    """A pipeline's or an encoder's name. If that is a folder, it is made to work from anywhere."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def save_model(model: Model, path: mln.PathLike) -> None:
    fields: dict[str, Any] = {
        "note": model.note,
        "spacy": model.pipeline and lasting_name(model.pipeline),
        "encoder": model.encoder and model.encoder.base,
        "calibration": model.calibration,
    }
    if model.encoder and model.encoder.pin:
        fields["encoder_pin"] = model.encoder.pin
    write(
        path,
        "links",
        model.program,
        fields,
        {_ADAPTERS: model.encoder.adapters} if model.encoder else {},
    )


def load_model(model: mln.PathLike) -> Model:
    """A shipped model by name, or a file that `save_model` or `tlink train` wrote."""
    if model in SHIPPED:
        return _shipped_model(str(model))
    with opened(model_path(model), "links") as (program, fields, archive):
        labels, encoder, calibration = EvidenceBuilder(program).labels, None, None
        if fields["encoder"]:
            base, pin = str(fields["encoder"]), fields.get("encoder_pin")
            pin = Pin(*map(str, pin)) if pin else _FORMAT_1_PINS.get(base)
            encoder = TunedEncoder(base, archive.read(_ADAPTERS), labels, pin)
        if fields["calibration"]:
            slope, intercept = map(float, fields["calibration"])
            if not (math.isfinite(slope) and math.isfinite(intercept)):
                raise ValueError("its calibration is not a number")
            calibration = slope, intercept
        return Model(
            program,
            fields["spacy"] and str(fields["spacy"]),
            encoder,
            calibration,
            str(fields["note"]),
        )


@cache
def _shipped_model(name: str) -> Model:
    return load_model(shipped(name))


def rounded(program: mln.Program, decimals: int = 5, least: float = 0.0) -> mln.Program:
    """With shorter weights, and without the blocks whose largest weight is below `least`."""
    data = mln.weights_to_data(program)
    for entry in data:
        values = np.round(entry["values"], decimals) + 0.0
        entry["values"] = [row if abs(row).max() >= least else 0 * row for row in values]
    return mln.with_weights(program, data)


def write(
    path: mln.PathLike,
    kind: str,
    program: mln.Program,
    fields: Mapping[str, Any],
    attachments: Mapping[str, bytes],
) -> None:
    """The same program always gives the same bytes: no member carries the time."""
    description = {
        "version": FORMAT_VERSION,
        "kind": kind,
        **fields,
        "formulas": list(program.sources.items()),
    }
    members = {
        "model.json": json.dumps(description, indent=1).encode(),
        "weights.json": json.dumps(mln.weights_to_data(program), separators=(",", ":")).encode(),
        **attachments,
    }
    with mln.support.replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)


@contextmanager
def opened(
    path: mln.PathLike, kind: str
) -> Iterator[tuple[mln.Program, dict[str, Any], zipfile.ZipFile]]:
    """The program with its weights, the description, and the archive. Damage is named."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise mln.TooLargeError(f"it unpacks to more than the limit of {MAX_BYTES:,} bytes")
            fields = json.loads(archive.read("model.json"))
            if fields["version"] != FORMAT_VERSION:
                raise mln.Error(
                    f"it has format {fields['version']}, which needs a newer temporal-mln"
                )
            if fields["kind"] != kind:
                raise mln.Error(f"it is a model of {fields['kind']}, not of {kind}")
            if not all(isinstance(part, str) for source in fields["formulas"] for part in source):
                raise TypeError("its formulas are not text")
            name, text = fields["formulas"][0]
            program = mln.parse(text, name, includes=dict(fields["formulas"]))
            yield (
                mln.with_weights(program, json.loads(archive.read("weights.json"))),
                fields,
                archive,
            )
    except mln.Error as error:
        raise mln.Error(f"cannot use the model {path}: {error}") from None
    except (
        zipfile.BadZipFile,
        ArithmeticError,
        zlib.error,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise mln.Error(f"the model {path} is damaged, or is not a model: {error}") from None
