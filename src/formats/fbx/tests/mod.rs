//! Small ASCII files, written in code.

mod clips;
mod files;
mod materials;
mod meshes;

use crate::formats::Decoded;
use crate::scene::{NodeId, Scene};
use crate::testing::load;
use crate::{Result, WarningKind};
use glam::DVec3;
use std::fmt::Display;

const TICKS_A_SECOND: f64 = 46_186_158_000.0;
/// The id of the scene's implicit root.
const ROOT: usize = 0;
/// The flags of a key that say how the curve leaves it.
const STEP: u32 = 0x2;
const LINEAR: u32 = 0x4;
const CUBIC: u32 = 0x408;

/// An FBX 7.4 file at 30 frames a second.
#[derive(Default)]
struct Fbx {
    settings: String,
    objects: Vec<String>,
    connections: String,
    side_files: Vec<(String, Vec<u8>)>,
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

fn array<T: Display>(name: &str, items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    format!("{name}: *{} {{\na: {}\n}}\n", items.len(), list(items))
}

/// Each property is a name and its values, as the file spells them.
fn properties(all: &[(&str, &str)]) -> String {
    let lines: String = all.iter().map(|(name, value)| format!("P: \"{name}\", \"\", \"\", \"A\",{value}\n")).collect();
    format!("Properties70: {{\n{lines}}}\n")
}

impl Fbx {
    /// Adds an object and gives its id.
    fn add(&mut self, class: &str, name: &str, kind: &str, body: &str) -> usize {
        let id = self.objects.len() + 1;
        self.objects.push(format!("{class}: {id}, \"{class}::{name}\", \"{kind}\" {{\n{body}}}\n"));
        id
    }

    fn link(&mut self, child: usize, parent: usize) -> usize {
        self.connections += &format!("C: \"OO\",{child},{parent}\n");
        child
    }

    fn link_property(&mut self, child: usize, parent: usize, property: &str) {
        self.connections += &format!("C: \"OP\",{child},{parent}, \"{property}\"\n");
    }

    fn node(&mut self, name: &str, parent: usize, props: &[(&str, &str)]) -> usize {
        let node = self.add("Model", name, "Null", &properties(props));
        self.link(node, parent)
    }

    fn bone(&mut self, name: &str, parent: usize, props: &[(&str, &str)]) -> usize {
        let (node, attribute) = (self.node(name, parent, props), self.add("NodeAttribute", "", "LimbNode", ""));
        self.link(attribute, node);
        node
    }

    /// The unit square in the XY plane, as one polygon.
    fn square(&mut self, node: usize, layers: &str) -> usize {
        let shape =
            array("Vertices", [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]) + &array("PolygonVertexIndex", [0, 1, 2, -4]);
        let geometry = self.add("Geometry", "", "Mesh", &(shape + layers));
        self.link(geometry, node)
    }

    /// Adds a take and gives its first layer.
    fn take(&mut self, name: &str, seconds: [f64; 2]) -> usize {
        let [start, stop] = seconds.map(|time| ((time * TICKS_A_SECOND) as i64).to_string());
        let stack = self.add("AnimationStack", name, "", &properties(&[("LocalStart", &start), ("LocalStop", &stop)]));
        let layer = self.add("AnimationLayer", "", "", "");
        self.link(layer, stack)
    }

    /// Keys one component of a property, such as `Lcl Rotation|Z`.
    fn key(&mut self, layer: usize, target: usize, channel: &str, flags: u32, keys: &[(f64, f64)]) {
        let (property, component) = channel.split_once('|').unwrap();
        let default = if property == "Lcl Scaling" { "1" } else { "0" };
        let defaults = if component.len() == 1 {
            properties(&["d|X", "d|Y", "d|Z"].map(|it| (it, default)))
        } else {
            String::new()
        };
        let value = self.add("AnimationCurveNode", "", "", &defaults);
        let body = array("KeyTime", keys.iter().map(|key| (key.0 * TICKS_A_SECOND).round() as i64))
            + &array("KeyValueFloat", keys.iter().map(|key| key.1))
            + &array("KeyAttrFlags", [flags])
            + &array("KeyAttrDataFloat", [0; 4])
            + &array("KeyAttrRefCount", [keys.len()]);
        let curve = self.add("AnimationCurve", "", "", &body);
        self.link(value, layer);
        self.link_property(value, target, property);
        self.link_property(curve, value, &format!("d|{component}"));
    }

    fn text(&self) -> String {
        let Self { settings, objects, connections, .. } = self;
        let settings = properties(&[("TimeMode", "6")]).replace('}', &format!("{settings}}}"));
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\n{settings}}}\n\
             Objects: {{\n{}}}\nConnections: {{\n{connections}}}\n",
            objects.concat()
        )
    }

    fn load(&self) -> Decoded {
        read_bytes(self.text().as_bytes(), &self.side_files).unwrap()
    }
}

fn read_bytes(bytes: &[u8], side_files: &[(String, Vec<u8>)]) -> Result<Decoded> {
    let folder = tempfile::tempdir().unwrap();
    side_files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    std::fs::write(folder.path().join("model.fbx"), bytes).unwrap();
    load(&folder.path().join("model.fbx"))
}

fn kinds(loaded: &Decoded) -> Vec<WarningKind> {
    loaded.warnings.iter().map(|warning| warning.kind).collect()
}

/// Where a node is in the world, at a time of the first clip.
fn place(scene: &Scene, name: &str, time: f64) -> DVec3 {
    let NodeId(node) = scene.find(name).unwrap();
    scene.pose(&scene.clips[0], time).world_from_node[node].translation
}

#[track_caller]
fn assert_near(got: DVec3, wanted: [f64; 3]) {
    assert!(got.abs_diff_eq(wanted.into(), 2e-4), "{got} is not {wanted:?}");
}
