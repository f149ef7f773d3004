# KayKit, which has no neck and no shoulders.
version: 1
name: kaykit
sides: [l, r]
marks: ["handslot*"]
slots:
  Hips: hips
  Spine: spine
  Chest: chest
  Head: head
  UpperArm: "upperarm.{side}"
  LowerArm: "lowerarm.{side}"
  Hand: ["hand.{side}", "wrist.{side}"]
  UpperLeg: "upperleg.{side}"
  LowerLeg: "lowerleg.{side}"
  Foot: "foot.{side}"
  Toes: "toes.{side}"
controls:
  - "control-*"
  - "IK-*"
  - "*IK.l"
  - "*IK.r"
