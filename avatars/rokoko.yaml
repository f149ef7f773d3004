# Rokoko Studio, whose fingers are numbered from the thumb.
version: 1
name: rokoko
sides: [Left, Right]
marks: ["*Finger1Metacarpal"]
slots:
  Hips: Hips
  Spine: Spine1
  Chest: Spine4
  Neck: Neck
  Head: Head
  Shoulder: "{side}Shoulder"
  UpperArm: "{side}Arm"
  LowerArm: "{side}ForeArm"
  Hand: "{side}Hand"
  UpperLeg: "{side}Thigh"
  LowerLeg: "{side}Shin"
  Foot: "{side}Foot"
  Toes: "{side}Toe"
  ThumbMetacarpal: "{side}Finger1Metacarpal"
  ThumbProximal: "{side}Finger1Proximal"
  ThumbDistal: "{side}Finger1Distal"
  IndexProximal: "{side}Finger2Proximal"
  IndexIntermediate: "{side}Finger2Medial"
  IndexDistal: "{side}Finger2Distal"
  MiddleProximal: "{side}Finger3Proximal"
  MiddleIntermediate: "{side}Finger3Medial"
  MiddleDistal: "{side}Finger3Distal"
  RingProximal: "{side}Finger4Proximal"
  RingIntermediate: "{side}Finger4Medial"
  RingDistal: "{side}Finger4Distal"
  LittleProximal: "{side}Finger5Proximal"
  LittleIntermediate: "{side}Finger5Medial"
  LittleDistal: "{side}Finger5Distal"
