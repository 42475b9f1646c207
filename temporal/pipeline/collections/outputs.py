"""What an output's name asks for: its format, and which kind of sink."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import mln
from temporal.links.storage import model_path
from temporal.pipeline.collections import sinks
from temporal.pipeline.collections.inputs import JSON_LINES, STDIN
from temporal.pipeline.collections.job import Job
from temporal.reports import FORMATS

_FORM_OF_SUFFIX = {
    **{its_format.suffix: form for form, its_format in FORMATS.items()},
    **dict.fromkeys(JSON_LINES, "json"),
    ".xml": "timeml",
    ".timeml": "timeml",
    ".htm": "html",
}


def prepared(output: mln.PathLike | None) -> Path | None:
    """None for standard output. A name with a final slash is a folder, which this makes."""
    if not output:
        return None
    path = Path(output)
    if mln.support.names_folder(output):
        mln.support.check_output(path, [])
        path.mkdir(exist_ok=True)
    return path


def check_mergeable(output: mln.PathLike | None, form: str | None) -> None:
    path = Path(output or "")
    suffix = path.suffix.lower()
    if (form or _FORM_OF_SUFFIX.get(suffix)) == "timeml":
        raise mln.Error("a TimeML file holds one text, so --merge needs another format")
    if output and (path.is_dir() or mln.support.names_folder(output)):
        raise mln.Error(f"--merge writes one file, but {output} is a folder")
    if suffix in JSON_LINES:
        raise mln.Error(f"--merge writes one chronology, not JSON Lines; use {path.stem}.json")


def default_form(output: Path | None, many: bool) -> str:
    if output is None:
        return "table"
    if output.is_dir() or (many and not output.suffix):
        return "json"
    if output.suffix.lower() not in _FORM_OF_SUFFIX:
        suffixes = ", ".join(_FORM_OF_SUFFIX)
        raise mln.Error(f"cannot tell the format of {output}: give --format, or use {suffixes}")
    return _FORM_OF_SUFFIX[output.suffix.lower()]


def opened(
    output: Path | None,
    inputs: Sequence[Path],
    job: Job,
    many: bool,
    any_failed: Callable[[], bool],
) -> AbstractContextManager[sinks.Sink]:
    many = many and not job.merges
    if output is not None:
        files = [path for path in inputs if str(path) != STDIN]
        if job.model is not None:
            files.append(model_path(job.model))
        mln.support.check_output(output, files)
        suffix = output.suffix.lower()
        if output.is_dir() or (many and suffix not in _FORM_OF_SUFFIX):
            _check_folder(output, inputs, job.form)
            return nullcontext(sinks.Folder(output, job.form))
        if suffix in JSON_LINES:
            if job.form != "json":
                cause = f"{output} is for JSON Lines, so it cannot take the format {job.form}"
                raise mln.Error(cause)
            return nullcontext(sinks.JsonLines(output, job.digest))
        if many and job.form == "json":
            raise mln.Error("many documents need a folder as their output, or a .jsonl file")
    if many and job.form in ("html", "timeml"):
        raise mln.Error("many documents need a folder as their output")
    return sinks.stream(output, job, any_failed)


def _check_folder(output: Path, inputs: Sequence[Path], form: str) -> None:
    suffix = FORMATS[form].suffix
    folder = output.resolve()
    if any(path.suffix == suffix and path.resolve().parent == folder for path in inputs):
        raise mln.Error(
            f"{output} holds inputs that end in {suffix}, like the results; choose another"
        )
