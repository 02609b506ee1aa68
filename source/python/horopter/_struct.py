"""Properties as attributes. These objects hold no values, only a path into a document, so they follow its undo."""

from __future__ import annotations

import keyword
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, cast, get_args

from . import _native
from ._values import flattened, to_text

if TYPE_CHECKING:
    from ._document import Document

Interpolation = Literal["constant", "linear", "smooth"]
INTERPOLATIONS: tuple[Interpolation, ...] = get_args(Interpolation)


class Keyframe(NamedTuple):
    frame: float
    value: Any
    interpolation: Interpolation


class Struct:
    """A group of properties. Every path is relative to it."""

    _document: Document[Any]
    _path: str

    def __init__(self, document: Document[Any], path: str) -> None:
        self._document = document
        self._path = path

    def get(self, path: str, frame: float | None = None) -> Any:
        """The value at a frame; by default at the document's `frame`."""
        document = self._document
        return document._state.get(self._to(path), document.frame if frame is None else frame)

    def set(self, path: str, value: Any) -> None:
        """For all frames: like `--set`, it replaces any keyframes."""
        if isinstance(value, Mapping):
            self.update({path: value})
        else:
            self._document._set(self._to(path), to_text(value))

    def update(self, values: Mapping[str, Any]) -> None:
        """Sets many paths as one step of undo: all of them or, if one is wrong, none."""
        with self._document.undo_step():
            for path, value in flattened(values):
                self.set(path, value)

    def set_key(self, path: str, frame: float, value: Any, interpolation: Interpolation = "smooth") -> None:
        if interpolation not in INTERPOLATIONS:
            raise _native.UsageError(f"interpolation is one of {', '.join(INTERPOLATIONS)}, not {interpolation!r}")
        curve = INTERPOLATIONS.index(interpolation)
        self._document._change(lambda state: state.with_key(self._to(path), frame, to_text(value), curve))

    def remove_key(self, path: str, frame: float) -> None:
        if not any(key.frame == frame for key in self.keyframes(path)):
            raise _native.UsageError(f"{self._to(path)} has no keyframe at frame {frame}")
        self._document._change(lambda state: state.without_key(self._to(path), frame))

    def keyframes(self, path: str) -> list[Keyframe]:
        self.get(path)  # A wrong path is an error, not a property with no keyframes.
        keys = self._document._state.keys(self._to(path))
        return [Keyframe(frame, value, INTERPOLATIONS[curve]) for frame, value, curve in keys]

    __getitem__ = get
    __setitem__ = set
    __iter__ = None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._document._kinds(self._path)]

    def __repr__(self) -> str:
        return f"<horopter {self._path or type(self).__name__}: {', '.join(self._document._kinds(self._path))}>"

    def _to(self, path: str) -> str:
        return f"{self._path}.{path}" if self._path else path

    def _kind(self, name: str) -> str:
        if kind := self._document._kinds(self._path).get(name):
            return kind
        try:
            self.get(name)
        except _native.UsageError as error:
            raise AttributeError(str(error)) from None
        return "value"

    # Hidden from type checkers, so that they know only the properties in the stubs.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_"):
                raise AttributeError(name)
            name = _property_name(name)
            match self._kind(name):
                case "struct":
                    return Struct(self._document, self._to(name))
                case "collection":
                    return Collection(self, name)
                case "table":
                    return Table(self, name)
                case "file":
                    return Path(text) if (text := self.get(name)) else None
            return self.get(name)

        def __setattr__(self, name: str, value: Any) -> None:
            if name.startswith("_") or isinstance(getattr(type(self), name, None), property):
                object.__setattr__(self, name, value)
            else:
                self._kind(_property_name(name))
                self.set(_property_name(name), value)


def _property_name(attribute: str) -> str:
    """A property that is called `from` or `in` is the attribute `from_` or `in_`."""
    return attribute[:-1] if attribute.endswith("_") and keyword.iskeyword(attribute[:-1]) else attribute


Item = TypeVar("Item")


class _Named(Mapping[str, Item]):
    def __init__(self, owner: Struct, name: str) -> None:
        self._owner = owner
        self._document = owner._document
        self._name = name
        self._path = owner._to(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._document._state.names_in(self._owner._path, self._name))

    def __len__(self) -> int:
        return self._document._state.count_in(self._owner._path, self._name)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._document._state.holds(self._owner._path, self._name, name)

    def __repr__(self) -> str:
        return f"<horopter {self._path}: {', '.join(self)}>"

    def _path_of(self, name: str) -> str:
        if name not in self:
            raise KeyError(f"{self._path} holds nothing called {name!r}")
        return f"{self._path}.{name}"


class Collection(_Named[Item]):
    """Objects, materials, nodes and the like, by name."""

    def __getitem__(self, name: str) -> Item:
        return cast(Item, Struct(self._document, self._path_of(name)))

    def __delitem__(self, name: str) -> None:
        self._path_of(name)
        self._document._change(lambda state: state.without_item(self._path, name))

    def add(self, name: str, /, **values: Any) -> Item:
        """A new item with these properties. The name must be free."""
        if not name or name in self:
            raise _native.UsageError(f"{self._path} cannot take another item called {name!r}")
        with self._document.undo_step():
            self._document._change(lambda state: state.with_item(self._path, name))
            # The type decides which other properties there are.
            ordered = sorted(values.items(), key=lambda entry: entry[0] != "type")
            Struct(self._document, self._path_of(name)).update({_property_name(key): value for key, value in ordered})
            if "type" in self._document._kinds(self._path_of(name)) and not self._owner.get(
                f"{self._name}.{name}.type"
            ):
                raise _native.UsageError(f"an item of {self._path} needs a type")
        return self[name]


class Table(_Named[Any]):
    """Values by name, such as the inputs of a node."""

    def __getitem__(self, name: str) -> Any:
        return self._document.get(self._path_of(name))

    def __setitem__(self, name: str, value: Any) -> None:
        self._document.set(f"{self._path}.{name}", value)
