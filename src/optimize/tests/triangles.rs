use super::*;
use crate::scene::MorphTarget;
use std::collections::HashMap;

fn simplified(scene: &Scene, budget: usize) -> (Scene, OptimizeReport) {
    let (simple, report) = optimized(scene, |options| options.triangles = Some(budget));
    assert!((budget * 9 / 10..=budget).contains(&simple.triangles()), "{report:?}");
    (simple, report)
}

/// With three vertices of its own for each triangle.
fn unwelded(primitive: &Primitive) -> Primitive {
    Primitive { indices: (0..primitive.indices.len() as u32).collect(), ..primitive.with_vertices(&primitive.indices) }
}

fn corners(primitive: &Primitive) -> impl Iterator<Item = [Vec3; 3]> {
    primitive.triangles().iter().map(|corners| corners.map(|corner| primitive.positions[corner as usize].into()))
}

fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or(Vec3::Y)
}

/// How many edges no triangle runs back along.
fn open_edges(scene: &Scene) -> usize {
    let mut balance = HashMap::<_, i32>::new();
    for corners in (0..scene.parts.len()).flat_map(|part| corners(primitive(scene, part))) {
        let [a, b, c] = corners.map(|corner| corner.to_array().map(|metres| (metres * 1e4 + 0.31).floor() as i32));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    balance.values().filter(|&&count| count != 0).count()
}

#[test]
fn a_flat_shaded_and_unwelded_ball_stays_closed_and_flat_shaded() {
    let mut ball = unwelded(&sheet(48, on_a_ball));
    ball.normals = corners(&ball).flat_map(|corners| [face_normal(corners).into(); 3]).collect();
    let (simple, report) = simplified(&scene_of([ball]), 600);
    assert!(open_edges(&simple) == 0 && report.millimetres < 15.0 && report.warnings.is_empty(), "{report:?}");
    let ball = primitive(&simple, 0);
    for (corners, indices) in corners(ball).zip(ball.triangles()) {
        assert!(indices.iter().all(|&vertex| face_normal(corners).dot(ball.normals[vertex as usize].into()) > 0.999));
    }
}

#[test]
fn parts_share_the_budget_by_need_and_their_border_stays_closed() {
    let halves = [0.0, 0.5].map(|start| sheet(32, move |u, v| on_a_ball(u, start + v / 2.0)));
    let (mut simple, _) = simplified(&scene_of(halves.clone()), 500);
    assert_eq!(open_edges(&simple), 0);
    simple = reread(&optimized(&simple, |options| options.meshopt = true).0, "a.glb");
    assert_eq!(open_edges(&simple), 0);

    let floor = sheet(32, |u, v| Vec3::new(u, -0.6, v));
    let (simple, _) = simplified(&scene_of([halves[0].clone(), floor]), 300);
    assert!(primitive(&simple, 1).triangles().len() < 10);
}

#[test]
fn a_surface_that_is_there_twice_or_has_a_back_is_simplified_and_stays_closed() {
    let ball = sheet(32, on_a_ball);
    let back = Primitive { indices: ball.indices.iter().rev().copied().collect(), ..ball.clone() };
    for second in [ball.clone(), back] {
        let (simple, report) = simplified(&scene_of([ball.clone(), second]), 1000);
        assert!(open_edges(&simple) == 0 && report.millimetres < 20.0, "{report:?}");
        assert!(said(&report.warnings, WarningKind::Approximated).contains("same place as \"Part1\""));
    }
}

#[test]
fn a_straight_limb_keeps_the_rings_that_its_joint_bends() {
    let (simple, report) = simplified(&limb(), 160);
    let is_mixed = |weights: &&[f32]| weights[0] < 0.8;
    assert!(primitive(&simple, 0).influences.weights.chunks(2).filter(is_mixed).count() >= 8);
    assert!(report.millimetres < 20.0, "{report:?}");
}

#[test]
fn a_flat_sheet_keeps_the_vertices_that_a_morph_raises() {
    let mut flat = sheet(30, |u, v| Vec3::new(u, v, 0.0));
    let bump = |[x, y, _]: [f32; 3]| 0.1 * (-((x - 0.5).powi(2) + (y - 0.5).powi(2)) / 0.01).exp();
    let positions = flat.positions.iter().map(|&place| [0.0, 0.0, bump(place)]).collect();
    flat.targets.push(MorphTarget { positions, ..MorphTarget::default() });
    let (simple, _) = simplified(&scene_of([flat]), 150);
    let flat = primitive(&simple, 0);
    let offsets = flat.positions.iter().zip(&flat.targets[0].positions);
    assert!(offsets.clone().all(|(&place, offset)| (offset[2] - bump(place)).abs() < 0.01));
    assert!(offsets.filter(|(_, offset)| offset[2] > 0.02).count() > 20);
}

#[test]
fn a_face_keeps_more_triangles_than_the_same_shape_elsewhere() {
    let mut scene = scene_of([sheet(40, on_a_ball), sheet(40, on_a_ball)]);
    scene.nodes[1].rest = Trs::at(DVec3::X * 2.0);
    scene.header.humanoid.push(("Head".into(), NodeId(0)));
    let (simple, _) = simplified(&scene, 1000);
    let in_front = |part| corners(primitive(&simple, part)).filter(|corners| corners[0].z > 0.1).count();
    assert!(2 * in_front(0) > 3 * in_front(1), "{} and {}", in_front(0), in_front(1));
}

#[test]
fn no_triangle_spans_an_atlas_whose_islands_are_too_many_to_keep() {
    let mut ball = unwelded(&sheet(40, on_a_ball));
    // Each square is an island, and its number is the whole part of its U.
    for (vertex, uv) in ball.uv_sets[0].iter_mut().enumerate() {
        uv[0] = (vertex / 6) as f32 + uv[0] / 2.0;
    }
    let (simple, report) = simplified(&scene_of([ball]), 400);
    assert!(said(&report.warnings, WarningKind::Approximated).contains("too low to follow every seam"));
    let ball = primitive(&simple, 0);
    let islands =
        ball.triangles().iter().map(|corners| corners.map(|corner| ball.uv_sets[0][corner as usize][0] as u32));
    assert!(islands.into_iter().all(|[a, b, c]| a == b && b == c) && open_edges(&simple) == 0);
}

#[test]
fn a_budget_that_cannot_hold_the_shape_is_missed_with_a_warning_and_a_lost_part_is_named() {
    let speck = sheet(8, |u, v| on_a_ball(u, v) * 0.004 + Vec3::X);
    let (simple, report) = optimized(&scene_of([sheet(24, on_a_ball), speck]), |options| options.triangles = Some(4));
    assert!((20..200).contains(&simple.triangles()) && simple.parts.len() == 1, "{report:?}");
    assert!(said(&report.warnings, WarningKind::OutOfRange).contains("4 cannot hold its shape"));
    assert!(said(&report.warnings, WarningKind::Dropped).contains("\"Part1\""));
}

#[test]
fn a_mesh_within_its_budget_is_not_touched() {
    let (same, _) = optimized(&limb(), |options| options.triangles = Some(limb().triangles()));
    assert_eq!(same.to_glb().unwrap(), limb().to_glb().unwrap());
}
