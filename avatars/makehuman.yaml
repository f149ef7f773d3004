# MakeHuman's default rig. Its spine counts down: spine05 is the lowest.
version: 1
name: makehuman
sides: [L, R]
slots:
  Hips: root
  Spine: spine05
  Chest: spine01
  Neck: neck01
  Head: head
  Shoulder: "clavicle.{side}"
  UpperArm: "upperarm01.{side}"
  LowerArm: "lowerarm01.{side}"
  Hand: "wrist.{side}"
  UpperLeg: "upperleg01.{side}"
  LowerLeg: "lowerleg01.{side}"
  Foot: "foot.{side}"
