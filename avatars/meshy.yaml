# Meshy. Its spine counts down: Spine02 is the lowest.
version: 1
name: meshy
sides: [Left, Right]
marks: [headfront, "*Spine02"]
slots:
  Hips: Hips
  Spine: Spine02
  Chest: Spine
  Neck: neck
  Head: Head
  Shoulder: "{side}Shoulder"
  UpperArm: "{side}Arm"
  LowerArm: "{side}ForeArm"
  Hand: "{side}Hand"
  UpperLeg: "{side}UpLeg"
  LowerLeg: "{side}Leg"
  Foot: "{side}Foot"
  Toes: "{side}ToeBase"
