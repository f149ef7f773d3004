//! Small documents, written in code.

mod accessors;
mod clips;
mod compressed;
mod damage;
mod files;
mod materials;
mod nodes;
mod vrm;
mod writing;

use super::schema::Component;
use crate::formats::Decoded;
use crate::scene::{Primitive, Scene};
use crate::testing::load;
use crate::{Result, WarningKind};
use base64::Engine;
use bytemuck::Pod;
use serde_json::{Value, json};

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// Only the marks at their start are ever looked at.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and so on";
const WEBP: &[u8] = b"RIFF\0\0\0\0WEBPVP8 and so on";

#[derive(Clone)]
struct Gltf {
    json: Value,
    binary: Vec<u8>,
    /// By their paths from the model's folder.
    side_files: Vec<(&'static str, Vec<u8>)>,
}

impl Gltf {
    fn empty() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), binary: Vec::new(), side_files: Vec::new() }
    }

    /// Node 0 draws one triangle, whose positions are accessor 0 in view 0.
    fn triangle() -> Self {
        let mut gltf = Self::empty();
        let positions = gltf.floats("VEC3", &CORNERS);
        let mesh = gltf.add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
        gltf.add("nodes", json!({"name": "body", "mesh": mesh}));
        gltf
    }

    /// The triangle, with every vertex on the second of two joints: nodes 1 and 2.
    fn skinned() -> Self {
        let mut gltf = Self::triangle();
        gltf.add("nodes", json!({"name": "hips", "children": [2]}));
        gltf.add("nodes", json!({"name": "spine", "translation": [0, 1, 0]}));
        gltf.json["nodes"][0]["skin"] = gltf.add("skins", json!({"joints": [1, 2]})).into();
        gltf.attribute("JOINTS_0", Component::U8, "VEC4", &[[1u8, 0, 0, 0]; 3]);
        gltf.attribute("WEIGHTS_0", Component::F32, "VEC4", &[[1f32, 0.0, 0.0, 0.0]; 3]);
        gltf
    }

    /// Appends to one of the document's lists, and gives the index.
    fn add(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn accessor<T: Pod>(&mut self, component: Component, shape: &str, rows: &[T]) -> usize {
        let (view, code) = (self.view(bytemuck::cast_slice(rows)), component as u32);
        self.add("accessors", json!({"bufferView": view, "componentType": code, "type": shape, "count": rows.len()}))
    }

    fn floats<T: Pod>(&mut self, shape: &str, rows: &[T]) -> usize {
        self.accessor(Component::F32, shape, rows)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Gives the primitive an attribute, and returns its accessor.
    fn attribute<T: Pod>(&mut self, name: &str, component: Component, shape: &str, rows: &[T]) -> &mut Value {
        let accessor = self.accessor(component, shape, rows);
        self.primitive()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    /// Adds a clip of one channel on node 0.
    fn clip<T: Pod>(&mut self, path: &str, interpolation: &str, times: &[f32], values: &[T]) {
        let shape = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (self.floats("SCALAR", times), self.floats(shape, values));
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        let channels = json!([{"sampler": 0, "target": {"node": 0, "path": path}}]);
        self.add("animations", json!({"name": "move", "samplers": samplers, "channels": channels}));
    }

    /// Gives the primitive a material whose base colour is a new texture of this image.
    fn texture(&mut self, image: Value) {
        let source = self.add("images", image);
        let index = self.add("textures", json!({"source": source}));
        let material = self.add("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}}));
        self.primitive()["material"] = material.into();
    }

    /// As text, with its buffer at `uri`.
    fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.binary.len(), "uri": uri}]);
        json.to_string()
    }

    fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        }
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let head = [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [head.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    /// Reads `bytes` as a model that lies among the side files.
    fn read_as(&self, bytes: impl AsRef<[u8]>) -> Result<Decoded> {
        let top = tempfile::tempdir().unwrap();
        for (name, bytes) in self.side_files.iter().chain([&("model", bytes.as_ref().to_vec())]) {
            std::fs::create_dir_all(top.path().join("hero/textures")).unwrap();
            std::fs::write(top.path().join("hero").join(name), bytes).unwrap();
        }
        load(&top.path().join("hero/model"))
    }

    #[track_caller]
    fn load(&self) -> Decoded {
        self.read_as(self.glb()).unwrap()
    }

    /// The scene of a file that gives no warning.
    #[track_caller]
    fn scene(&self) -> Scene {
        let loaded = self.load();
        assert_eq!(loaded.warnings, []);
        loaded.scene
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        assert_refused(self.read_as(self.glb()), words);
    }
}

#[track_caller]
fn assert_refused(result: Result<Decoded>, words: &str) {
    let Err(error) = result else { panic!("it was read, and should fail with {words:?}") };
    assert!(error.cause().contains(words) && error.path().is_some() && error.next_step().is_some(), "{error}");
}

#[track_caller]
fn assert_warns(loaded: &Decoded, kind: WarningKind, words: &str) {
    let found = loaded.warnings.iter().any(|warning| warning.kind == kind && warning.message.contains(words));
    assert!(found, "no {words:?} in {:#?}", loaded.warnings);
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

fn primitive(scene: &Scene) -> &Primitive {
    &scene.parts[0].mesh.primitives[0]
}

/// The scene as a GLB.
fn written(scene: &Scene) -> Vec<u8> {
    written_as(scene, "out.glb")
}

fn written_as(scene: &Scene, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    scene.write(folder.path().join(name)).unwrap();
    std::fs::read(folder.path().join(name)).unwrap()
}

/// The JSON that is written for the scene.
fn document(scene: &Scene) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(&written(scene)).unwrap().json).unwrap()
}
