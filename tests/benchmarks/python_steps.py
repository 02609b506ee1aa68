"""Times what scripts do with the Python module, for main.py.

usage: horopter --python python_steps.py shot|picture FILE
"""

import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print("timed", name, time.perf_counter() - wall, time.process_time() - cpu, megabytes)


with timed("import"):
    import horopter


def time_shot(path: str) -> None:
    with timed("open"):
        shot = horopter.open(path)
    names = list(shot.objects)
    with timed("read-each"):
        places = [shot.objects[name].location for name in names]
    with timed("move-each"):
        for name, (x, y, z) in zip(names, places, strict=True):
            shot.objects[name].location = x, y, z + 0.1
    with timed("key-each"):
        for name in names:
            shot.objects[name].set_key("scale", 5, (1, 2, 1))
    with timed("add-each"):
        for name in names:
            shot.objects.add(f"{name} marker", type="empty").set_key("location", 2, (0, 0, 1))
    with timed("remove-each"):
        for name in names:
            del shot.objects[f"{name} marker"]
    with timed("matrix-of-a-tenth"):
        for name in names[::10]:
            shot.world_matrix(name, 3)
    with timed("undo-all"):
        while shot.undo():
            pass
    with timed("depth"):
        horopter.depth_range(shot, 2)
    with timed("save"):
        horopter.save(shot, "a.hshot")
    with timed("open-keyed"):
        horopter.open("a.hshot")


def time_picture(path: str) -> None:
    with timed("read"):
        pair = horopter.read(path)
    with timed("from-arrays"):
        swapped = horopter.Image(pair.right, pair.left)
    with timed("pack"):
        swapped.pack("anaglyph").display()
    with timed("write"):
        horopter.write(swapped, "a.jps")


{"shot": time_shot, "picture": time_picture}[sys.argv[1]](sys.argv[2])
