"""Pictures as NumPy arrays, and their files. NumPy is imported when first needed, since it is slow to start."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._job import OnProgress, pass_on_messages, run
from ._values import AnyPath, Frames, Settings, assignments, frame_list, given, path_list

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

Eye = Literal["left", "right"]
Eyes = Literal["mono", "left", "right", "both"]
EYES: tuple[Eyes, ...] = ("mono", "left", "right", "both")


class Image:
    """One picture or a stereo pair, which never changes.

    Its arrays are read-only, of the shape (height, width, 4) with rows from the top, and hold linear, premultiplied
    Rec.709 as float32.
    """

    def __init__(
        self,
        *views: ArrayLike,
        passes: Mapping[str, Sequence[ArrayLike]] | None = None,
        like: Image | None = None,
    ) -> None:
        """`Image(pixels)` or `Image(left, right)`, each grey, RGB or RGBA.

        Floats are linear and premultiplied; uint8 is sRGB with straight alpha. `passes` has an array for each
        view. `like` gives the projection and the shape of a pixel.
        """
        if len(views) not in (1, 2):
            raise TypeError("an image has one view, or a left and a right")
        first, *others = map(_color, views)
        made = first.joined(others[0]) if others else first
        for name, arrays in (passes or {}).items():
            planes = [_with_channels(array).astype("float32", order="C", copy=False) for array in arrays]
            if not name or [plane.shape for plane in planes] != [(*made.size()[::-1], planes[0].shape[2])] * len(views):
                raise _native.UsageError(f"the pass {name!r} needs one array of the picture's size for each view")
            for index, plane in enumerate(planes):
                made = made.with_pass(name, index, plane)
        self._native: _native.Image = made.shaped_like(like._native) if like else made

    @classmethod
    def _of(cls, native: _native.Image) -> Image:
        image = cls.__new__(cls)
        image._native = native
        return image

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of one eye."""
        return self._native.size()

    @property
    def eyes(self) -> Eyes:
        return EYES[self._native.eyes()]

    @property
    def left(self) -> NDArray[numpy.float32]:
        """Raises an Error if the image lacks this eye: a mono one has neither."""
        return self.array("left")

    @property
    def right(self) -> NDArray[numpy.float32]:
        return self.array("right")

    @property
    def passes(self) -> list[str]:
        return self._native.passes()

    def array(self, eye: Eye | None = None, name: str = "") -> NDArray[numpy.float32]:
        """The colour or, with a name, a pass, with no copy made. Only a pair needs `eye`."""
        pixels = self._native.pixels(_eye_name(eye), name)
        return pixels[:, :, 0] if pixels.shape[2] == 1 else pixels

    def display(self, eye: Eye | None = None, *, view: str = "Standard", exposure: float = 0.0) -> NDArray[numpy.uint8]:
        """As 8-bit sRGB with straight alpha."""
        return self._native.display(_eye_name(eye), view, exposure)

    def pack(self, mode: str, **display: Any) -> Image:
        """Both eyes in one picture, such as "anaglyph". It also takes `glasses`, `method` and `swap_eyes`."""
        return Image._of(self._native.packed(assignments({"mode": mode, **display})))

    def unpack(self, mode: str, *, swap_eyes: bool = False) -> Image:
        return Image._of(self._native.unpacked(assignments({"mode": mode, "swap_eyes": swap_eyes})))

    def with_disparity(self) -> Image:
        """With the pass "disparity", found by matching the eyes unless it is there."""
        return Image._of(run(lambda _: self._native.with_disparity()))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.array().astype(dtype or "float32", copy=bool(copy))

    def __repr__(self) -> str:
        return f"<horopter.Image {self.size[0]}x{self.size[1]}, {'stereo' if self.eyes == 'both' else self.eyes}>"


def _eye_name(eye: Eye | None) -> str:
    if eye not in ("left", "right", None):
        raise _native.UsageError(f"an eye is 'left' or 'right', not {eye!r}")
    return eye or ""


def _with_channels(pixels: ArrayLike) -> NDArray[Any]:
    import numpy

    array = numpy.asarray(pixels)
    if array.ndim not in (2, 3) or not array.size:
        raise _native.UsageError(
            f"a picture's shape is (height, width) or (height, width, channels), not {array.shape}"
        )
    return numpy.atleast_3d(array)


