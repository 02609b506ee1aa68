from pathlib import Path

import horopter
import pytest


@pytest.fixture
def edit(shot):
    """The card lies on the screen in one shot, and 3% in front of it in the next."""
    shot.scene.frame_end = 12
    shot.objects["Wall"].visible = False
    for name, convergence in ("calm", 2), ("near", 5):
        shot.camera.stereo = {"interocular_distance": 0.1, "convergence_distance": convergence}
        horopter.save(shot, f"{name}.hshot")
    return horopter.open_edit("calm.hshot", "near.hshot")


def places(edit):
    return {name: (strip.start, strip.length, strip.source_start) for name, strip in edit.strips.items()}


def test_cutting(edit):
    start = edit.copy()
    rest = edit.split("near", 17)
    del edit.strips["near"]
    edit.trim("calm", start=3, end=12)
    edit.close_gaps()
    assert edit.add("calm.hshot", frames="5-6", name="again") == "again"
    edit.move("again", by=2)
    assert places(edit) == {"calm": (1, 10, 3), rest: (11, 8, 5), "again": (21, 2, 5)} and edit.last_frame == 22
    horopter.save(edit, "film.hedit")
    assert horopter.open_edit("film.hedit") == edit and "again" in str(horopter.info("film.hedit"))
    assert [edit.undo() for _ in range(7)] == [True] * 6 + [False] and edit == start


def test_easing_mends_a_jump(edit):
    assert "jump" in [fault.kind for fault in horopter.check(edit).faults]
    edit.ease()
    assert edit.strips["near"].keyframes("shift")
    assert "jump" not in [fault.kind for fault in horopter.check(edit).faults]


@pytest.mark.parametrize("make", [horopter.preview, horopter.render])
def test_an_edit_becomes_one_movie(edit, make):
    (movie,) = make(edit, "film.mp4", frames="12-13")
    assert [image.eyes for _, image in horopter.read_frames(movie)] == ["both", "both"]


def test_a_tweak_goes_back_to_its_shot(edit):
    edit.tweak("near", interocular=0.05)
    changed = horopter.open("near.hshot", set={"camera.stereo.interocular_distance": 0.4})
    horopter.save(changed, "near.hshot")
    with pytest.raises(horopter.TweakConflict):
        edit.save_tweak("near")
    edit.save_tweak("near", "combine")
    assert horopter.open("near.hshot").camera.stereo.interocular_distance == pytest.approx(0.2)


def test_lists(edit):
    Path("cut.edl").write_text("001  near V C 00:00:00:01 00:00:00:05 01:00:00:00 01:00:00:04\n")
    assert [(strip.path.name, strip.length) for strip in horopter.import_edl("cut.edl").strips.values()] == [
        ("near.hshot", 4)
    ]
