"""What shots and edits share: a state that is replaced and never changed, and so undo."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, Self, TypeVar

from . import _native
from ._job import Renderer
from ._struct import Struct
from ._values import Settings

State = TypeVar("State", _native.Shot, _native.Edit)

# A script may make millions of changes, and each step keeps what it replaced.
UNDO_STEPS = 256


class Document(Struct, Generic[State]):
    def __init__(self, state: State, renderer: Renderer) -> None:
        self._path = ""
        self._state: State = state
        self._renderer = renderer
        self._frame: float | None = None
        self._past: deque[State] = deque(maxlen=UNDO_STEPS)
        self._future: list[State] = []
        self._open_steps = 0

    @property
    def _document(self) -> Self:  # type: ignore[override]
        return self

    @property
    def frame(self) -> float:
        """The frame at which attributes are read: the first, until it is set."""
        return self._first_frame() if self._frame is None else self._frame

    @frame.setter
    def frame(self, frame: float) -> None:
        self._frame = float(frame)

    def undo(self) -> bool:
        """Returns whether there was a step to take back."""
        return self._travel(self._past, self._future)

    def redo(self) -> bool:
        return self._travel(self._future, self._past)

    @contextmanager
    def undo_step(self) -> Iterator[None]:
        """The changes in a `with` block are one step, and are all taken back if it raises."""
        before = self._state
        self._open_steps += 1
        try:
            yield
        except BaseException:
            self._state = before
            raise
        finally:
            self._open_steps -= 1
        if not self._open_steps and self._state is not before:
            self._past.append(before)
            self._future.clear()

    def copy(self) -> Self:
        """Quick at any size: the two share all that neither changes. The copy has nothing to undo."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        Document.__init__(other, self._state, self._renderer)
        other._frame = self._frame
        return other

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _copied: object) -> Self:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._state.equals(other._state)

    def _travel(self, source: deque[State] | list[State], destination: deque[State] | list[State]) -> bool:
        if self._open_steps:
            raise _native.UsageError("undo and redo cannot be used inside undo_step()")
        if not source:
            return False
        destination.append(self._state)
        self._state = source.pop()
        return True

    def _change(self, change: Callable[[State], State]) -> None:
        with self.undo_step():
            self._state = change(self._state)

    def _set(self, path: str, text: str) -> None:
        self._change(lambda state: state.with_value(path, text))

    def _with(self, settings: Settings) -> State:
        """The state with other settings, for one job."""
        changed = self.copy()
        changed.update(settings or {})
        return changed._state

    def _kinds(self, path: str) -> dict[str, str]:
        return dict(self._state.members(path))

    def _first_frame(self) -> int:
        return 1
