"""Writes the type stubs into the built package: the native module's, and those of all properties."""

import json
import keyword
import sys
from pathlib import Path
from typing import Any

from nanobind.stubgen import StubGen

HEADER = '''"""The types of all properties. Made from their descriptions by write_stubs.py."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, overload

from ._struct import Collection, Struct, Table
'''

# What reading a kind of property gives, and what it can be set to.
TYPES = {
    "bool": ("bool", "bool"),
    "int": ("int", "int"),
    "float": ("float", "float"),
    "int2": ("tuple[int, int]", "Sequence[int]"),
    "float2": ("tuple[float, float]", "Sequence[float]"),
    "float3": ("tuple[float, float, float]", "Sequence[float]"),
    "float4": ("tuple[float, float, float, float]", "Sequence[float]"),
    "points": ("tuple[tuple[float, float], ...]", "Sequence[Sequence[float]]"),
    "text": ("str", "str"),
    "file": ("Path | None", "str | os.PathLike[str] | None"),
    "table": ("Table", "Mapping[str, Any]"),
}

Schema = dict[str, Any]


def pascal_case(name: str) -> str:
    return name.title().replace("_", "")


def literal(names: list[str]) -> str:
    return f"Literal[{', '.join(map(repr, names))}]"


def accessors(name: str, gives: str, takes: str | None, doc: str) -> str:
    name += "_" * keyword.iskeyword(name)
    getter = f"    @property\n    def {name}(self) -> {gives}:\n        {doc!r}\n"
    return getter + (f"    @{name}.setter\n    def {name}(self, value: {takes}) -> None: ...\n" if takes else "")


class PropertyStubs:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.classes: list[str] = []

    def add_class(self, schema: Schema, name: str, owner: str = "", base: str = "Struct", more: str = "") -> str:
        """A class is named after the property that first leads to it, and after that one's owner if need be."""
        if schema["id"] not in self.names:
            name = self.names[schema["id"]] = (
                owner.removesuffix("Properties") + name if name in self.names.values() else name
            )
            body = "".join(self.member(entry, name) for entry in schema["properties"]) + more
            self.classes.append(f"class {name}({base}):\n    {schema['help']!r}\n{body}")
        return self.names[schema["id"]]

    def member(self, entry: Schema, owner: str) -> str:
        name, kind = entry["name"], entry["kind"]
        doc = entry["help"] + (
            f" ({', '.join(filter(None, [entry['allowed'], entry['unit']]))})" if entry["allowed"] else ""
        )
        if kind == "struct":
            # `camera.location` and `camera.rotation` are the camera object's.
            pose = "".join(
                accessors(part, *TYPES["float3"], "Of the camera's object") for part in ("location", "rotation")
            )
            held = self.add_class(entry["type"], pascal_case(name), owner, more=pose if name == "camera" else "")
            return accessors(name, held, "Mapping[str, Any]", doc)
        if kind == "collection":
            return accessors(name, self.collection(entry, owner), None, doc)
        if kind == "variant":
            # The properties of whichever type it holds lie beside it.
            names = literal([choice["name"] for choice in entry["choices"]])
            return (
                accessors(name, names, names, doc)
                + "    def __getattr__(self, name: str) -> Any: ...\n"
                + "    def __setattr__(self, name: str, value: Any) -> None: ...\n"
            )
        gives, takes = (literal(entry["items"]),) * 2 if kind == "enum" else TYPES[kind]
        return accessors(name, gives, takes + " | float" * (kind == "float3" and entry["takes_grey"]), doc)

    def collection(self, entry: Schema, owner: str) -> str:
        item = self.add_class(entry["type"], pascal_case(entry["name"]).removesuffix("s"), owner)
        overloads = [
            f"    def add(self, name: str, /, *, {variant['name']}: {literal([choice['name']])}, **values: Any)"
            f" -> {self.add_class(choice, pascal_case(choice['name']) + item, base=item)}: ...\n"
            for variant in entry["type"]["properties"]
            for choice in variant.get("choices", [])
        ]
        if not overloads:
            return f"Collection[{item}]"
        overloads.append(f"    def add(self, name: str, /, **values: Any) -> {item}: ...\n")
        self.classes.append(
            f"class {item}s(Collection[{item}]):\n" + "".join("    @overload\n" + one for one in overloads)
        )
        return f"{item}s"


def main(package: Path) -> None:
    sys.path.insert(0, str(package.parent))
    from horopter import _native

    # Errors go by their public names, which the stub would otherwise import them from.
    for error in _native.Error, *_native.Error.__subclasses__():
        error.__module__ = _native.__name__
    native = StubGen(_native)
    native.put(_native)
    (package / "_native.pyi").write_text(native.get(), encoding="utf-8")

    stubs = PropertyStubs()
    camera = accessors("camera", "Camera", "Mapping[str, Any]", "The active camera, placed in world space")
    stubs.add_class(json.loads(_native.Shot.schema()), "ShotProperties", more=camera)
    stubs.add_class(json.loads(_native.Edit.schema()), "EditProperties")
    (package / "properties.pyi").write_text("\n".join([HEADER, *stubs.classes]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
