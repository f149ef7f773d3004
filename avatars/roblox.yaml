# Roblox R15, which has no neck, shoulders or toes.
version: 1
name: roblox
sides: [Left, Right]
marks: [HumanoidRootNode, HumanoidRootPart, LowerTorso]
slots:
  Hips: LowerTorso
  Chest: UpperTorso
  Head: Head
  UpperArm: "{side}UpperArm"
  LowerArm: "{side}LowerArm"
  Hand: "{side}Hand"
  UpperLeg: "{side}UpperLeg"
  LowerLeg: "{side}LowerLeg"
  Foot: "{side}Foot"
