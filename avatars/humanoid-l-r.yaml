# The slots' own names with the side last, as Blender's users and some motion capture have them.
version: 1
name: humanoid
sides: [L, R]
slots:
  Hips: Hips
  Spine: Spine
  Chest: [UpperChest, Chest]
  Neck: Neck
  Head: Head
  Shoulder: "Shoulder.{side}"
  UpperArm: "UpperArm.{side}"
  LowerArm: "LowerArm.{side}"
  Hand: "Hand.{side}"
  UpperLeg: "UpperLeg.{side}"
  LowerLeg: "LowerLeg.{side}"
  Foot: "Foot.{side}"
  Toes: ["Toes.{side}", "Toe.{side}"]
