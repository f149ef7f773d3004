# rigmap pose poses.yaml -o poses.glb
#
# Angles are [X, Y, Z] degrees from standing with the arms hanging. A slot with no side, like UpperArm, sets both.
version: 1

poses:
  stand:
    UpperArm: [8, 0, 12]
    LowerArm: [-10, 0, 0]
    Hand: [4, 0, -4]
  weight_left:
    pose: stand
    hips_offset: [0.016, 0, 0]
    Hips: [0, 0, 2]
    Spine: [1, 0, -1]
    Chest: [-2, 0, -1]
    Head: [-1, 6, 2]
    UpperArm: [9, 0, 14]
    LeftUpperLeg: [-4.5, 0, -1.5]
    LeftLowerLeg: [8.5, 0, 0]
    LeftFoot: [-4.5, 0, 0]
    RightUpperLeg: [-7.5, 0, -3.5]
    RightLowerLeg: [14.5, 0, 0]
    RightFoot: [-7, 0.5, 2]
  breathe_out:
    pose: stand
    Spine: [2, 0, 0]
    Chest: [1, 0, 0]
    Head: [1, 0, 0]
    UpperLeg: [-5.5, 0, 1]
    LowerLeg: [11, 0, 0]
    Foot: [-5.5, 0, -1]

  # One step of the left foot; the right is its mirror image.
  walk_contact:
    Hips: [2, -5, 0]
    Spine: [1, 5, 0]
    Chest: [0, 4, 0]
    Head: [-2, -4, 0]
    LeftUpperArm: [20, 0, 12]
    LeftLowerArm: [-14, 0, 0]
    RightUpperArm: [-22, 0, -12]
    RightLowerArm: [-28, 0, 0]
    LeftUpperLeg: [-24.5, 5, 2]
    LeftLowerLeg: [10.5, 0, 0]
    LeftFoot: [-1.5, -0.5, 0.5]
    RightUpperLeg: [0, 5, 0.5]
    RightLowerLeg: [33, 0, 0]
    RightFoot: [-12.5, 0, -0.5]
    RightToes: [-24, 0, 0]
  walk_down:
    hips_offset: [0.012, 0, 0]
    Hips: [2, -4, 2]
    Spine: [1, 4, -2]
    Chest: [0, 3, 0]
    Head: [-1, -3, 0]
    LeftUpperArm: [17, 0, 12]
    LeftLowerArm: [-13, 0, 0]
    RightUpperArm: [-18, 0, -12]
    RightLowerArm: [-28, 0, 0]
    LeftUpperLeg: [-17.5, 4, -2]
    LeftLowerLeg: [10, 0, 0]
    LeftFoot: [4.5, 1, 1.5]
    RightUpperLeg: [2, 4, -2.5]
    RightLowerLeg: [37.5, 0, 0]
    RightFoot: [7.5, 0.5, 0.5]
    RightToes: [-53, 0, 0]
  walk_pass:
    hips_offset: [0.02, 0, 0]
    Hips: [2, -2, 2]
    Spine: [1, 2, -2]
    Chest: [0, 2, 0]
    Head: [-2, -2, 0]
    LeftUpperArm: [7, 0, 12]
    LeftLowerArm: [-13, 0, 0]
    RightUpperArm: [-6, 0, -12]
    RightLowerArm: [-21, 0, 0]
    LeftUpperLeg: [-11, 2, -3.5]
    LeftLowerLeg: [12.5, 0, 0]
    LeftFoot: [-3.5, 0.5, 2]
    RightUpperLeg: [-10, 2, -2]
    RightLowerLeg: [62, 0, 0]
    RightFoot: [2, 0, 0]
    RightToes: [-8, 0, 0]
  walk_rise:
    hips_offset: [0.02, 0, 0]
    Hips: [2, 1, 1]
    Spine: [1, -1, -1]
    Chest: [0, -1, 0]
    Head: [-2, 1, 0]
    LeftUpperArm: [-6, 0, 12]
    LeftLowerArm: [-18, 0, 0]
    RightUpperArm: [6, 0, -12]
    RightLowerArm: [-15, 0, 0]
    LeftUpperLeg: [-1.5, -1, -3]
    LeftLowerLeg: [9, 0, 0]
    LeftFoot: [-9, 0, 2]
    RightUpperLeg: [-27, -1, -1]
    RightLowerLeg: [54, 0, 0]
    RightFoot: [-10, 0, 0]
  walk_reach:
    hips_offset: [0.012, 0, 0]
    Hips: [2, 4, 0]
    Spine: [1, -4, 0]
    Chest: [0, -3, 0]
    Head: [-2, 3, 0]
    LeftUpperArm: [-17, 0, 12]
    LeftLowerArm: [-25, 0, 0]
    RightUpperArm: [16, 0, -12]
    RightLowerArm: [-14, 0, 0]
    LeftUpperLeg: [3.5, -4, -1.5]
    LeftLowerLeg: [13.5, 0, 0]
    LeftFoot: [-16, 0, 1.5]
    LeftToes: [-5, 0, 0]
    RightUpperLeg: [-32, -4, 0]
    RightLowerLeg: [21, 0, 0]
    RightFoot: [-10, 0, 0]

  run_contact:
    hips_offset: [0, -0.038, 0]
    Hips: [7, -5, 0]
    Spine: [3, 5, 0]
    Chest: [1, 6, 0]
    Head: [-8, -6, 0]
    LeftUpperArm: [32, -6, 16]
    LeftLowerArm: [-68, 0, 0]
    RightUpperArm: [-36, 6, -16]
    RightLowerArm: [-92, 0, 0]
    Hand: [16, 0, 0]
    LeftUpperLeg: [-35.5, 5, 2.5]
    LeftLowerLeg: [28, 0, 0]
    LeftFoot: [-3, -0.5, 0.5]
    RightUpperLeg: [6, 5, 0]
    RightLowerLeg: [81.5, 0, 0]
    RightFoot: [25, 0, 0]
  run_down:
    hips_offset: [0.008, -0.056, 0]
    Hips: [8, -2, 3]
    Spine: [3, 2, -3]
    Chest: [1, 2, 0]
    Head: [-8, -2, 0]
    LeftUpperArm: [14, -6, 16]
    LeftLowerArm: [-72, 0, 0]
    RightUpperArm: [-18, 6, -16]
    RightLowerArm: [-86, 0, 0]
    Hand: [16, 0, 0]
    LeftUpperLeg: [-29, 2, -3.5]
    LeftLowerLeg: [40.5, 0, 0]
    LeftFoot: [-19.5, 2, 1]
    LeftToes: [-1, 0, 0]
    RightUpperLeg: [-18, 2, -3]
    RightLowerLeg: [108, 0, 0]
    RightFoot: [18, 0, 0]
  run_push:
    hips_offset: [0.008, -0.069, 0]
    Hips: [8, 2, 2]
    Spine: [3, -2, -2]
    Chest: [1, -2, 0]
    Head: [-8, 2, 0]
    LeftUpperArm: [-14, -6, 16]
    LeftLowerArm: [-84, 0, 0]
    RightUpperArm: [12, 6, -16]
    RightLowerArm: [-74, 0, 0]
    Hand: [16, 0, 0]
    LeftUpperLeg: [-16.5, -2, -4.5]
    LeftLowerLeg: [43, 0, 0]
    LeftFoot: [-28, 1.5, 1]
    LeftToes: [-10, 0, 0]
    RightUpperLeg: [-46, -2, -2]
    RightLowerLeg: [100, 0, 0]
    RightFoot: [6, 0, 0]
  run_leave:
    hips_offset: [0.004, -0.015, 0]
    Hips: [7, 6, 0]
    Spine: [3, -6, 0]
    Chest: [1, -7, 0]
    Head: [-8, 7, 0]
    LeftUpperArm: [-36, -6, 16]
    LeftLowerArm: [-94, 0, 0]
    RightUpperArm: [34, 6, -16]
    RightLowerArm: [-68, 0, 0]
    Hand: [16, 0, 0]
    LeftUpperLeg: [-1, -6, -1.5]
    LeftLowerLeg: [32, 0, 0]
    LeftFoot: [3, 0.5, 0.5]
    LeftToes: [-49, 0, 0]
    RightUpperLeg: [-57, -6, 0]
    RightLowerLeg: [68, 0, 0]
    RightFoot: [-2, 0, 0]
  run_fly:
    hips_offset: [0, -0.005, 0]
    Hips: [6, 7, -1]
    Spine: [3, -7, 1]
    Chest: [1, -8, 0]
    Head: [-8, 8, 0]
    LeftUpperArm: [-43, -6, 16]
    LeftLowerArm: [-97, 0, 0]
    RightUpperArm: [41, 6, -16]
    RightLowerArm: [-66, 0, 0]
    Hand: [16, 0, 0]
    LeftUpperLeg: [5.5, -7, 1]
    LeftLowerLeg: [53, 0, 0]
    LeftFoot: [19.5, 0, 0]
    LeftToes: [-9, 0, 0]
    RightUpperLeg: [-53, -7, 1]
    RightLowerLeg: [34, 0, 0]
    RightFoot: [-3, 0, 0]

  crouch:
    hips_offset: [0, 0, -0.1]
    Hips: [24, 0, 0]
    Spine: [10, 0, 0]
    Chest: [5, 0, 0]
    Head: [-24, 0, 0]
    UpperArm: [38, 0, 16]
    LowerArm: [-16, 0, 0]
    UpperLeg: [-77, 0, 0]
    LowerLeg: [84.5, 0, 0]
    Foot: [-31.5, 0, 0]
  spring:
    hips_offset: [0, 0, 0.05]
    Hips: [2, 0, 0]
    Spine: [-2, 0, 0]
    Chest: [-1, 0, 0]
    Head: [-6, 0, 0]
    UpperArm: [-75, 0, 28]
    LowerArm: [-35, 0, 0]
    UpperLeg: [-15.5, 0, 0]
    LowerLeg: [21, 0, 0]
    Foot: [35, 0, 0]
    Toes: [-42, 0, 0]
  soar:
    hips_offset: [0, 0.36, 0.04]
    Hips: [2, 0, 0]
    Chest: [-4, 0, 0]
    Head: [-6, 0, 0]
    UpperArm: [-118, 0, 40]
    LowerArm: [-35, 0, 0]
    UpperLeg: [-30, 0, 3]
    LowerLeg: [52, 0, 0]
    Foot: [18, 0, 0]
  touch:
    Hips: [5, 0, 0]
    Spine: [2, 0, 0]
    Chest: [1, 0, 0]
    Head: [-2, 0, 0]
    UpperArm: [-45, 0, 40]
    LowerArm: [-30, 0, 0]
    UpperLeg: [-24.5, 0, 0]
    LowerLeg: [31.5, 0, 0]
    Foot: [12, 0, 0]
    Toes: [-24, 0, 0]
  absorb:
    hips_offset: [0, 0, -0.08]
    Hips: [20, 0, 0]
    Spine: [10, 0, 0]
    Chest: [5, 0, 0]
    Head: [-16, 0, 0]
    UpperArm: [-38, 0, 22]
    LowerArm: [-40, 0, 0]
    UpperLeg: [-67, 0, 0]
    LowerLeg: [77.5, 0, 0]
    Foot: [-30.5, 0, 0]

  hand_up:
    pose: stand
    Spine: [0, 0, -2]
    Chest: [-1, -4, -2]
    Head: [-2, 3, -6]
    RightShoulder: [0, 0, -6]
    RightUpperArm: [-76, 0, -58]
  wave_in:
    pose: hand_up
    RightLowerArm: [-82, 0, 0]
    RightHand: [-10, 0, 0]
  wave_out:
    pose: hand_up
    RightLowerArm: [-46, 0, 0]
    RightHand: [14, 0, 0]

  food_up:
    pose: stand
    Chest: [-2, 3, 0]
    RightUpperArm: [-42, 14, -8]
    RightLowerArm: [-84, 0, 0]
  food_at_mouth:
    pose: stand
    Spine: [1, 2, 0]
    Chest: [1, 7, 0]
    Neck: [1, -4, 0]
    Head: [12, -25, 0]
    RightShoulder: [0, 15, -4]
    RightUpperArm: [-45, 12, -8]
    RightLowerArm: [-122, 0, 0]
    RightHand: [12, -15, -12]

