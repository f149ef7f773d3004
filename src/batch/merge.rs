//! Files that hold one body and a clip each, as Meshy sells them, made into one model.

use super::cache::{Cache, REVISION};
use super::input::{Input, is_zip, shared_folder};
use super::stamp::Stamp;
use super::workers::{Workers, contained};
use crate::files::opener::{Loaded, Opener};
use crate::formats::Decoded;
use crate::rig::tidy_takes;
use crate::scene::{Clip, Node, NodeId, NodeTracks, Primitive, Scene, Track};
use crate::text::{UniqueNames, fold};
use crate::{Error, Result, Warning, WarningKind};
use bytemuck::cast_slice;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::Path;
use xxhash_rust::xxh3::Xxh3;

/// Which body a file holds.
#[derive(Serialize, Deserialize)]
struct Known {
    files: Vec<Stamp>,
    body: Option<u64>,
    /// The [`REVISION`] that it was found with.
    revision: u32,
}

/// The sources by body, in the order of each body's first. One with no mesh, or that cannot be read, stays alone.
pub(super) fn group(sources: Vec<Input>, opener: &Opener, cache: &Cache, workers: &Workers) -> Vec<Vec<Input>> {
    let identify = |source: &Input| contained(|| identify(&source.path, opener, cache)).ok().flatten();
    let bodies = workers.each("comparing", &sources, Input::bytes, identify);
    let (mut groups, mut group_of_body) = (Vec::<Vec<Input>>::new(), HashMap::new());
    for (source, body) in sources.into_iter().zip(bodies) {
        let index = body.map_or(groups.len(), |body| *group_of_body.entry(body).or_insert(groups.len()));
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(source);
    }
    groups
}

fn identify(path: &Path, opener: &Opener, cache: &Cache) -> Result<Option<u64>> {
    let known = cache.recall::<Known>("body", path).filter(|known| known.revision == REVISION);
    if let Some(known) = known.filter(|known| known.files.iter().all(|file| file.renewed(cache.folder) == *file)) {
        return Ok(known.body);
    }
    let mut files = vec![Stamp::new(cache.folder, path, [])];
    let loaded = opener.load(path)?;
    files.extend(loaded.side_files.iter().map(|file| Stamp::new(cache.folder, file, [])));
    let known = Known { files, revision: REVISION, body: body_digest(&loaded.decoded.scene) };
    // If this cannot be written, the file is read again next time.
    let _ = cache.keep("body", path, &known);
    Ok(known.body)
}

/// A digest of the bones, the meshes, their morphs and their colours. The nodes' pose is left out, since it is often a clip's first
/// frame, and so is the materials' shine, which differs between Meshy's downloads of one body.
fn body_digest(scene: &Scene) -> Option<u64> {
    let mut hasher = Xxh3::new();
    let nodes: Vec<_> = scene.nodes.iter().map(|node| (&node.name, node.parent)).collect();
    let colors: Vec<_> =
        scene.materials.list.iter().map(|json| &json["pbrMetallicRoughness"]["baseColorFactor"]).collect();
    let parts: Vec<_> =
        scene.parts.iter().map(|part| (part.node, part.skin.map(|skin| &scene.skins[skin].joints))).collect();
    let space = (scene.header.metres_per_unit, scene.header.upright_from_file);
    let morphs: Vec<_> = scene.parts.iter().map(|part| (&part.mesh.morph_names, &part.morph_weights)).collect();
    hasher.update(format!("{nodes:?}{colors:?}{parts:?}{space:?}{morphs:?}").as_bytes());
    for primitive in scene.parts.iter().flat_map(|part| &part.mesh.primitives) {
        let Primitive { positions, indices, influences, color_sets, uv_sets, targets, .. } = primitive;
        let lists = [
            cast_slice(positions),
            cast_slice(indices),
            cast_slice(&influences.joints),
            cast_slice(&influences.weights),
        ];
        lists.into_iter().for_each(|bytes| hasher.update(bytes));
        color_sets.iter().for_each(|colors| hasher.update(cast_slice(colors)));
        uv_sets.iter().for_each(|uvs| hasher.update(cast_slice(uvs)));
        targets.iter().for_each(|target| hasher.update(cast_slice(&target.positions)));
        hasher.update(format!("{:?}", primitive.material).as_bytes());
    }
    scene.materials.images.iter().for_each(|image| hasher.update(&image.bytes));
    (scene.triangles() > 0).then(|| hasher.digest())
}

/// What Meshy puts in the name of every download.
const FILLERS: [&str; 4] = ["animation", "animations", "withskin", "biped"];

/// What the names of a body's files share, or those of its zips, or else their folder's name, or else the first one's.
pub(super) fn name(sources: &[Input]) -> String {
    let files: Vec<_> = sources.iter().map(|source| stem(&source.path)).collect();
    let mut zips: Vec<_> =
        sources.iter().filter_map(|source| source.label.ancestors().find(|path| is_zip(path))).map(stem).collect();
    zips.dedup();
    let of_zips = || (zips.len() > 1).then(|| shared_start(&zips))?;
    let mirror = shared_folder(sources).file_name().map(|name| name.to_string_lossy().into_owned());
    let above = sources[0].label.ancestors().skip(1).map(stem);
    let folder = mirror.into_iter().chain(above).find(|name| !name.is_empty() && !FILLERS.contains(&&*fold(name)));
    crate::text::file_stem(shared_start(&files).or_else(of_zips).or(folder.as_deref()).unwrap_or(&files[0]))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The most whole words that they all start with, if those tell one body from another.
fn shared_start(stems: &[String]) -> Option<&str> {
    const SEPARATORS: [char; 5] = ['_', '-', ' ', '.', '@'];
    let is_shared = |start: &&str| {
        stems
            .iter()
            .all(|stem| stem.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATORS)))
    };
    let is_telling = |start: &&str| {
        let last_word = fold(start.rsplit(SEPARATORS).next().unwrap_or_default());
        !last_word.is_empty()
            && !FILLERS.contains(&last_word.as_str())
            && !["meshy", "meshyai"].contains(&fold(start).as_str())
    };
    let ends = stems[0].match_indices(SEPARATORS).map(|separator| separator.0).chain([stems[0].len()]);
    ends.rev().map(|end| &stems[0][..end]).filter(is_shared).find(is_telling)
}

