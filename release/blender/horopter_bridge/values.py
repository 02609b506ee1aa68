"""Values as a shot file writes them."""

import math
import os
from collections.abc import Iterable
from typing import Any

Value = bool | int | float | str | list[float]
Values = dict[str, Value]  # By their paths in a shot file.
JsonObject = dict[str, Any]


def clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def degrees(angles: Iterable[float]) -> list[float]:
    return [round(math.degrees(angle), 5) for angle in angles]


def nested(values: Values) -> JsonObject:
    """From {"a.b": 1} to {"a": {"b": 1}}."""
    tree: JsonObject = {}
    for path, value in values.items():
        *groups, name = path.split(".")
        branch = tree
        for group in groups:
            branch = branch.setdefault(group, {})
        branch[name] = value
    return tree


def write_whole(path: str, data: bytes) -> None:
    with open(partial := f"{path}.{os.getpid()}.part", "wb") as file:
        file.write(data)
    os.replace(partial, path)
