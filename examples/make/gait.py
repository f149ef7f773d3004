"""Walk and run cycles. A stance foot moves backwards at exactly the gait's speed, so it stays planted."""

import math
from dataclasses import dataclass, replace

from mathutils import Vector

from body import SIDES, Body, X, Z
from curves import ease, hermite, keyed
from pose import FPS, Arm, Foot, Pose, hip_position, planted

# Short of straight, because a knee snaps as the leg reaches its full length.
MAX_EXTENSION = 0.994


@dataclass(frozen=True)
class Gait:
    """Shares are of one cycle of two steps, lengths in leg lengths, and angles in degrees."""

    speed: float  # m/s
    frames: int
    stance_share: float = 0.6
    strike_ahead: float = 0.4  # The share of the stance's travel that lies in front of the hips.
    strike_pitch: float = -18.0
    push_pitch: float = 50.0
    lift: float = 0.045
    follow_through: float = 1.0  # The share of the ground's speed that a foot keeps as it leaves and lands.
    bob: float = 0.021  # Negative sinks at mid-stance, as runners do.
    sway: float = 0.022
    lean: float = 3.0
    arm_swing: float = 22.0
    elbow: float = 20.0
    finger_curl: float = 0.0

    @property
    def stride(self) -> float:
        return self.speed * self.frames / FPS


def stance_foot(body: Body, gait: Gait, side: str, phase: float) -> Foot:
    progress = phase / gait.stance_share
    heel_rise = max(0.0, (progress - 0.55) / 0.45) ** 2
    pitch = gait.strike_pitch * (1 - ease(progress, 0.0, 0.22)) + gait.push_pitch * heel_rise
    return planted(body, side, gait.stride * (gait.stance_share * gait.strike_ahead - phase), pitch)


def swing_foot(body: Body, gait: Gait, side: str, phase: float) -> Foot:
    swing_share = 1 - gait.stance_share
    progress = (phase - gait.stance_share) / swing_share
    strike = gait.stride * gait.stance_share * gait.strike_ahead
    slope = -gait.stride * swing_share * gait.follow_through
    ahead = hermite(progress, strike - gait.stride * gait.stance_share, strike, slope, slope)
    pitch = hermite(progress, gait.push_pitch, gait.strike_pitch, gait.push_pitch * 2, 0.0)
    foot = planted(body, side, ahead, pitch)
    lift = gait.lift * body.leg_length * math.sin(math.pi * progress)
    toe_pitch = min(pitch, pitch * keyed(progress, [(0.0, 0.0), (0.6, 1.0)]))
    return Foot(foot.ankle + Z * lift, pitch, toe_pitch)


def gait_pose(body: Body, gait: Gait, phase: float) -> Pose:
    """The left heel strikes at phase 0."""
    left_leads = math.cos(math.tau * phase)
    from_mid_stance = math.tau * (phase - gait.stance_share * 0.46)
    on_left = math.cos(from_mid_stance)
    bounce = math.cos(2 * from_mid_stance)
    arms, feet = [], []
    for side, sign in SIDES.items():
        own_phase = (phase + (1 - sign) / 4) % 1.0
        place = stance_foot if own_phase <= gait.stance_share else swing_foot
        foot = place(body, gait, side, own_phase)
        feet.append(replace(foot, ankle=foot.ankle - X * sign * body.hip_x * 0.1))
        # The forearm trails the upper arm a little, which keeps the swing from looking stiff.
        elbow = gait.elbow - 11 * sign * math.cos(math.tau * (phase - 0.06))
        arms.append(Arm(body.arm_spread, -gait.arm_swing * (sign * left_leads + 0.2), elbow))
    return Pose(
        hips_shift=(X * gait.sway * on_left + Z * gait.bob * bounce) * body.leg_length,
        hips_turn=Vector((gait.lean * 0.6, -2 * on_left, -6 * left_leads)),
        chest_turn=Vector((gait.lean, 1.2 * on_left, 6 * left_leads)),
        head_turn=Vector((gait.lean * 0.3 - bounce, 0, left_leads)),
        arms=tuple(arms),
        feet=tuple(feet),
        finger_curl=gait.finger_curl,
    )


def headroom(body: Body, pose: Pose) -> float:
    """How far the hips can rise with both feet still in reach."""
    longest = body.leg_length * MAX_EXTENSION
    legs = [hip_position(body, pose, side) - foot.ankle for side, foot in zip(SIDES, pose.feet, strict=True)]
    return float(min(math.sqrt(longest**2 - leg.xy.length_squared) - leg.z for leg in legs))


def cycle(body: Body, gait: Gait, *, travels: bool) -> list[Pose]:
    """One pose a frame. The last repeats the first, a stride further on if the clip travels."""
    poses = [gait_pose(body, gait, frame / gait.frames) for frame in range(gait.frames + 1)]
    rise = Z * min(headroom(body, pose) for pose in poses)
    step = gait.speed / FPS if travels else 0.0
    return [replace(p, hips_shift=p.hips_shift + rise, travel=step * frame) for frame, p in enumerate(poses)]
