# Every key of an avatar.
version: 1
source: model.bvh
rig: mocap
scale: auto
height: 1.7
up: +Y
forward: auto
reference: model.bvh
slots:
  Hips: Hips
  Spine: 'Spine'
  Neck: ~
  Head: Spine/Head
  left_upper_arm: "LeftArm"
  LeftLowerArm: LeftForeArm
  LeftHand: LeftHand
  RightUpperArm: RightArm
  RightLowerArm: RightForeArm
  RightHand: RightHand
  LeftUpperLeg: LeftUpLeg
  LeftLowerLeg: LeftLeg
  LeftFoot: LeftFoot
  LeftToes: LeftFoot_End
  RightUpperLeg: RightUpLeg
  RightLowerLeg: RightLeg
  RightFoot: RightFoot
extras: {Jaw: null}
offsets:
  LeftUpperArm: &out [0, 0, 5]
  RightUpperArm: *out
