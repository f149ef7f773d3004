//! Props on a character: each is described once, and fits by what is measured on each body.

mod clearance;
mod curl;
mod file;
mod frame;
mod hand;
mod holding;
mod materials;
mod mounts;
mod penetration;
mod prop;
#[cfg(test)]
mod tests;
mod tracks;
mod warnings;

pub(crate) use file::read_grips;

use crate::avatar::Slot;
use crate::body::Body;
use crate::rig::mark_mount;
use crate::scene::{Node, NodeId, Trs};
use crate::text::UniqueNames;
use crate::{Character, Model, Result, Warning, WarningKind};
use file::{Grip, Hold, Size};
use frame::{Frame, axes};
use glam::DVec3;
use holding::Holding;
use materials::Library;
use prop::Prop;
use std::path::{Path, PathBuf};

/// A grips file with its props, ready for any number of characters.
///
/// ```
/// use rigmap::{Character, Options, author::Grips};
///
/// let options = Options::default();
/// let grips = Grips::open("examples/grips.yaml", &options)?;
/// let scout = Character::open("examples/characters/scout.fbx", &options)?;
/// let bare = scout.scene().triangles();
/// assert!(grips.mount(scout).scene().triangles() > bare);
/// # Ok::<(), rigmap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grips {
    grips: Vec<Grip>,
    /// One for each file, however many grips use it.
    props: Vec<Prop>,
    path: PathBuf,
    warnings: Vec<Warning>,
}

impl Grips {
    /// The grips of the file at `path`, with each prop from `model_at`.
    pub(crate) fn new(path: &Path, grips: Vec<Grip>, model_at: impl Fn(&Path) -> Result<Model>) -> Result<Self> {
        let mut all = Self { grips, props: Vec::new(), path: path.to_owned(), warnings: Vec::new() };
        for grip in &all.grips {
            if let Some(file) = grip.file.as_ref().filter(|_| all.prop_of(grip).is_none()) {
                all.props.push(Prop::new(file, model_at(file)?, &mut all.warnings)?);
            }
            all.warnings.extend(all.prop_of(grip).and_then(|prop| warnings::far_handle(grip, prop)));
        }
        Ok(all)
    }

    /// What was lost, guessed or corrected in reading the props.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each prop's name and the name of its mount, such as `right_hand`.
    pub fn mounts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.grips.iter().map(|grip| (grip.name.as_str(), grip.mount.name()))
    }

    /// The character with its props, in each clip that it has now, and ready for a pack's. Any new warning is added to
    /// its own.
    pub fn mount(&self, mut character: Character) -> Character {
        let mut names = names_in(&character);
        let sockets = self.add_sockets(&mut character, &mut names);
        let mut library = Library::default();
        for (grip, socket) in self.grips.iter().zip(sockets) {
            if let Some(prop) = self.prop_of(grip) {
                prop.copy_to(&mut character.scene, socket, &mut names, &mut library);
            }
        }
        character
    }

    /// As [`Self::mount`], with an empty node `<name>_socket` in place of each prop, for a game to put it under.
    pub fn sockets(&self, mut character: Character) -> Character {
        let mut names = names_in(&character);
        self.add_sockets(&mut character, &mut names);
        character
    }

    /// The grips file, and all that the props were read from.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(self.props.iter().flat_map(|prop| &prop.inputs))
    }

    fn prop_of(&self, grip: &Grip) -> Option<&Prop> {
        self.props.iter().find(|prop| Some(&prop.path) == grip.file.as_ref())
    }

    /// Each grip gets two nodes: `_mount` is at the handle and takes the tracks, and `_socket` is the prop's origin.
    fn add_sockets(&self, character: &mut Character, names: &mut UniqueNames) -> Vec<NodeId> {
        let body = Body::of(character);
        let frames: Vec<_> =
            self.grips.iter().map(|grip| mounts::frame(grip.mount, grip.ever_closes_hand(), &body)).collect();
        let height = body.height();
        let mut sockets = Vec::new();
        for (grip, frame) in self.grips.iter().zip(frames) {
            let mut holding = Holding { grip, frame, height, fist: holding::fist(character, grip, &frame) };
            let socket = self.socket_rest(grip, &frame, height);
            if let (Some(prop), Some(grasp)) = (self.prop_of(grip), &frame.grasp) {
                let place = holding.place(&Hold { shift: DVec3::ZERO, ..grip.hold });
                match clearance::of(prop, place.affine() * socket.affine(), place.rotation * DVec3::Y, &frame, grasp) {
                    Some(shift) => holding.frame.origin += shift,
                    None => character.warnings.push(warnings::up_the_arm(grip)),
                }
            }
            let mut add = |ending: &str, parent: NodeId, rest: Trs| {
                let name = claim(names, &format!("{}_{ending}", grip.name), &mut character.warnings);
                character.scene.push(Node { name, parent: Some(parent), rest, ..Node::default() })
            };
            let mount = add("mount", frame.joint, holding.place(&grip.hold));
            sockets.push(add("socket", mount, socket));
            let stored = holding.stored(character);
            mark_mount(&mut character.scene.nodes[mount.0], grip.mount.name());
            character.scene.nodes[mount.0].set_extra("grip", stored);
            tracks::add(character, &holding, mount);
            character.warnings.extend(warnings::open_hand(grip, &frame));
            character.warnings.extend(warnings::unknown_clips(grip, character));
            character.warnings.extend(self.prop_of(grip).and_then(|prop| warnings::unlikely_size(grip, prop, height)));
        }
        let props =
            self.grips.iter().zip(&sockets).filter_map(|(grip, &at)| Some((&*grip.name, self.prop_of(grip)?, at)));
        character.warnings.extend(penetration::warnings(character, &props.collect::<Vec<_>>()));
        character.inputs.extend(self.inputs().cloned());
        sockets
    }

    /// Puts the prop's handle at the mount, with its axis along the mount's Y.
    fn socket_rest(&self, grip: &Grip, frame: &Frame, height: f64) -> Trs {
        let scale = match grip.size {
            Size::Own => 1.0,
            Size::Scale(factor) => factor,
            Size::Length(share) => self.prop_of(grip).map_or(1.0, |prop| share * height / prop.length()),
        };
        let wanted = if grip.side_is_edge { frame.rotation().inverse() * frame.edge } else { DVec3::Z };
        let rotation = axes(DVec3::Y, wanted) * axes(grip.axis, grip.side).inverse();
        Trs { translation: rotation * -grip.handle * scale, rotation, scale: DVec3::splat(scale) }
    }
}

/// Every slot's name is taken, or the `Jaw` of a prop would be read back as the character's own.
fn names_in(character: &Character) -> UniqueNames {
    let mut names = UniqueNames::for_nodes();
    let absent = Slot::all().filter(|&slot| character.joints[slot].is_none()).map(|slot| slot.name());
    for name in character.scene.nodes.iter().map(|node| node.name.as_str()).chain(absent) {
        names.claim(name);
    }
    names
}

fn claim(names: &mut UniqueNames, wanted: &str, warnings: &mut Vec<Warning>) -> String {
    let name = names.claim(wanted);
    if name != wanted {
        let message = format!("the character has a node {wanted:?} already, so the new one is {name:?}");
        warnings.push(Warning::new(WarningKind::Renamed, wanted, message));
    }
    name
}
