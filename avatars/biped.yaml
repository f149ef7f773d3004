# 3ds Max Biped, under any prefix such as Bip01.
version: 1
name: biped
sides: [L, R]
marks: ["Bip*"]
slots:
  Hips: Pelvis
  Spine: Spine
  Chest: [Spine4, Spine3, Spine2, Spine1]
  Neck: Neck
  Head: Head
  Shoulder: "{side} Clavicle"
  UpperArm: "{side} UpperArm"
  LowerArm: "{side} Forearm"
  Hand: "{side} Hand"
  UpperLeg: "{side} Thigh"
  LowerLeg: "{side} Calf"
  Foot: "{side} Foot"
  Toes: "{side} Toe0"
controls:
  - "*Footsteps"