clips:
  idle:
    duration: 4
    loop: true
    floor: true
    keys:
      - {time: 0, pose: breathe_out}
      - {time: 1, pose: weight_left}
      - {time: 2, pose: breathe_out}
      - {time: 3, mirror: weight_left}

  walk:
    duration: 1
    loop: true
    floor: true
    keys:
      - {time: 0, pose: walk_contact}
      - {time: 0.1, pose: walk_down}
      - {time: 0.2, pose: walk_pass}
      - {time: 0.3, pose: walk_rise}
      - {time: 0.4, pose: walk_reach}
      - {time: 0.5, mirror: walk_contact}
      - {time: 0.6, mirror: walk_down}
      - {time: 0.7, mirror: walk_pass}
      - {time: 0.8, mirror: walk_rise}
      - {time: 0.9, mirror: walk_reach}

  run:
    duration: 0.7
    loop: true
    keys:
      - {time: 0, pose: run_contact}
      - {time: 0.07, pose: run_down}
      - {time: 0.14, pose: run_push}
      - {time: 0.21, pose: run_leave}
      - {time: 0.28, pose: run_fly}
      - {time: 0.35, mirror: run_contact}
      - {time: 0.42, mirror: run_down}
      - {time: 0.49, mirror: run_push}
      - {time: 0.56, mirror: run_leave}
      - {time: 0.63, mirror: run_fly}

  jump:
    duration: 1.5
    floor: true
    keys:
      - {time: 0, pose: stand}
      - {time: 0.32, pose: crouch, ease: in}
      - {time: 0.48, pose: spring, ease: out}
      - {time: 0.73, pose: soar, ease: in}
      - {time: 0.98, pose: touch, ease: out}
      - {time: 1.12, pose: absorb}
      - {time: 1.5, pose: stand}
    events:
      - {name: takeoff, time: 0.48}
      - {name: land, time: 0.98}

  wave:
    duration: 2.2
    mask: upper
    keys:
      - {time: 0, pose: stand}
      - {time: 0.25, pose: stand, RightUpperArm: [-35, 0, -35], RightLowerArm: [-75, 0, 0]}
      - {time: 0.5, pose: wave_in}
      - {time: 0.75, pose: wave_out}
      - {time: 1, pose: wave_in}
      - {time: 1.25, pose: wave_out}
      - {time: 1.5, pose: wave_in}
      - {time: 1.85, pose: stand, RightUpperArm: [-30, 0, -30], RightLowerArm: [-65, 0, 0]}
      - {time: 2.2, pose: stand}

  bite:
    duration: 1.8
    mask: upper
    keys:
      - {time: 0, pose: stand}
      - {time: 0.4, pose: food_up, Head: [-8, -12, 0]}
      - {time: 0.6, pose: food_at_mouth}
      - {time: 0.72, pose: food_at_mouth, Head: [15, -23, 3]}
      - {time: 0.9, pose: food_up, Head: [-6, -4, -3]}
      - {time: 1.1, pose: food_up, Head: [3, 3, 0]}
      - {time: 1.25, pose: food_up, Head: [-3, 0, 0]}
      - {time: 1.8, pose: stand}
    events:
      - {name: bite, time: 0.6}
