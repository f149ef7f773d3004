# Daz Genesis and Poser.
version: 1
name: daz
sides: [l, r]
slots:
  Hips: hip
  Spine: [abdomen, abdomenLower, spine1]
  Chest: [chestUpper, chest, spine4]
  Neck: [neck, neckLower, neck1]
  Head: head
  Shoulder: ["{side}Collar", "{side}_shoulder"]
  UpperArm: ["{side}Shldr", "{side}ShldrBend", "{side}_upperarm"]
  LowerArm: ["{side}ForeArm", "{side}ForearmBend"]
  Hand: "{side}Hand"
  UpperLeg: ["{side}Thigh", "{side}ThighBend"]
  LowerLeg: "{side}Shin"
  Foot: "{side}Foot"
  Toes: ["{side}Toe", "{side}_toes"]
