"""Model files: a zip of JSON and plain arrays, with a format version and nothing that runs."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import mln
from temporal.languages.language import ENGLISH, language_named
from temporal.links.decoding import Calibration
from temporal.links.evidence import EvidenceBuilder
from temporal.links.model import Model
from temporal.links.scorers import Scorer
from temporal.links.stacking.stack import Stack
from temporal.neural import Pin
from temporal.neural.student.trained import Student
from temporal.neural.tuned import TunedEncoder

FORMAT_VERSION = 2  # format 1 has no language, and is English
MAX_BYTES = 1_000_000_000  # unpacked
SHIPPED = ("document", "dense", "accurate", "accurate-tempeval2")
_ADAPTERS = "adapters.safetensors"
_SCORERS: dict[str, type[Scorer]] = {Stack.kind: Stack, Student.kind: Student}
_SCORER_FOLDER = "scorer/"
_FORMAT_1_WINDOW = 110
# A model of format 1 may have no pin. Then its encoder's name stands for these weights.
_FORMAT_1_PINS = dict.fromkeys(
    ("FacebookAI/roberta-base", "roberta-base"),
    Pin(
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "a680f15fe356051f6fb9288e6c7c484ef15740e12fe902c17020588dba049ed4",
    ),
)

# What reading a file may raise, if it is not what `write` writes.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    EOFError,
    LookupError,
    MemoryError,  # an array's header can claim any size
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def shipped(name: str) -> Path:
    return Path(str(files("temporal").joinpath("models", f"{name}.model")))


def model_path(model: mln.PathLike) -> Path:
    if model in SHIPPED:
        return shipped(str(model))
    if not Path(model).is_file():
        raise mln.Error(f"the model {model} is neither a file nor one of {', '.join(SHIPPED)}")
    return Path(model)


def lasting_name(name: str) -> str:
    """A pipeline's or an encoder's name. If that is a folder, it is made to work from anywhere."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def check_replaceable(path: mln.PathLike) -> None:
    """A model's name is easily left out, as in `-o corpus/*.tml`, and a document would be lost."""
    target = Path(path)
    if not target.is_file() or not target.stat().st_size:
        return
    if not zipfile.is_zipfile(target) or not zipfile.Path(target, "model.json").exists():
        raise mln.Error(f"{path} is not a model; move it away, or choose another output")


def save_model(model: Model, path: mln.PathLike) -> None:
    fields: dict[str, Any] = {
        "note": model.note,
        "language": language_named(model.language).code,
        "spacy": model.pipeline and lasting_name(model.pipeline),
        "encoder": model.encoder and lasting_name(model.encoder.base),
        "calibration": model.calibration,
    }
    attachments = {}
    if model.encoder:
        attachments[_ADAPTERS] = model.encoder.adapters
        fields["encoder_window"] = model.encoder.window
        if model.encoder.pin:
            fields["encoder_pin"] = model.encoder.pin
    if model.scorer:
        fields["scorer"] = model.scorer.kind
        for name, array in model.scorer.to_arrays().items():
            attachments[f"{_SCORER_FOLDER}{name}.npy"] = _array_bytes(array)
    write(path, "links", model.program, fields, attachments)


def load_model(model: mln.PathLike) -> Model:
    """A shipped model by name, or a file that `save_model` or `tlink train` wrote."""
    if model in SHIPPED:
        return _shipped_model(str(model))
    with opened(model_path(model), "links") as (program, fields, archive):
        labels = EvidenceBuilder(program).labels
        language = ENGLISH if fields["version"] == 1 else language_named(fields["language"])
        return Model(
            program,
            pipeline=fields["spacy"] and str(fields["spacy"]),
            encoder=_encoder(fields, archive, labels) if fields["encoder"] else None,
            calibration=_calibration(fields["calibration"]) if fields["calibration"] else None,
            note=str(fields["note"]),
            language=language.code,
            scorer=_scorer(fields["scorer"], archive) if fields.get("scorer") else None,
        )


def _scorer(kind: str, archive: zipfile.ZipFile) -> Scorer:
    if kind not in _SCORERS:
        raise mln.Error(f"it has a scorer of the kind {kind}, which needs a newer temporal-mln")
    arrays = {
        Path(member).stem: _read_array(archive, member)
        for member in archive.namelist()
        if member.startswith(_SCORER_FOLDER)
    }
    return _SCORERS[kind].from_arrays(arrays)


