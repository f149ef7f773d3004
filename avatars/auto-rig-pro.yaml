# Auto-Rig Pro: game exports, and full rigs, where a limb's upper half is its twist bone.
version: 1
name: auto-rig-pro
sides: [l, r]
marks: ["root.x*", "c_root*"]
slots:
  Hips: [root.x, c_root_bend.x, c_root.x]
  Spine: [spine_01.x, c_spine_01_bend.x, c_spine_01.x]
  Chest: [spine_05.x, spine_04.x, spine_03.x, spine_02.x, c_spine_03.x, c_spine_02.x]
  Neck: [neck.x, c_subneck_1.x, subneck_1.x, c_neck.x]
  Head: [head.x, c_head.x]
  Shoulder: ["shoulder.{side}", "c_shoulder.{side}"]
  UpperArm: ["arm_stretch.{side}", "c_arm_twist_offset.{side}", "arm.{side}", "c_arm_fk.{side}", "arm_twist.{side}"]
  LowerArm: ["forearm_stretch.{side}", "forearm.{side}", "c_forearm_fk.{side}"]
  Hand: ["hand.{side}", "c_hand_fk.{side}"]
  UpperLeg: ["thigh_stretch.{side}", "thigh_twist.{side}", "thigh.{side}", "c_thigh_fk.{side}"]
  LowerLeg: ["leg_stretch.{side}", "leg.{side}", "c_leg_fk.{side}"]
  Foot: ["foot.{side}", "c_foot_fk.{side}"]
  Toes: ["toes_01.{side}", "c_toes_fk.{side}"]
controls:
  - "c_*"
  - "*_ik*"
  - "*_fk*"
  - "*_pole*"
  - "*_bend_all*"
  - "*_scale_fix*"
  - "*_twk*"
  - "*_rot_twist*"
  - "*_ref*"
