use super::*;
use crate::limits::DEPTH;
use crate::scene::Axis;
use fbxcel_dom::any::AnyDocument;
use fbxcel_dom::v7400::object::{TypedObjectHandle, model::TypedModelHandle};
use std::path::{Path, PathBuf};

fn samples() -> Vec<PathBuf> {
    ["scout.fbx", "moves.fbx"]
        .map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/characters").join(name))
        .into()
}

#[test]
fn a_second_reader_finds_the_same_node_trees() {
    for path in samples() {
        let file = std::io::Cursor::new(std::fs::read(&path).unwrap());
        let Ok(AnyDocument::V7400(_, document)) = AnyDocument::from_seekable_reader(file) else { panic!("{path:?}") };
        let model = |object: fbxcel_dom::v7400::object::ObjectHandle| {
            let TypedObjectHandle::Model(model) = object.get_typed() else { return None };
            let parent = model.parent_model().and_then(|parent| parent.name().map(str::to_owned));
            Some((model.name()?.to_owned(), parent, matches!(model, TypedModelHandle::LimbNode(_))))
        };
        let mut theirs: Vec<_> = document.objects().filter_map(model).collect();
        let scene = load(&path).unwrap().scene;
        let parent = |node: &crate::scene::Node| node.parent.map(|parent| scene.node(parent).name.clone());
        let mut ours: Vec<_> = scene.nodes.iter().map(|node| (node.name.clone(), parent(node), node.is_bone)).collect();
        theirs.sort();
        ours.sort();
        assert!(ours.len() > 20);
        assert_eq!(ours, theirs);
    }
}

#[test]
fn the_header_has_the_declared_unit_and_axes_and_the_nodes_are_untouched() {
    let settings = [("UpAxis", "2"), ("FrontAxis", "1"), ("FrontAxisSign", "-1"), ("UnitScaleFactor", "2.54")];
    let settings = settings.map(|(name, value)| format!("P: \"{name}\", \"double\", \"\", \"\",{value}\n")).concat();
    let mut fbx = Fbx { settings, ..Fbx::default() };
    let body = "Properties70: {\nP: \"Lcl Translation\", \"\", \"\", \"A\",0,0,40\nP: \"team\", \"KString\", \"\", \"U\",\"red\"\n}\n";
    let node = fbx.add("Model", "rig:Hips", "Null", body);
    fbx.link(node, ROOT);
    let Scene { header, nodes, .. } = fbx.load().scene;
    assert_eq!((&*header.format, header.up(), header.forward()), ("FBX 7.4, ASCII", Axis::PosZ, Axis::NegY));
    assert!((header.metres_per_unit.unwrap() - 0.0254).abs() < 1e-12);
    assert_eq!((nodes.len(), &*nodes[0].name, nodes[0].rest.translation.z), (1, "rig:Hips", 40.0));
    assert_eq!(nodes[0].extras, Some(serde_json::json!({"team": "red"})));
}

#[test]
fn a_cut_off_file_is_refused() {
    let mut fbx = Fbx::default();
    let node = fbx.node("body", ROOT, &[]);
    fbx.square(node, "");
    let (text, binary) = (fbx.text().trim_end().as_bytes().to_vec(), std::fs::read(&samples()[0]).unwrap());
    let cuts =
        (30..text.len()).map(|length| &text[..length]).chain((1..20).map(|part| &binary[..binary.len() * part / 20]));
    for cut in cuts {
        let error = read_bytes(cut, &[]).err().unwrap_or_else(|| panic!("{} bytes were read", cut.len()));
        assert!(error.cause().contains("cut off"), "{error}");
    }
}

#[test]
fn a_byte_order_mark_crlf_and_braces_in_names_and_comments_do_no_harm() {
    let mut fbx = Fbx::default();
    fbx.node("a;{", ROOT, &[]);
    let text = format!("\u{feff}{}; the {{ \"end", fbx.text().replace('\n', "\r\n"));
    assert_eq!(read_bytes(text.as_bytes(), &[]).unwrap().scene.nodes[0].name, "a;{");
}

#[test]
fn a_chain_past_the_depth_limit_is_refused() {
    let mut fbx = Fbx::default();
    (0..DEPTH.most + 5).fold(ROOT, |parent, _| fbx.node("link", parent, &[]));
    assert!(read_bytes(fbx.text().as_bytes(), &[]).err().unwrap().cause().contains("levels of nodes"));
}