def _encoder(
    fields: Mapping[str, Any], archive: zipfile.ZipFile, labels: tuple[str, ...]
) -> TunedEncoder:
    base = str(fields["encoder"])
    recorded = fields.get("encoder_pin")
    pin = Pin(*map(str, recorded)) if recorded else _FORMAT_1_PINS.get(base)
    window = _FORMAT_1_WINDOW if fields["version"] == 1 else int(fields["encoder_window"])
    return TunedEncoder(base, archive.read(_ADAPTERS), labels, pin, window)


def _calibration(numbers: Sequence[Any]) -> Calibration:
    slope, intercept = map(float, numbers)
    if not (math.isfinite(slope) and math.isfinite(intercept)):
        raise ValueError("its calibration is not a number")
    return slope, intercept


@cache
def _shipped_model(name: str) -> Model:
    return load_model(shipped(name))


def shipped_program(kind: str) -> mln.Program:
    with opened(shipped(kind), kind) as (program, _, _):
        return program


def save_program(program: mln.Program, kind: str, folder: mln.PathLike, note: str) -> None:
    """A model that is a program alone, under the name by which `shipped_program` finds it."""
    write(f"{folder}/{kind}.model", kind, program, {"note": note}, {}, coded=True)


def rounded(program: mln.Program, decimals: int = 5, least: float = 0.0) -> mln.Program:
    """With shorter weights, and without the blocks whose largest weight is below `least`."""
    data = mln.weights_to_data(program)
    for entry in data:
        if len(entry["values"]):
            blocks = np.round(entry["values"], decimals) + 0.0  # adding zero turns -0.0 into 0.0
            blocks[abs(blocks).max(axis=1) < least] = 0
            entry["values"] = blocks
    return mln.with_weights(program, data)


def write(
    path: mln.PathLike,
    kind: str,
    program: mln.Program,
    fields: Mapping[str, Any],
    attachments: Mapping[str, bytes],
    *,
    coded: bool = False,
) -> None:
    """The same program always gives the same bytes: no member carries the time.

    `coded` keeps the numbers in arrays. It is for the tagger's models, which every start reads.
    """
    description = {
        "version": FORMAT_VERSION,
        "kind": kind,
        **fields,
        "formulas": list(program.sources.items()),
    }
    weights = mln.weights_to_data(program, coded=coded)
    arrays = _take_arrays(weights) if coded else {}
    members = {
        "model.json": json.dumps(description, indent=1).encode(),
        "weights.json": json.dumps(weights, separators=(",", ":")).encode(),
        **arrays,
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
            fields = _description(archive, kind)
            yield _program(archive, fields["formulas"]), fields, archive
    except mln.Error as error:
        raise mln.Error(f"cannot use the model {path}: {error}") from None
    except _DAMAGE as error:
        raise mln.Error(f"the model {path} is damaged, or is not a model: {error}") from None


def _description(archive: zipfile.ZipFile, kind: str) -> dict[str, Any]:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise mln.TooLargeError(f"it unpacks to more than the limit of {MAX_BYTES:,} bytes")
    fields = json.loads(archive.read("model.json"))
    if fields["version"] not in range(1, FORMAT_VERSION + 1):
        raise mln.Error(f"it has format {fields['version']}, which needs a newer temporal-mln")
    if fields["kind"] != kind:
        raise mln.Error(f"it is a model of {fields['kind']}, not of {kind}")
    return fields


def _program(archive: zipfile.ZipFile, sources: Sequence[tuple[str, str]]) -> mln.Program:
    """`sources` has the name and the text of the main file, and then of those that it includes."""
    if not all(isinstance(part, str) for source in sources for part in source):
        raise TypeError("its formulas are not text")
    name, text = sources[0]
    program = mln.parse(text, name, includes=dict(sources), cache=True)
    weights = json.loads(archive.read("weights.json"))
    for holder, field in _long_lists(weights):
        if isinstance(member := holder[field], str):
            holder[field] = _read_array(archive, member)
    return mln.with_weights(program, weights)


def _take_arrays(weights: Sequence[dict[str, Any]]) -> dict[str, bytes]:
    """The long lists as members of the archive, whose names take their places."""
    members = {}
    for number, (holder, field) in enumerate(_long_lists(weights)):
        array = np.array(holder[field], np.int32 if field == "codes" else float)
        holder[field] = f"{number}.npy"
        members[holder[field]] = _array_bytes(array)
    return members


def _array_bytes(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _read_array(archive: zipfile.ZipFile, member: str) -> NDArray[Any]:
    return np.lib.format.read_array(io.BytesIO(archive.read(member)), allow_pickle=False)


def _long_lists(weights: Sequence[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], str]]:
    for entry in weights:
        if isinstance(entry["keys"], dict):
            yield entry["keys"], "codes"
            yield entry, "values"
