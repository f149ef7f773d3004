# MikuMikuDance. Its hips bone points down, and the spine starts beside it.
version: 1
name: mmd
sides: [左, 右]
slots:
  Hips: [腰, 下半身, センター]
  Spine: 上半身
  Chest: [上半身3, 上半身2]
  Neck: 首
  Head: 頭
  Shoulder: "{side}肩"
  UpperArm: "{side}腕"
  LowerArm: ["{side}ひじ", "{side}肘"]
  Hand: "{side}手首"
  UpperLeg: ["{side}足D", "{side}足"]
  LowerLeg: ["{side}ひざD", "{side}ひざ", "{side}膝"]
  Foot: ["{side}足首D", "{side}足首"]
  Toes: ["{side}足先EX", "{side}つま先"]
  Eye: "{side}目"
controls: ["*ＩＫ*", "*IK*"]
