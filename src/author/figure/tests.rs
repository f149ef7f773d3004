use super::*;
use crate::author::open_cast;
use crate::{Slot, yaml};
use glam::DVec3;

fn cast_of(text: &str) -> Result<Vec<Figure>> {
    read_cast(&yaml::parse(text)?, "".as_ref())
}

/// Each vertex at rest, with the slot that it follows most.
fn vertices(character: &Character) -> Vec<(DVec3, Slot)> {
    let primitives = character.scene.parts[0].mesh.primitives.iter();
    let slots = primitives.flat_map(|primitive| primitive.influences.joints.iter().step_by(2));
    let slots = slots.map(|&joint| Slot::core()[usize::from(joint) - 1]);
    character.scene.vertices(&character.scene.rest_pose()).into_iter().zip(slots).collect()
}

/// The lowest and the highest of the vertices that follow a slot.
fn span(character: &Character, wanted: impl Fn(Slot) -> bool) -> (f64, f64) {
    let heights = vertices(character).into_iter().filter(|vertex| wanted(vertex.1)).map(|vertex| vertex.0.y);
    heights.fold((f64::INFINITY, 0.0), |span, y| (span.0.min(y), span.1.max(y)))
}

#[track_caller]
fn assert_sound(figure: &Figure) {
    let character = figure.build().unwrap();
    let ((soles, top), (chin, _)) = (span(&character, |_| true), span(&character, |slot| slot == Slot::Head));
    let near = |found: f64, wanted: f64| (found - wanted).abs() < 0.002 * figure.height;
    assert!(near(soles, 0.0) && near(top, figure.height), "{soles} to {top}: {figure:?}");
    assert!(near(top - chin, figure.height / figure.heads_tall), "chin at {chin}: {figure:?}");
    assert!(Slot::TRUNK.map(|slot| character.rest(slot).y).is_sorted(), "{figure:?}");
    assert!(crate::rig::shared_joints(&character.scene, Default::default).is_some());
    let mut repairs = Vec::new();
    character.scene.validated(&mut repairs).unwrap();
    assert_eq!(repairs, [], "{figure:?}");
}

#[test]
fn the_shipped_cast_has_its_stated_proportions() {
    let cast = open_cast("examples/cast.yaml").unwrap();
    assert_eq!(cast.len(), 7);
    for figure in &cast {
        assert_sound(figure);
        let character = figure.build().unwrap();
        let crotch = span(&character, |slot| slot == Slot::Hips).0;
        assert!((crotch / Measures::of(figure).collar - figure.legs.unwrap()).abs() < 0.001);
    }
}

#[test]
fn the_shipped_bite_brings_the_hand_to_the_mouth_at_every_age() {
    let poses = crate::author::open_poses("examples/poses.yaml").unwrap();
    let bite = poses.scene.clips.iter().find(|clip| clip.name == "bite").unwrap();
    for figure in open_cast("examples/cast.yaml").unwrap() {
        let character = figure.build().unwrap();
        let (scene, at_rest) = (&character.scene, vertices(&character));
        // The smile is the lowest thing that has the eyes' colour.
        let eyes = scene.materials.list.iter().position(|material| material["name"] == "Eyes").unwrap();
        let sizes: Vec<_> = scene.parts[0].mesh.primitives.iter().map(|piece| piece.positions.len()).collect();
        let first: usize = sizes[..eyes].iter().sum();
        let mouth = (first..first + sizes[eyes]).min_by(|&a, &b| at_rest[a].0.y.total_cmp(&at_rest[b].0.y)).unwrap();
        let posed = scene.vertices(&scene.pose(bite, 0.6));
        let hand = posed.iter().zip(&at_rest).filter(|vertex| vertex.1.1 == Slot::RightHand);
        let gap = hand.map(|vertex| vertex.0.distance(posed[mouth])).fold(f64::INFINITY, f64::min);
        assert!(gap < 0.04 * figure.height, "{}: {gap} m", figure.name);
    }
}

#[test]
fn any_numbers_in_range_give_a_sound_figure() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let mut figure = Figure::new("any", 1.0, 5.0);
        for Number { range, set, .. } in &NUMBERS {
            let between = range.start() + random.f64() * (range.end() - range.start());
            set(&mut figure, [*range.start(), between, *range.end()][random.usize(..3)]);
        }
        assert_sound(&figure);
    }
}

#[test]
fn a_child_has_larger_lower_and_wider_eyes_and_a_deeper_trunk() {
    let measure = |heads_tall: f64| {
        let mut figure = Figure::new("any", heads_tall, heads_tall);
        (figure.head_aspect, figure.tummy) = (Some(1.0), Some(0.0));
        let scene = figure.build().unwrap().scene;
        let points = |name: &str| {
            let material = scene.materials.list.iter().position(|material| material["name"] == name);
            scene.parts[0].mesh.primitives[material.unwrap()].positions.iter().map(|&point| glam::Vec3::from(point))
        };
        let corners = |points: Vec<glam::Vec3>| {
            points.iter().fold((points[0], points[0]), |(low, high), &point| (low.min(point), high.max(point)))
        };
        // The smile has the eyes' colour, and is narrower than the gap between them.
        let (low, high) =
            corners(points("Eyes").filter(|point| point.x > 0.115 && point.y > heads_tall as f32 - 0.72).collect());
        let hips = corners(points("Trousers").collect()).1;
        (figure.childness(), [high.y - low.y, heads_tall as f32 - low.y.midpoint(high.y), high.x, hips.z / hips.x])
    };
    let (adult, child) = (measure(5.4), measure(2.4));
    assert_eq!((adult.0, child.0), (0.0, 1.0));
    assert!(adult.1.iter().zip(child.1).all(|(adult, child)| child > adult * 1.1), "{adult:?} {child:?}");
}

#[test]
fn a_figure_takes_the_defaults_and_colours_as_people_type_them() {
    let text = "defaults: {height: 1.5, Colors: {hair: '#f80', shoes: Gray}}\nfigures:\n  a:\n    Heads Tall: 4,5\n    colours: {shirt: 001122}";
    let [figure] = &cast_of(text).unwrap()[..] else { panic!() };
    assert_eq!((figure.height, figure.heads_tall), (1.5, 4.5));
    let Colours { hair, shoes, shirt, .. } = figure.colours;
    assert_eq!([hair, shoes, shirt], [[0xff, 0x88, 0], [0x8d, 0x90, 0x96], [0, 0x11, 0x22]]);
}

#[test]
fn a_mistake_gets_its_line_and_a_next_step() {
    for (lines, wanted) in [
        ("girht: 1", "line 5: unknown key \"girht\"\n  did you mean \"girth\"?"),
        ("legs: 56", "line 5: legs: 56 is out of range\n  give a number from 0.3 to 0.65"),
        ("colours:\n      skin: #ffcc99", "line 6: skin: there is no colour here\n  a bare # starts a comment"),
        ("colours: {skin: gren}", "did you mean \"green\""),
        ("\n  A: {height: 1, heads_tall: 3}", "line 6: A: the figure on line 2 is written to A.glb too"),
        ("\n  b: {height: 1}", "line 6: b: `heads_tall` is missing"),
    ] {
        let text = format!("figures:\n  a:\n    height: 1\n    heads_tall: 3\n    {lines}");
        let found = cast_of(&text).unwrap_err().to_string();
        assert!(found.contains(wanted), "{found}");
    }
    assert!(Figure::new("a", 1.0, f64::NAN).build().unwrap_err().cause().starts_with("heads tall"));
}
