# rigmap grip characters/knight.glb --grips grips.yaml -o armed.glb
version: 1
props:
  sword:
    file: props/sword.glb
    mount: right_hand
    handle: [0, 0, 0]       # the point that the hand closes on
    axis: +Y                # from the handle to the tip
    edge: +X                # leads, as the knuckles do
    length: 0.5             # half the character's height
    close_hand: true
  shield:
    file: props/shield.glb
    mount: left_forearm
    handle: [0, 0, 0.03]
    axis: -Y                # towards the hand, so it is the right way up while the arm hangs
    face: +Z                # away from the arm
    length: 0.28
  mug:
    file: props/mug.glb
    mount: left_hand
    axis: +Y                # towards the opening
    edge: +X                # from the handle to the cup
    length: 0.085
    upright: true
    close_hand: true
