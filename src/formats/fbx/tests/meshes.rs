use super::*;
use glam::{DAffine3, DQuat};

pub(super) fn layer(kind: &str, index: usize, name: &str, data: &str) -> String {
    format!(
        "LayerElement{kind}: {index} {{\nName: \"{name}\"\nMappingInformationType: \"ByPolygonVertex\"\n\
         ReferenceInformationType: \"Direct\"\n{data}}}\n\
         Layer: {index} {{\nLayerElement: {{\nType: \"LayerElement{kind}\"\nTypedIndex: {index}\n}}\n}}\n"
    )
}

/// Binds points of a square with weight 1 to a bone that stood at `bound_at`.
fn bind(fbx: &mut Fbx, skin: usize, bone: usize, bound_at: DVec3, points: &[usize]) {
    let matrix = |at| glam::DMat4::from_translation(at).to_cols_array();
    let body = array("Indexes", points)
        + &array("Weights", points.iter().map(|_| 1))
        + &array("Transform", matrix(-bound_at))
        + &array("TransformLink", matrix(bound_at));
    let cluster = fbx.add("Deformer", "", "Cluster", &body);
    fbx.link(cluster, skin);
    fbx.link(bone, cluster);
}

/// A square at x = 10 whose first two points follow a bone that has moved 5 along Z since it was bound.
fn half_skinned(skin_body: &str) -> Fbx {
    let mut fbx = Fbx::default();
    let node = fbx.node("body", ROOT, &[("Lcl Translation", "10,0,0")]);
    let (geometry, skin) = (fbx.square(node, ""), fbx.add("Deformer", "", "Skin", skin_body));
    fbx.link(skin, geometry);
    let hips = fbx.bone("hips", ROOT, &[("Lcl Translation", "0,1,5")]);
    let tail = fbx.bone("tail", hips, &[]);
    bind(&mut fbx, skin, hips, DVec3::Y, &[0, 1]);
    bind(&mut fbx, skin, tail, DVec3::X, &[]);
    fbx
}

#[test]
fn unweighted_points_stay_with_the_mesh_and_an_empty_cluster_keeps_its_bind_pose() {
    let loaded = half_skinned("SkinningType: \"DualQuaternion\"\n").load();
    assert_eq!(kinds(&loaded), [WarningKind::Approximated, WarningKind::Unweighted]);
    let scene = loaded.scene;
    let wanted = [[0.0, 0.0, 5.0], [1.0, 0.0, 5.0], [11.0, 1.0, 0.0], [10.0, 1.0, 0.0]];
    assert_eq!(scene.vertices(&scene.rest_pose()), wanted.map(DVec3::from));
    assert_eq!(scene.skins[0].joints[1], scene.find("tail").unwrap());
    assert_eq!(scene.skins[0].joint_from_mesh[1], DAffine3::from_translation(-DVec3::X));
}

#[test]
fn left_handed_axes_are_mirrored_with_faces_kept_outward() {
    let mut fbx = half_skinned("");
    let right_handed = fbx.load().scene;
    fbx.settings = "P: \"CoordAxis\", \"int\", \"\", \"\",0\nP: \"CoordAxisSign\", \"int\", \"\", \"\",-1\n".into();
    let scene = fbx.load().scene;
    let mirrored =
        right_handed.vertices(&right_handed.rest_pose()).into_iter().map(|it| it * DVec3::new(-1.0, 1.0, 1.0));
    assert_eq!(scene.vertices(&scene.rest_pose()), mirrored.collect::<Vec<_>>());
    let primitive = &scene.parts[0].mesh.primitives[0];
    let [a, b, c] = primitive.triangles()[0].map(|vertex| glam::Vec3::from(primitive.positions[vertex as usize]));
    assert_eq!(((b - a).cross(c - a).to_array(), primitive.normals[0]), ([0.0, 0.0, 1.0], [0.0, 0.0, 1.0]));
    assert_eq!(scene.header.upright_from_file, DQuat::IDENTITY);
}

#[test]
fn instances_share_a_mesh_unless_a_geometric_transform_is_baked_into_it() {
    let mut fbx = Fbx::default();
    let first = fbx.node("a", ROOT, &[]);
    let geometry = fbx.square(first, "");
    for props in [("Lcl Translation", "0,0,1"), ("GeometricTranslation", "0,0,2")] {
        let node = fbx.node("b", ROOT, &[props]);
        fbx.link(geometry, node);
    }
    let scene = fbx.load().scene;
    assert_eq!((scene.nodes.len(), scene.triangles()), (3, 6));
    assert!(std::sync::Arc::ptr_eq(&scene.parts[0].mesh, &scene.parts[1].mesh));
    assert_eq!(scene.parts[2].mesh.primitives[0].positions[0], [0.0, 0.0, 2.0]);
}

