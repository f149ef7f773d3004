# The Unreal Engine 4 and 5 mannequins.
version: 1
name: unreal
sides: [l, r]
slots:
  Hips: pelvis
  Spine: spine_01
  Chest: [spine_05, spine_04, spine_03, spine_02]
  Neck: neck_01
  Head: head
  Shoulder: "clavicle_{side}"
  UpperArm: "upperarm_{side}"
  LowerArm: "lowerarm_{side}"
  Hand: "hand_{side}"
  UpperLeg: "thigh_{side}"
  LowerLeg: "calf_{side}"
  Foot: "foot_{side}"
  Toes: "ball_{side}"
controls:
  - "ik_*"
