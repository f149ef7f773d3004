//! The server, asked over its socket as the page asks it.

use super::{Editor, EditorOptions};
use crate::batch::{self, Set};
use crate::testing::Rig;
use crate::{Model, Options, RigVerdict};
use serde_json::{Value, json};
use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

struct Client {
    host: String,
    /// With the secret.
    path: String,
}

impl Client {
    /// The status, and the first line of the body.
    fn send(&self, target: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut socket, mut reply) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        write!(socket, "POST {target} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        socket.read_to_end(&mut reply).unwrap();
        let reply = String::from_utf8_lossy(&reply);
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.lines().next().unwrap().into())
    }

    fn ask(&self, question: Value) -> Value {
        let reply = self.send(&format!("{}ask", self.path), &format!("Host: {}", self.host), &question.to_string());
        serde_json::from_str(&reply.1).unwrap()
    }

    fn state(&self, edits: Value) -> Value {
        self.ask(json!({ "ask": "state", "known": [], "edits": edits }))
    }

    fn save(&self, edits: Value) -> Value {
        self.ask(
            json!({ "ask": "save", "revision": self.ask(json!({ "ask": "revision" }))["revision"], "edits": edits }),
        )
    }
}

fn editing(path: &Path, model: Options, test: impl FnOnce(&Client)) {
    let editor = Editor::open(path, &EditorOptions { model, ..EditorOptions::default() }).unwrap();
    let address = editor.address();
    let (host, path) = address["http://".len()..].split_at(address.len() - "http://".len() - 34);
    assert!(host.starts_with("127.0.0.1:"), "{address}");
    std::thread::scope(|scope| {
        scope.spawn(|| editor.serve(&|_| {}).unwrap());
        let client = Client { host: host.into(), path: path.into() };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&client)));
        editor.stop();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    });
}

/// A folder with these copies of one human.
fn humans(names: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    names.iter().for_each(|name| Rig::human().scene().write(folder.path().join(name)).unwrap());
    folder
}

fn bone(state: &Value, name: &str) -> Value {
    let mut bones = state["view"]["source"]["bones"].as_array().unwrap().iter();
    bones.find(|bone| bone["name"] == name).unwrap()["id"].clone()
}

