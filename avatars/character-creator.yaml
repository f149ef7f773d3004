# Character Creator and AccuRig.
version: 1
name: character-creator
sides: [L, R]
marks: ["CC_Base_*"]
slots:
  Hips: CC_Base_Hip
  Spine: CC_Base_Waist
  Chest: CC_Base_Spine02
  Neck: CC_Base_NeckTwist01
  Head: CC_Base_Head
  Shoulder: "CC_Base_{side}_Clavicle"
  UpperArm: "CC_Base_{side}_Upperarm"
  LowerArm: "CC_Base_{side}_Forearm"
  Hand: "CC_Base_{side}_Hand"
  UpperLeg: "CC_Base_{side}_Thigh"
  LowerLeg: "CC_Base_{side}_Calf"
  Foot: "CC_Base_{side}_Foot"
  Toes: "CC_Base_{side}_ToeBase"
