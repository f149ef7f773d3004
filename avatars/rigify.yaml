# Rigify: the deform bones, else the originals, else the metarig.
version: 1
name: rigify
sides: [L, R]
marks: ["DEF-*", "ORG-*", "heel.02.*"]
slots:
  Hips: [DEF-spine, DEF-hips, DEF-pelvis, ORG-spine, spine, hips, pelvis]
  Spine: [DEF-spine.001, ORG-spine.001, spine.001]
  Chest: [DEF-spine.003, DEF-chest, ORG-spine.003, spine.003, chest]
  Neck: [DEF-spine.004, DEF-neck, ORG-spine.004, spine.004, neck]
  Head: [DEF-spine.006, DEF-head, ORG-spine.006, spine.006, head]
  Shoulder: ["DEF-shoulder.{side}", "ORG-shoulder.{side}", "shoulder.{side}"]
  UpperArm: ["DEF-upper_arm.{side}", "DEF-upper_arm.01.{side}", "ORG-upper_arm.{side}", "upper_arm.{side}", "upper_arm.01.{side}"]
  LowerArm: ["DEF-forearm.{side}", "DEF-forearm.01.{side}", "ORG-forearm.{side}", "forearm.{side}", "forearm.01.{side}"]
  Hand: ["DEF-hand.{side}", "ORG-hand.{side}", "hand.{side}"]
  UpperLeg: ["DEF-thigh.{side}", "DEF-thigh.01.{side}", "ORG-thigh.{side}", "thigh.{side}", "thigh.01.{side}"]
  LowerLeg: ["DEF-shin.{side}", "DEF-shin.01.{side}", "ORG-shin.{side}", "shin.{side}", "shin.01.{side}"]
  Foot: ["DEF-foot.{side}", "ORG-foot.{side}", "foot.{side}"]
  Toes: ["DEF-toe.{side}", "ORG-toe.{side}", "toe.{side}"]
controls:
  - "MCH-*"
  - "ORG-*"
  - "VIS_*"
  - "WGT-*"
  - "*tweak*"
  - "*_ik*"
  - "*_fk*"
  - "*_parent*"
  - "*_master*"
  - "*.ik*"
  - "*.fk*"
  - root
  - torso
  - hips
  - chest
  - neck
  - head
  - "shoulder.*"
  - "breast.*"
  - "palm.*"
  - "thumb.*"
  - "f_*"
  - "toe.*"
  - "heel.*"
