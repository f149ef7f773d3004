# Quaternius, whose feet hang off the root.
version: 1
name: quaternius
sides: [L, R]
marks: ["PT.*", "PoleTarget*", Abdomen]
slots:
  Hips: [Body, Hips]
  Spine: Abdomen
  Chest: [Chest, Torso]
  Neck: Neck
  Head: Head
  Shoulder: "Shoulder.{side}"
  UpperArm: "UpperArm.{side}"
  LowerArm: "LowerArm.{side}"
  Hand: ["Hand.{side}", "Palm.{side}", "Wrist.{side}", "Fist.{side}"]
  UpperLeg: "UpperLeg.{side}"
  LowerLeg: "LowerLeg.{side}"
  Foot: "Foot.{side}"
controls:
  - "PT.*"
  - "PoleTarget*"