def _color(pixels: ArrayLike) -> _native.Image:
    import numpy

    array = _with_channels(pixels)
    is_bytes = array.dtype == numpy.uint8
    if not is_bytes and array.dtype.kind != "f":
        raise TypeError(f"pixels are floats of linear light or uint8 of sRGB, not {array.dtype}")
    if array.shape[2] not in (1, 3, 4):
        raise _native.UsageError(f"a picture has 1, 3 or 4 channels, not {array.shape[2]}")
    if array.shape[2] < 4:
        rgba = numpy.full((*array.shape[:2], 4), 255 if is_bytes else 1, "uint8" if is_bytes else "float32")
        rgba[:, :, :3] = array
        array = rgba
    if is_bytes:
        return _native.Image.from_bytes(numpy.ascontiguousarray(array))
    return _native.Image.from_rgba(numpy.ascontiguousarray(array, "float32"))


def read_frames(
    *files: AnyPath, frames: Frames = None, layout: str = "auto", color_space: str = ""
) -> Iterator[tuple[int, Image]]:
    """Each frame of a movie or a sequence, with its number: one stereo file, a left and a right, or a pattern."""
    source = _native.Source.open(path_list(files), assignments({"layout": layout, "color_space": color_space}))
    for frame in frame_list(frames) or source.frames():
        image = Image._of(source.image(frame))
        pass_on_messages()
        yield frame, image


def read(*files: AnyPath, frame: int | None = None, layout: str = "auto", color_space: str = "") -> Image:
    """One picture; of a movie or a sequence, by default the first."""
    return next(read_frames(*files, frames=frame, layout=layout, color_space=color_space))[1]


def write(
    images: Image | Iterable[Image],
    output: AnyPath,
    *,
    frames: Frames = None,
    to: str | None = None,
    fps: float = 24.0,
    set: Settings = None,
) -> list[Path]:
    """A still, a sequence or a movie. A generator of images needs `frames`. `set` takes the paths under `output.`."""
    images = [images] if isinstance(images, Image) else images
    if frames is None and not isinstance(images, Sized):
        raise _native.UsageError("give `frames`, since the images cannot be counted beforehand")
    numbers = frame_list(range(1, len(images) + 1) if frames is None and isinstance(images, Sized) else frames)
    settings = assignments({**(set or {}), **given({"output.display.mode": to})})
    if not fps > 0 or any(not setting.startswith("output.") for setting in settings):
        raise _native.UsageError("writing takes a frame rate above 0, and only the paths under `output.`")
    first = next(remaining := iter(images), None)
    if first is None:
        raise _native.UsageError("there are no images to write")
    delivery = _native.Delivery(output, settings, first._native, numbers, fps)
    try:
        for frame, image in itertools.zip_longest(numbers, itertools.chain([first], remaining)):
            if frame is None or image is None:
                raise _native.UsageError(f"the images are not as many as the {len(numbers)} frames")
            if (image.size, image.eyes) != (first.size, first.eyes):
                raise _native.UsageError(f"frame {frame} is {image}, but the first is {first}")
            delivery.write(frame, image._native)
        return delivery.finish()
    finally:
        del delivery  # Discards an unfinished movie now, though a traceback keeps this frame.
        pass_on_messages()


def convert(
    inputs: AnyPath | Iterable[AnyPath],
    output: AnyPath,
    *,
    frames: Frames = None,
    to: str | None = None,
    layout: str | None = None,
    to_projection: str | None = None,
    from_projection: str | None = None,
    size: Sequence[int] | None = None,
    warp: AnyPath | None = None,
    set: Settings = None,
    progress: OnProgress = None,
) -> list[Path]:
    """Stereo pictures or movies, from any layout or projection to any other. `layout` is `--from`."""
    shorthands = {
        "output.display.mode": to,
        "input.layout": layout,
        "camera.type": to_projection,
        "input_camera.type": from_projection,
        "size": size,
        "warp_mesh": warp,
    }
    settings, files, chosen = assignments(set) + assignments(given(shorthands)), path_list(inputs), frame_list(frames)
    return run(lambda job: _native.convert(files, output, settings, chosen, job), progress)