/// The first file, with the clips of them all. One file is in memory beside it at a time.
pub(super) fn load(sources: &[Input], opener: &Opener) -> Result<Loaded> {
    let first = opener.load(&sources[0].path)?;
    if sources.len() == 1 {
        return Ok(first);
    }
    let Loaded { decoded: mut all, mut side_files } = first;
    tidy_takes(&mut all.scene, &stem(&sources[0].path), &mut all.warnings);
    let mut names = UniqueNames::new(str::to_owned);
    all.scene.clips.iter().for_each(|clip| drop(names.claim(&clip.name)));
    for source in &sources[1..] {
        let Loaded { decoded: Decoded { mut scene, warnings }, side_files: more } = opener.load(&source.path)?;
        if scene.nodes.len() != all.scene.nodes.len() {
            return Err(Error::file("it changed while it was read").next("run the batch again").in_file(&source.label));
        }
        side_files.extend(more);
        all.warnings.extend(warnings.into_iter().filter(|new| !all.warnings.contains(new)).collect::<Vec<_>>());
        tidy_takes(&mut scene, &stem(&source.path), &mut all.warnings);
        for mut clip in std::mem::take(&mut scene.clips) {
            key_rest(&mut clip, &scene, &all.scene);
            if all.scene.clips.iter().any(|old| is_same(old, &clip)) {
                continue;
            }
            let name = names.claim(&clip.name);
            if name != clip.name {
                let message = format!("the clip {:?} of {} is now {name:?}", clip.name, source.label.display());
                all.warnings.push(Warning::new(WarningKind::Renamed, &clip.name, message));
            }
            all.scene.clips.push(Clip { name, ..clip });
        }
    }
    Ok(Loaded { decoded: all, side_files })
}

/// Keys each channel that the clip leaves to a rest pose which the other scene does not share.
fn key_rest(clip: &mut Clip, own: &Scene, other: &Scene) {
    fn hold<T: crate::scene::Interpolate + PartialEq>(track: &mut Option<Track<T>>, own: T, other: T) {
        if track.is_none() && own != other {
            *track = Some(Track::constant(own));
        }
    }
    let differs = |pair: &(usize, (&Node, &Node))| pair.1.0.rest != pair.1.1.rest;
    for (index, (own, other)) in own.nodes.iter().zip(&other.nodes).enumerate().filter(differs) {
        let tracks = clip.tracks_mut(NodeId(index));
        hold(&mut tracks.translation, own.rest.translation, other.rest.translation);
        hold(&mut tracks.rotation, own.rest.rotation, other.rest.rotation);
        hold(&mut tracks.scale, own.rest.scale, other.rest.scale);
    }
}

/// Whether it is one clip, downloaded twice.
fn is_same(a: &Clip, b: &Clip) -> bool {
    let same_tracks = |(a, b): (&NodeTracks, &NodeTracks)| {
        (a.node, &a.translation, &a.rotation, &a.scale) == (b.node, &b.translation, &b.rotation, &b.scale)
    };
    (&a.name, a.duration, a.nodes.len()) == (&b.name, b.duration, b.nodes.len())
        && a.nodes.iter().zip(&b.nodes).all(same_tracks)
        && a.morphs.iter().map(|morph| &morph.weights).eq(b.morphs.iter().map(|morph| &morph.weights))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Trs;
    use glam::DVec3;

    #[test]
    fn a_body_is_named_after_what_its_files_share() {
        let named = |paths: &[&str]| {
            let source = |path: &&str| Input { path: path.into(), label: path.into(), mirror: "".into(), avatar: None };
            name(&paths.iter().map(source).collect::<Vec<_>>())
        };
        assert_eq!(named(&["a/ann_walk.glb", "a/ann_wave.glb", "a/ann.glb"]), "ann");
        assert_eq!(named(&["Ann@Walk.fbx", "Ann@Run.fbx"]), "Ann");
        assert_eq!(named(&["bo.zip/Animation_Run_withSkin.glb", "bo.zip/Animation_Walk_withSkin.glb"]), "bo");
        assert_eq!(
            named(&["Meshy_AI_Cy_biped_Animation_Run.glb", "Meshy_AI_Cy_biped_Animation_Walk.glb"]),
            "Meshy_AI_Cy"
        );
        assert_eq!(named(&["Di_biped.zip/biped/Run.glb", "Di_biped (1).zip/biped/Walk.glb"]), "Di");
        assert_eq!(named(&["ed/biped/Run.glb", "ed/biped/Walk.glb"]), "ed");
        assert_eq!(named(&["run.glb", "walk.glb"]), "run");
    }

    #[test]
    fn a_clip_keeps_the_rest_pose_of_its_own_file() {
        let resting_at =
            |place| Scene { nodes: vec![Node { rest: Trs::at(place), ..Node::default() }], ..Scene::default() };
        let (own, other, mut clip) = (resting_at(DVec3::X), resting_at(DVec3::Y), Clip::default());
        key_rest(&mut clip, &own, &other);
        assert_eq!(other.pose(&clip, 0.0).world_from_node[0].translation, DVec3::X);
        assert!(clip.nodes[0].rotation.is_none());
    }
}
