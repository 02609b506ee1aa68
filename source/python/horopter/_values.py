"""Python's values as the texts of `--set`, so that both are read and checked by the same code."""

import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from . import _native

AnyPath = str | os.PathLike[str]
Frames = int | str | Iterable[int] | None
Settings = Mapping[str, Any] | None


def to_text(value: Any) -> str:
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Real):
        return str(int(value)) if isinstance(value, numbers.Integral) else repr(float(value))
    if isinstance(value, Iterable) and not isinstance(value, Mapping | set | bytes):
        return ",".join(map(to_text, value))
    raise TypeError(f"no property takes a {type(value).__name__}")


def flattened(values: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """{"stereo": {"pivot": "left"}} stands for {"stereo.pivot": "left"}."""
    for path, value in values.items():
        if isinstance(value, Mapping):
            yield from ((f"{path}.{inner}", leaf) for inner, leaf in flattened(value))
        else:
            yield path, value


def assignments(settings: Settings) -> list[str]:
    return [f"{path}={to_text(value)}" for path, value in flattened(settings or {})]


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    """Without the arguments that were left out."""
    return {path: value for path, value in values.items() if value is not None}


def frame_list(frames: Frames) -> list[int]:
    """Empty for None, which leaves the choice to the operator."""
    if frames is None:
        return []
    if not (text := to_text(frames)):
        raise _native.UsageError("`frames` has no frames in it; None means the usual ones")
    return _native.parse_frames(text)


def path_list(files: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    if not paths:
        raise _native.UsageError("give at least one file")
    return paths
