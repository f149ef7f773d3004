# Mixamo, under any namespace.
version: 1
name: mixamo
sides: [Left, Right]
marks: ["mixamorig*", "*HeadTop_End"]
slots:
  Hips: Hips
  Spine: Spine
  Chest: [Spine2, Spine1]
  Neck: Neck
  Head: Head
  Shoulder: "{side}Shoulder"
  UpperArm: "{side}Arm"
  LowerArm: "{side}ForeArm"
  Hand: "{side}Hand"
  UpperLeg: "{side}UpLeg"
  LowerLeg: "{side}Leg"
  Foot: "{side}Foot"
  Toes: "{side}ToeBase"
