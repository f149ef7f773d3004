//! Plays `assets/moves.glb` on `assets/hero.glb` with no window, as `docs/engines.md` says to.
//!
//! It reads the clips and times that `job.json` asks for, and writes where the joints were to `played.json`.

mod recipe;

use bevy::app::AnimationSystems;
use bevy::asset::RecursiveDependencyLoadState;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::prelude::*;
use serde_json::{Map, Value, json};

fn load(app: &mut App, file: &'static str) -> Handle<Gltf> {
    let handle = app.world().resource::<AssetServer>().load(file);
    loop {
        app.update();
        match app.world().resource::<AssetServer>().recursive_dependency_load_state(&handle) {
            RecursiveDependencyLoadState::Loaded => return handle,
            RecursiveDependencyLoadState::Failed(error) => panic!("{error}"),
            _ => std::thread::yield_now(),
        }
    }
}

fn main() -> Result {
    let job: Value = serde_json::from_slice(&std::fs::read("job.json")?)?;
    let file_path = std::path::absolute("assets")?.to_string_lossy().into();
    let mut app = App::new();
    // A renderer would say which compressed textures it takes.
    app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE));
    app.add_plugins(DefaultPlugins.set(AssetPlugin { file_path, ..default() }));
    app.add_systems(PostUpdate, recipe::scale_travel.after(AnimationSystems).before(TransformSystems::Propagate));
    app.finish();
    app.cleanup();
    let [hero, moves] = ["hero.glb", "moves.glb"].map(|file| load(&mut app, file));
    let scene = app.world().resource::<Assets<Gltf>>().get(&hero).ok_or("no hero")?.scenes[0].clone();
    let mut played = Map::new();
    for (name, times) in job["clips"].as_object().ok_or("no clips")? {
        // A new body for each clip, since Bevy leaves a joint that a clip does not key where the last clip left it.
        let body = app.world_mut().spawn(WorldAssetRoot(scene.clone())).id();
        (0..2).for_each(|_| app.update());
        let root = app.world_mut().query_filtered::<Entity, With<AnimationPlayer>>().single(app.world())?;
        let node = recipe::play(app.world_mut(), root, &moves, name).ok_or("the clip does not play")?;
        let mut frames = Vec::new();
        for time in times.as_array().into_iter().flatten().filter_map(Value::as_f64) {
            let mut player = app.world_mut().get_mut::<AnimationPlayer>(root).ok_or("no player")?;
            player.animation_mut(node).ok_or("no clip")?.pause().seek_to(time as f32);
            (0..3).for_each(|_| app.update());
            let mut joints = app.world_mut().query::<(&Name, &GlobalTransform)>();
            let places =
                joints.iter(app.world()).map(|(name, at)| (name.to_string(), json!(at.translation().to_array())));
            frames.push(Value::Object(places.collect()));
        }
        played.insert(name.clone(), frames.into());
        app.world_mut().despawn(body);
    }
    Ok(std::fs::write("played.json", Value::Object(played).to_string())?)
}
