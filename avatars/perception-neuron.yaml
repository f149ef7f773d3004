# Perception Neuron and Axis Studio, which have an InHand bone in the palm before each finger.
version: 1
name: perception-neuron
sides: [Left, Right]
marks: ["*InHandIndex"]
slots:
  Hips: Hips
  Spine: Spine
  Chest: [Spine3, Spine2]
  Neck: Neck
  Head: Head
  Shoulder: "{side}Shoulder"
  UpperArm: "{side}Arm"
  LowerArm: "{side}ForeArm"
  Hand: "{side}Hand"
  UpperLeg: "{side}UpLeg"
  LowerLeg: "{side}Leg"
  Foot: "{side}Foot"
  Toes: "{side}ToeBase"
