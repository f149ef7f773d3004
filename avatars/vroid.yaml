# VRoid Studio.
version: 1
name: vroid
sides: [L, R]
marks: ["J_Bip_*"]
slots:
  Hips: J_Bip_C_Hips
  Spine: J_Bip_C_Spine
  Chest: [J_Bip_C_UpperChest, J_Bip_C_Chest]
  Neck: J_Bip_C_Neck
  Head: J_Bip_C_Head
  Shoulder: "J_Bip_{side}_Shoulder"
  UpperArm: "J_Bip_{side}_UpperArm"
  LowerArm: "J_Bip_{side}_LowerArm"
  Hand: "J_Bip_{side}_Hand"
  UpperLeg: "J_Bip_{side}_UpperLeg"
  LowerLeg: "J_Bip_{side}_LowerLeg"
  Foot: "J_Bip_{side}_Foot"
  Toes: "J_Bip_{side}_ToeBase"
