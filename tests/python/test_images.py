import gc
from pathlib import Path

import horopter
import numpy
import pytest


def noise(seed, channels=3):
    return numpy.random.default_rng(seed).integers(0, 256, (32, 48, channels), "uint8")


def test_arrays_pass_through_unchanged():
    left, right = numpy.random.default_rng(1).random((2, 6, 8, 4), "float32")
    image = horopter.Image(left, right[::-1, ::-1].astype("float64"))
    assert (image.size, image.eyes) == ((8, 6), "both")
    assert (image.left == left).all() and (image.right == right[::-1, ::-1]).all()


def test_an_array_is_shared_read_only_and_outlives_its_image():
    image = horopter.Image(numpy.full((600, 800), 0.25))
    array = image.array()
    assert numpy.shares_memory(array, image.array()) and not array.flags.writeable
    del image
    gc.collect()
    horopter.Image(numpy.zeros((600, 800)))
    assert (array == [0.25, 0.25, 0.25, 1]).all()


def test_bytes_are_srgb():
    assert horopter.Image(numpy.full((1, 1), 188, "uint8")).array()[0, 0, 0] == pytest.approx(0.5029, abs=1e-4)
    assert (horopter.Image(noise(1)).display()[..., :3] == noise(1)).all()


def test_no_eye_is_made_up():
    with pytest.raises(horopter.Error, match="mono"):
        _ = horopter.Image(noise(1)).right
    with pytest.raises(horopter.UsageError, match="two eyes"):
        horopter.Image(noise(1), noise(2)).array()
    with pytest.raises(horopter.UsageError, match="two eyes"):
        numpy.asarray(horopter.Image(noise(1), noise(2)))
    with pytest.raises(horopter.Error, match="differ in size"):
        horopter.Image(noise(1), noise(2)[1:])


@pytest.mark.parametrize("pixels", [[1.0], numpy.zeros((0, 4)), noise(1, 2), noise(1).astype("uint16"), "text"])
def test_other_arrays_are_refused(pixels):
    with pytest.raises((horopter.UsageError, TypeError)):
        horopter.Image(pixels)


def test_files_keep_the_eyes_in_order():
    horopter.write(horopter.Image(noise(1), noise(2)), "pair.png", to="side-by-side")
    horopter.convert("pair.png", "%V.png", layout="side-by-side")
    assert (horopter.read("left.png").display()[..., :3] == noise(1)).all()
    pair = horopter.read("%V.png")
    assert (pair.display("right")[..., :3] == noise(2)).all()
    assert (pair.pack("top-bottom").array()[:32] == pair.left).all()
    assert (pair.pack("cross-eyed").unpack("cross-eyed").right == pair.right).all()


def test_passes_and_projection_survive_a_file(shot):
    dome = horopter.render_image(shot, size=(16, 16), set={"camera.type": "equirectangular"})
    depths = [numpy.full((16, 16), depth) for depth in (2.0, 3.0)]
    horopter.write(horopter.Image(dome.left, dome.right, passes={"depth": depths}, like=dome), "dome.exr")
    assert (horopter.read("dome.exr").array("right", "depth") == 3).all()
    assert horopter.info("dome.exr")["projection"]["type"] == "equirectangular"


def test_movies():
    images = (
        horopter.Image(*[numpy.full((32, 48), grey + eye, "uint8") for eye in (0, 20)]) for grey in (50, 100, 150)
    )
    horopter.write(images, "a.mp4", frames="1-3")
    greys = {frame: image.display("right")[..., :3].mean() for frame, image in horopter.read_frames("a.mp4")}
    assert greys == pytest.approx({1: 70, 2: 120, 3: 170}, abs=2)


def test_a_movie_that_fails_leaves_nothing():
    with pytest.raises(horopter.UsageError, match="frame 2"):
        horopter.write([horopter.Image(noise(1)), horopter.Image(noise(1)[2:])], "a.mp4")
    assert not list(Path().iterdir())
