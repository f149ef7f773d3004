# 3ds Max CAT, under any prefix. A hub has only a number unless a preset names it, so structure finds those.
version: 1
name: cat
sides: [L, R]
marks: ["CATRig*", "*Hub00*", "*Collarbone*"]
slots:
  Hips: Pelvis
  Chest: Ribcage
  Head: Head
  Shoulder: ["{side}ArmCollarbone", "{side}Collarbone"]
  UpperArm: ["{side}Arm1", "{side}Arm11", "{side}ArmUpperarm", "{side}Upperarm", "{side}Upperarm1"]
  LowerArm: ["{side}Arm2", "{side}Arm21", "{side}ArmForearm", "{side}Forearm", "{side}Forearm1"]
  Hand: ["{side}ArmPalm", "{side}Palm"]
  UpperLeg: ["{side}Leg1", "{side}Leg11", "{side}LegThigh", "{side}Thigh", "{side}Thigh1"]
  LowerLeg: ["{side}Leg2", "{side}Leg21", "{side}LegCalf", "{side}Calf", "{side}Calf1"]
  Foot: ["{side}LegAnkle", "{side}LegFoot", "{side}Ankle", "{side}Foot"]
  Toes: "{side}LegDigit11"
controls:
  - "*Platform*"
  - "*IKTarget*"