#[test]
fn only_its_own_page_is_answered() {
    let folder = humans(&["hero.glb"]);
    editing(&folder.path().join("hero.glb"), Options::default(), |client| {
        let (own, ask, port) = (&client.host, format!("{}ask", client.path), client.host.rsplit(':').next().unwrap());
        let status = |target: &str, headers: String| client.send(target, &headers, r#"{"ask": "models"}"#).0;
        assert_eq!(status(&ask, format!("Host: {own}\r\nOrigin: http://{own}")), 200);
        assert_eq!(status(&ask, format!("Host: localhost:{port}")), 200);
        for headers in [
            format!("Host: other.test:{port}"),
            format!("Host: {own}.other.test"),
            format!("Host: {own}\r\nHost: other.test"),
            format!("Host: {own}\r\nOrigin: null"),
            format!("Host: {own}\r\nOrigin: http://127.0.0.1:1"),
            "Accept: */*".into(),
        ] {
            assert_eq!(status(&ask, headers.clone()), 403, "{headers}");
        }
        for target in ["/ask", "//ask", &ask.replacen(&client.path[30..], "/", 1), &ask.replace("/ask", "0/ask")] {
            assert_eq!(status(target, format!("Host: {own}")), 403, "{target}");
        }
        assert_eq!(client.send(&ask, &format!("Host: {own}"), "{").0, 400);
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "something was written with no save");
}

#[test]
fn no_edit_and_no_avatar_leads_it_to_another_file() {
    let folder = humans(&["hero.glb", "other.glb"]);
    let avatar = folder.path().join("hero.avatar.yaml");
    editing(&folder.path().join("hero.glb"), Options::default(), |client| {
        for key in ["source", "reference"] {
            assert!(client.save(json!({ key: "other.glb" }))["problem"].is_object());
        }
        fs::write(&avatar, "source: other.glb\nslots: {Hips: Hips}").unwrap();
        assert!(client.save(json!({}))["problem"]["message"].as_str().unwrap().contains("another model"));
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_save_keeps_the_files_mark_and_line_ends_and_never_replaces_a_newer_one() {
    let folder = humans(&["hero.glb"]);
    let avatar = crate::auto(folder.path().join("hero.glb"), &Options::default()).unwrap().report.avatar.unwrap();
    let text = format!("\u{feff}{}", fs::read_to_string(&avatar).unwrap().replace('\n', "\r\n"));
    editing(&avatar, Options::default(), |client| {
        let (old, edits) = (client.state(json!({})), json!({ "slots.Neck": null }));
        fs::write(&avatar, &text).unwrap();
        assert_eq!(client.ask(json!({ "ask": "save", "revision": old["revision"], "edits": edits }))["saved"], false);
        assert_eq!(fs::read_to_string(&avatar).unwrap(), text);
        assert_eq!(client.save(edits)["saved"], true);
        assert_eq!(fs::read_to_string(&avatar).unwrap(), text.replace("Neck: Neck", "Neck:"));
    });
}

#[test]
fn advice_finds_the_likely_bone_and_its_twin_with_no_names_to_go_by() {
    let (folder, scramble) = (humans(&[]), |name: &str| format!("b{:x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes())));
    let path = folder.path().join("hero.glb");
    Rig::human().renamed(scramble).scene().write(&path).unwrap();
    editing(&path, Options::default(), |client| {
        let state = client.state(json!({}));
        let [left, right] = ["LeftHand", "RightHand"]
            .map(|slot| bone(&state, state["file"]["settings"][format!("slots.{slot}")].as_str().unwrap()));
        let advice = |edits: Value| client.ask(json!({ "ask": "advice", "slot": "LeftHand", "edits": edits }));
        let unset = advice(json!({ "slots.LeftHand": null, "slots.RightHand": null }));
        assert_eq!(unset["likely"][0], left);
        assert!(unset["objections"][right.to_string()].as_str().unwrap().starts_with("wrong side"));
        assert_eq!(advice(json!({ "slots.RightHand": null }))["twin"], json!({ "bone": right, "objection": null }));
    });
}

#[test]
fn a_part_is_ticked_out_from_under_a_pattern_that_keeps_it() {
    let (folder, mut scene) = (humans(&[]), Rig::human().scene());
    for name in ["Hat", "Hood", "Axe"] {
        let node = scene.push(crate::scene::Node { name: name.into(), ..Default::default() });
        scene.parts.push(crate::scene::Part { node, ..scene.parts[0].clone() });
    }
    scene.write(folder.path().join("hero.glb")).unwrap();
    let avatar = folder.path().join("hero.avatar.yaml");
    fs::write(&avatar, "exclude: ['A*', Hood]\ninclude: ['H*']\nslots: {Hips: Hips}\n").unwrap();
    editing(&avatar, Options::default(), |client| {
        let state = client.state(json!({ "parts.Hat": false, "parts.Axe": true }));
        assert_eq!(state["text"], "exclude: [\"A*\", Hood, Hat]\ninclude: [Hood, Axe]\nslots: {Hips: Hips}\n");
    });
}

#[test]
fn flags_start_as_edits_and_a_file_that_the_page_has_is_not_sent_again() {
    let folder = humans(&["hero.glb"]);
    editing(&folder.path().join("hero.glb"), Options { height: Some(1.2), ..Options::default() }, |client| {
        assert_eq!(client.ask(json!({ "ask": "fit", "what": "flags" }))["edits"], json!({ "size": { "height": 1.2 } }));
        let first = client.state(json!({}));
        assert!(first["view"]["converted"]["height"].as_f64().unwrap() > 1.5);
        let known: Vec<_> = first["files"].as_array().unwrap().iter().map(|file| &file[0]).collect();
        let next = client.ask(json!({ "ask": "state", "known": known, "edits": { "offsets.Head": [5, 0, 0] } }));
        assert_eq!(next["files"].as_array().unwrap().len(), 1);
        assert_eq!(next["files"][0][0], next["view"]["converted"]["glb"]);
    });
}

#[test]
fn a_batchs_model_keeps_its_batchs_options_or_else_its_output() {
    let folder = humans(&["in/kids/ann.glb", "bob.glb"]);
    let out = folder.path().join("out");
    let mut set = Set::default();
    (set.inputs, set.output, set.options.height) = (vec![folder.path().join("in")], Some(out.clone()), Some(1.1));
    batch::run(&set, |_| {}).unwrap();
    let (avatar, output) = (out.join("kids/ann.avatar.yaml"), out.join("kids/ann.rig.glb"));
    for (path, neck) in [(&avatar, json!("Neck")), (&out.join("kids"), json!(null))] {
        editing(path, Options::default(), |client| {
            assert!(client.save(json!({ "slots.Neck": neck }))["converted"]["output"].is_string())
        });
    }
    let converted = Model::open(&output, &Options::default()).unwrap().convert().unwrap();
    assert!((converted.height() - 1.1).abs() < 1e-3 && !converted.is_mapped(crate::Slot::Neck));
    assert!(!batch::run(&set, |_| {}).unwrap().models[0].is_new);

    let before = fs::read(&output).unwrap();
    set.inputs = vec![folder.path().join("bob.glb")];
    batch::run(&set, |_| {}).unwrap();
    editing(&avatar, Options::default(), |client| assert!(client.save(json!({}))["converted"]["output"].is_null()));
    editing(&out, Options::default(), |client| {
        assert_eq!(client.ask(json!({ "ask": "models" }))["models"][1]["name"], "kids/ann")
    });

    fs::remove_file(out.join("bob.avatar.yaml")).and(fs::remove_dir_all(out.join(".rigmap"))).unwrap();
    editing(&out, Options::default(), |client| {
        let models = client.ask(json!({ "ask": "models" }));
        assert_eq!(models["models"], json!([{ "name": "kids/ann", "verdict": RigVerdict::Green }]));
        let saved = client.save(json!({ "slots.Neck": "Neck" }));
        assert!(saved["converted"]["problem"]["next_step"].as_str().unwrap().contains("run the batch again"));
    });
    assert!(fs::read(&output).unwrap() == before && fs::read_to_string(&avatar).unwrap().contains("Neck: Neck"));
}

#[test]
fn what_it_cannot_edit_is_refused_before_it_listens() {
    let folder = humans(&[]);
    let refusal = |path: &Path| Editor::open(path, &EditorOptions::default()).err().unwrap().cause().to_owned();
    assert_eq!(refusal(folder.path()), "there is no avatar in this folder");
    assert_eq!(refusal(&folder.path().join("hero.glb")), "there is no such file");
    assert_eq!(refusal("examples/set.yaml".as_ref()), "this is another kind of YAML file than an avatar");
}
