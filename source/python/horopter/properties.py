"""The types of a shot's parts, for annotations. Their stubs are generated; when a script runs, all are one class."""

from ._struct import Struct


def __getattr__(name: str) -> type[Struct]:
    if name[:1].isupper():
        return Struct
    raise AttributeError(name)
