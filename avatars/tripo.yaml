# Tripo, whose names are Character Creator's with no prefix.
version: 1
name: tripo
sides: [L, R]
marks: ["NeckTwist01*"]
slots:
  Hips: Hip
  Spine: Waist
  Chest: Spine02
  Neck: NeckTwist01
  Head: Head
  Shoulder: "{side}_Clavicle"
  UpperArm: "{side}_Upperarm"
  LowerArm: "{side}_Forearm"
  Hand: "{side}_Hand"
  UpperLeg: "{side}_Thigh"
  LowerLeg: "{side}_Calf"
  Foot: "{side}_Foot"
  Toes: "{side}_ToeBase"
