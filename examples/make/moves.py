"""The takes of moves.fbx, for a body of about 1.7 m."""

import math
from dataclasses import replace

from mathutils import Vector

from body import SIDES, Body, X, Z
from curves import ease, hermite, keyed
from gait import Gait, cycle
from pose import FPS, Arm, Foot, Pose, mix, planted

GRAVITY = 9.81
WALK = Gait(speed=1.3, frames=30)
RUN = Gait(
    speed=3.5,
    frames=20,
    stance_share=0.3,
    strike_ahead=0.36,
    strike_pitch=-8.0,
    lift=0.3,
    follow_through=0.4,
    bob=-0.035,
    sway=0.01,
    lean=11.0,
    arm_swing=36.0,
    elbow=85.0,
)


def standing(body: Body) -> Pose:
    return Pose(
        hips_shift=Z * -0.012,
        hips_turn=Vector(),
        chest_turn=Vector(),
        head_turn=Vector(),
        arms=(Arm(body.arm_spread),) * 2,
        feet=tuple(planted(body, side) for side in SIDES),
    )


def idle(body: Body, phase: float) -> Pose:
    sway, breath = math.sin(math.tau * phase), math.sin(2 * math.tau * phase)
    pose = standing(body)
    return replace(
        pose,
        hips_shift=pose.hips_shift + X * 0.018 * sway,
        hips_turn=Vector((0, -1.5 * sway, 0)),
        chest_turn=Vector((1.2 * breath, -sway, 2 * sway)),
        head_turn=Vector((-breath, 0, 7 * sway)),
        arms=(Arm(body.arm_spread + breath, elbow=14 + 2 * breath),) * 2,
    )


def wave(body: Body, seconds: float) -> Pose:
    pose = standing(body)
    waving = replace(
        pose,
        hips_shift=pose.hips_shift + X * 0.02,
        chest_turn=Vector((0, 4, 0)),
        head_turn=Vector((0, -5, -4)),
        arms=(pose.arms[0], Arm(85, elbow=75 + 22 * math.sin(math.tau * 2.5 * seconds), twist=80)),
    )
    return mix(pose, waving, keyed(seconds, [(0.0, 0.0), (0.45, 1.0), (1.55, 1.0), (2.0, 0.0)]))


def jump(body: Body, seconds: float) -> Pose:
    """A jump on the spot whose flight is a true parabola."""
    crouched, takeoff, landing, absorbed, recovered = 0.4, 0.6, 1.1, 1.3, 1.7
    launch_speed = GRAVITY * (landing - takeoff) / 2
    stand, crouch, tiptoe, tiptoe_pitch = standing(body).hips_shift.z, -0.24, 0.04, 40.0
    flight = 0.0
    if seconds < crouched:
        height = keyed(seconds, [(0.0, stand), (crouched, crouch)])
    elif seconds < takeoff:
        span = takeoff - crouched
        height = hermite((seconds - crouched) / span, crouch, tiptoe, 0.0, launch_speed * span)
    elif seconds < landing:
        flight = GRAVITY / 2 * (seconds - takeoff) * (landing - seconds)
        height = tiptoe + flight
    elif seconds < absorbed:
        span = absorbed - landing
        height = hermite((seconds - landing) / span, tiptoe, crouch, -launch_speed * span, 0.0)
    else:
        height = keyed(seconds, [(absorbed, crouch), (recovered, stand)])

    depth = max(0.0, (height - stand) / (crouch - stand))
    pitch = tiptoe_pitch * (ease(seconds, takeoff - 0.1, takeoff) - ease(seconds, landing, landing + 0.1))
    feet = [planted(body, side, pitch=pitch) for side in SIDES]
    swing = keyed(seconds, [(0.0, 0), (crouched, -35), (0.75, 125), (absorbed, 50), (recovered, 0)])
    return Pose(
        hips_shift=Vector((0, 0.11 * depth, height)),
        hips_turn=X * 24 * depth,
        chest_turn=X * 38 * depth,
        head_turn=X * 10 * depth,
        arms=(Arm(body.arm_spread + 8 * depth, swing, 14 + 16 * depth + 60 * flight),) * 2,
        feet=tuple(Foot(foot.ankle + Z * flight * 1.5, pitch, flight * 90) for foot in feet),
    )


def slide(body: Body) -> list[Pose]:
    """Out of a run, feet first along the floor, and up into the run again, at the run's speed."""
    run = cycle(body, RUN, travels=False)
    low = Pose(
        hips_shift=Z * (0.2 - body.joints["Hips"].head.z),
        hips_turn=X * -52,
        chest_turn=Vector((-42, 0, -12)),
        head_turn=X * -8,
        arms=(Arm(25, 35, 55), Arm(60, -45, 25)),
        feet=(planted(body, "Left", 0.74, -45), planted(body, "Right", 0.45)),
    )
    poses = []
    for frame in range(2 * RUN.frames + 1):
        share = keyed(frame, [(2, 0.0), (12, 1.0), (26, 1.0), (39, 0.0)])
        poses.append(replace(mix(run[frame % RUN.frames], low, share), travel=RUN.speed * frame / FPS))
    return poses


def takes(body: Body) -> dict[str, list[Pose]]:
    return {
        "Idle": [idle(body, frame / 72) for frame in range(73)],
        "Walk": cycle(body, WALK, travels=True),
        "Run": cycle(body, RUN, travels=True),
        "Jump": [jump(body, frame / FPS) for frame in range(52)],
        "Slide": slide(body),
        "Wave": [wave(body, frame / FPS) for frame in range(61)],
    }
