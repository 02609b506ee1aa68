"""A studio's own depth rule: horopter --python depth_rule.py SCENE SUBJECT OUT.hshot

The subject stays on the screen. The eyes part until -1% in front, +1.5% behind or a fifth of its distance.
"""

import sys

import horopter

scene, name, output = sys.argv[1:] if len(sys.argv) == 4 else sys.exit(__doc__)
shot = horopter.open(scene, set={"camera.stereo.convergence_mode": "offaxis", "camera.sensor_fit": "horizontal"})
for frame in range(shot.scene.frame_start, shot.scene.frame_end + 1):
    if (seen := horopter.depth_range(shot, frame)) and (subject := horopter.depth_of(shot, name, frame)):
        # Parallax, as a share of the width, is focal * interocular * (1 / convergence - 1 / depth).
        focal = shot.camera.get("lens", frame) / shot.camera.get("sensor_width", frame)
        strain = max((1 / seen.near - 1 / subject) / 0.01, (1 / subject - 1 / seen.far) / 0.015, 5 / (focal * subject))
        shot.camera.stereo.set_key("convergence_distance", frame, subject, "linear")
        shot.camera.stereo.set_key("interocular_distance", frame, 1 / (focal * strain), "linear")
horopter.save(shot, output)
print(horopter.check(shot))
