# Motion capture and HumanIK: MotionBuilder, Maya, CMU, LaFAN and the rigs that borrow their names.
version: 1
name: mocap
sides: [Left, Right]
slots:
  Hips: Hips
  Spine: [LowerBack, Spine]
  Chest: [Spine4, Spine3, Spine2, UpperChest, Spine1, Chest]
  Neck: [Neck, Neck1]
  Head: Head
  Shoulder: "{side}Shoulder"
  UpperArm: "{side}Arm"
  LowerArm: "{side}ForeArm"
  Hand: "{side}Hand"
  UpperLeg: "{side}UpLeg"
  LowerLeg: "{side}Leg"
  Foot: "{side}Foot"
  Toes: ["{side}ToeBase", "{side}Toe", "{side}Toes"]
controls:
  - "*Ctrl"
  - "*Ctrl_*"
  - "*FootIK"
  - "*HeelRoll"
  - "*ToeRoll"
