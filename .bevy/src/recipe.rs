use bevy::prelude::*;

/// On a joint whose translation the playing clip keys in hips heights.
#[derive(Component)]
pub struct HipsHeight(f32);

/// `root` is the character's `Root`, which has its `AnimationPlayer`.
pub fn play(world: &mut World, root: Entity, moves: &Handle<Gltf>, name: &str) -> Option<AnimationNodeIndex> {
    let clip = world.resource::<Assets<Gltf>>().get(moves)?.named_animations.get(name)?.clone();
    let extras: serde_json::Value = serde_json::from_str(&world.get::<GltfExtras>(root)?.value).ok()?;
    let is_hips = |joint: &Entity| world.get::<Name>(*joint).is_some_and(|name| name.as_str() == "Hips");
    let hips = world.get::<Children>(root)?.iter().find(is_hips)?;
    for joint in [root, hips] {
        world.entity_mut(joint).insert(HipsHeight(extras["hips_height"].as_f64()? as f32));
    }
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));
    world.entity_mut(root).insert(graph).get_mut::<AnimationPlayer>()?.stop_all().play(node).repeat();
    Some(node)
}

/// A joint that the clip does not key has not changed, and must stay as it is.
pub fn scale_travel(mut joints: Query<(&mut Transform, &HipsHeight), Changed<Transform>>) {
    for (mut transform, height) in &mut joints {
        transform.translation *= height.0;
    }
}
