# The slots' own names, which Unity and VRM share.
version: 1
name: humanoid
sides: [Left, Right]
slots:
  Hips: Hips
  Spine: Spine
  Chest: [UpperChest, Chest]
  Neck: Neck
  Head: Head
  Shoulder: "{side}Shoulder"
  UpperArm: "{side}UpperArm"
  LowerArm: "{side}LowerArm"
  Hand: "{side}Hand"
  UpperLeg: "{side}UpperLeg"
  LowerLeg: "{side}LowerLeg"
  Foot: "{side}Foot"
  Toes: "{side}Toes"
