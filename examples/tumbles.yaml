# rigmap sheet characters/toddler.glb --clips tumbles.yaml -o tumbles.png
#
# Clips for a slender adult that put a round body through itself or the floor, unless it is corrected.
version: 1

poses:
  stand:
    UpperArm: [2, 0, 4]
    LowerArm: [-8, 0, 0]
  dip:
    Hips: [17, 0, 0]
    Spine: [7, 0, 0]
    UpperArm: [16, 0, 6]
    UpperLeg: [-45, 0, 0]
    LowerLeg: [45, 0, 0]
    Foot: [-17, 0, 0]
  crouch:
    Hips: [35, 0, 0]
    Spine: [15, 0, 0]
    UpperArm: [30, 0, 8]
    UpperLeg: [-90, 0, 0]
    LowerLeg: [90, 0, 0]
    Foot: [-35, 0, 0]
  tuck:
    Spine: [25, 0, 0]
    Chest: [20, 0, 0]
    Head: [30, 0, 0]
    UpperArm: [-40, 0, 10]
    LowerArm: [-60, 0, 0]
    UpperLeg: [-110, 0, 5]
    LowerLeg: [125, 0, 0]
  akimbo:
    UpperArm: [8, 0, 42]
    LowerArm: [0, 0, -88]
    Hand: [0, 0, 35]

clips:
  stand:
    duration: 2
    loop: true
    floor: true
    keys:
      - {time: 0, pose: stand}
      - {time: 1, pose: stand, Chest: [3, 0, 0], UpperArm: [-6, 0, 5]}
  akimbo:
    duration: 1.5
    floor: true
    keys:
      - {time: 0, pose: stand}
      - {time: 0.6, pose: akimbo}
      - {time: 1.5, pose: akimbo}
  backflip:
    duration: 1.8
    keys:
      - {time: 0, pose: stand}
      - {time: 0.2, pose: dip, hips_offset: [0, -0.075, -0.08]}
      - {time: 0.35, pose: crouch, hips_offset: [0, -0.28, -0.12]}
      - {time: 0.55, Hips: [-15, 0, 0], UpperArm: [-150, 0, 15], hips_offset: [0, 0.04, -0.1]}
      - {time: 0.85, pose: tuck, Hips: [-190, 0, 0], hips_offset: [0, 0.3, -0.3]}
      - {time: 1.2, pose: crouch, Hips: [-325, 0, 0], hips_offset: [0, -0.28, -0.52]}
      - {time: 1.45, pose: dip, Hips: [-343, 0, 0], hips_offset: [0, -0.075, -0.48]}
      - {time: 1.8, pose: stand, Hips: [-360, 0, 0], hips_offset: [0, 0, -0.4]}
  roll:
    duration: 1.8
    keys:
      - {time: 0, pose: stand}
      - {time: 0.2, pose: dip, hips_offset: [0, -0.075, -0.08]}
      - {time: 0.35, pose: crouch, hips_offset: [0, -0.28, -0.12]}
      - {time: 0.65, pose: tuck, Hips: [130, 0, 0], hips_offset: [0, -0.33, 0.4]}
      - {time: 0.95, pose: tuck, Hips: [270, 0, 0], hips_offset: [0, -0.88, 1.1]}
      - {time: 1.35, pose: crouch, Hips: [395, 0, 0], hips_offset: [0, -0.28, 1.48]}
      - {time: 1.55, pose: dip, Hips: [377, 0, 0], hips_offset: [0, -0.075, 1.52]}
      - {time: 1.8, pose: stand, Hips: [360, 0, 0], hips_offset: [0, 0, 1.6]}
  handstand:
    duration: 1
    keys:
      - {time: 0, Hips: [180, 0, 0], UpperArm: [-180, 0, 0], Hand: [0, 0, 85], hips_offset: [0, 0.1, 0]}
