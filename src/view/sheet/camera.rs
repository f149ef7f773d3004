//! A level, orthographic view, so that lengths can be read off the picture and the floor is a line.

use super::framing::CloseUp;
use glam::{DQuat, DVec3, Vec2, Vec3};

/// From the world to the pixels of a card.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub right: DVec3,
    /// From the body to the viewer.
    pub back: DVec3,
    pub pixels_per_metre: f64,
    /// The world's origin in pixels, which is far outside the picture once a character has travelled.
    pub origin: [f64; 2],
    /// A close-up may tip the world towards the viewer, about this point.
    tilt: Option<(DQuat, DVec3)>,
}

/// The world's direction that points right in the view from `yaw` degrees.
pub(super) fn rightwards(yaw: f64) -> DVec3 {
    let (sine, cosine) = yaw.to_radians().sin_cos();
    DVec3::new(cosine, 0.0, -sine)
}

pub(super) fn view_name(yaw: f64) -> String {
    let named = [(0.0, "front"), (90.0, "left side"), (180.0, "back"), (270.0, "right side")];
    named.iter().find(|view| view.0 == yaw.rem_euclid(360.0)).map_or_else(|| format!("{yaw}°"), |view| view.1.into())
}

impl Camera {
    pub fn new(yaw: f64, pixels_per_metre: f64, origin: [f64; 2], close_up: Option<CloseUp>) -> Self {
        let right = rightwards(yaw);
        let tilt = close_up.map(|it| (DQuat::from_axis_angle(right, it.pitch.to_radians()), it.centre));
        Self { right, back: right.cross(DVec3::Y), pixels_per_metre, origin, tilt }
    }

    /// Pixels rightwards, downwards and towards the viewer.
    pub fn project(&self, point: DVec3) -> Vec3 {
        let point = self.tilt.map_or(point, |(tilt, pivot)| pivot + tilt * (point - pivot));
        let seen = DVec3::new(point.dot(self.right), -point.y, point.dot(self.back)) * self.pixels_per_metre;
        (seen + DVec3::new(self.origin[0], self.origin[1], 0.0)).as_vec3()
    }

    /// How near a projected point is that lies just beyond this many metres towards the viewer.
    pub fn cut(&self, front: f64) -> f32 {
        (front * self.pixels_per_metre + 1.0) as f32
    }

    pub fn pixel(&self, point: DVec3) -> Vec2 {
        self.project(point).truncate()
    }

    /// A direction as the viewer has it: rightwards, upwards and towards the viewer.
    pub fn rotate(&self, direction: Vec3) -> Vec3 {
        let direction = self.tilt.map_or(direction, |(tilt, _)| tilt.as_quat() * direction);
        Vec3::new(direction.dot(self.right.as_vec3()), direction.y, direction.dot(self.back.as_vec3()))
    }
}