#[test]
fn corners_weld_where_they_agree_and_each_material_has_its_primitive() {
    let vertices = |uvs: [i32; 12], slots: [i32; 2]| {
        let mut fbx = Fbx::default();
        let node = fbx.node("sheet", ROOT, &[]);
        let by_face = layer("Material", 0, "", &array("Materials", slots)).replace("ByPolygonVertex", "ByPolygon");
        let geometry = fbx.square(node, &(layer("UV", 0, "", &array("UV", uvs)) + &by_face));
        let quad = array("PolygonVertexIndex", [0, 1, 2, -4]);
        fbx.objects[geometry - 1] =
            fbx.objects[geometry - 1].replace(&quad, &array("PolygonVertexIndex", [0, 1, -3, 0, 2, -4]));
        for name in ["a", "b"] {
            let material = fbx.add("Material", name, "", "");
            fbx.link(material, node);
        }
        let mesh = fbx.load().scene.parts.remove(0).mesh;
        assert_eq!(mesh.primitives[0].uv_sets[0][..3], [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]);
        mesh.primitives.iter().map(|primitive| primitive.positions.len()).collect::<Vec<_>>()
    };
    assert_eq!(vertices([0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1], [0, 0]), [4]);
    assert_eq!(vertices([0, 0, 1, 0, 1, 1, 7, 7, 1, 1, 0, 1], [0, 0]), [5]);
    assert_eq!(vertices([0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1], [0, 1]), [3, 3]);
}

#[test]
fn an_in_between_shape_is_a_target_that_the_clip_passes_through() {
    let mut fbx = Fbx::default();
    let node = fbx.node("face", ROOT, &[]);
    let (geometry, deformer) = (fbx.square(node, ""), fbx.add("Deformer", "shapes", "BlendShape", ""));
    let channel = fbx.add(
        "Deformer",
        "shapes.smile",
        "BlendShapeChannel",
        &(properties(&[("DeformPercent", "25")]) + &array("FullWeights", [50, 100])),
    );
    fbx.link(deformer, geometry);
    fbx.link(channel, deformer);
    for offset in [[0, 0, 4], [2, 0, 0]] {
        let shape = fbx.add("Geometry", "", "Shape", &(array("Indexes", [0]) + &array("Vertices", offset)));
        fbx.link(shape, channel);
    }
    let layer = fbx.take("Smile", [0.0, 1.0]);
    fbx.key(layer, channel, "DeformPercent|DeformPercent", LINEAR, &[(0.0, 0.0), (1.0, 100.0)]);
    let scene = fbx.load().scene;
    assert_eq!(scene.parts[0].mesh.morph_names, ["smile_50", "smile"]);
    assert_eq!(scene.parts[0].morph_weights, [0.5, 0.0]);
    for (time, wanted) in [(0.0, [0.0; 3]), (0.5, [0.0, 0.0, 4.0]), (0.75, [1.0, 0.0, 2.0]), (1.0, [2.0, 0.0, 0.0])] {
        assert_near(scene.vertices(&scene.pose(&scene.clips[0], time))[0], wanted);
    }
}

#[test]
fn a_bind_pose_with_no_mesh_is_a_skin() {
    let mut fbx = Fbx::default();
    let hips = fbx.bone("hips", ROOT, &[]);
    let head = fbx.bone("head", hips, &[]);
    let bone = |id, y| {
        let matrix = array("Matrix", glam::DMat4::from_translation(DVec3::Y * y).to_cols_array());
        format!("PoseNode: {{\nNode: {id}\n{matrix}}}\n")
    };
    fbx.add("Pose", "", "BindPose", &(bone(hips, 1.0) + &bone(head, 2.0)));
    let skin = fbx.load().scene.skins.remove(0);
    assert_eq!(skin.joint_from_mesh.iter().map(|bind| bind.translation.y).collect::<Vec<_>>(), [-1.0, -2.0]);
}

fn drawn_by_default(fbx: &Fbx) -> Vec<String> {
    let scene = crate::testing::model(&fbx.load().scene).scene;
    scene.parts.iter().map(|part| scene.node(part.node).name.clone()).collect()
}

#[test]
fn a_part_is_hidden_by_itself_or_its_group_unless_a_take_shows_it() {
    let (mut fbx, off) = (Fbx::default(), [("Visibility", "0")]);
    let (group, bone) = (fbx.node("group", ROOT, &off), fbx.bone("hand", ROOT, &off));
    let parts = [
        fbx.node("hidden", ROOT, &off),
        fbx.node("in_group", group, &[]),
        fbx.node("on_its_own", group, &[("Visibility Inheritance", "0")]),
        fbx.node("sword", bone, &[]),
        fbx.node("flash", ROOT, &off),
    ];
    parts.iter().for_each(|&node| _ = fbx.square(node, ""));
    let take = fbx.take("fire", [0.0, 1.0]);
    fbx.key(take, parts[0], "Visibility|Visibility", STEP, &[(0.0, 0.0), (1.0, 0.0)]);
    fbx.key(take, parts[4], "Visibility|Visibility", STEP, &[(0.0, 0.0), (0.5, 1.0)]);
    assert_eq!(drawn_by_default(&fbx), ["on_its_own", "sword", "flash"]);
}

#[test]
fn a_lod_group_gives_its_first_level_whichever_the_viewport_showed() {
    let mut fbx = Fbx::default();
    let (group, attribute) = (fbx.node("tree", ROOT, &[]), fbx.add("NodeAttribute", "", "LodGroup", ""));
    fbx.link(attribute, group);
    let far = fbx.add("Model", "far", "Null", "");
    let near = fbx.node("near", group, &[("Visibility", "0")]);
    fbx.link(far, group);
    let rock = fbx.node("rock", ROOT, &[]);
    [far, near, rock].iter().for_each(|&node| _ = fbx.square(node, ""));
    assert_eq!(drawn_by_default(&fbx), ["near", "rock"]);
}
