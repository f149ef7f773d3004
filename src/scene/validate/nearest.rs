//! Finding the nearest of many points, with a k-d tree.

use glam::Vec3;

/// A branch with no more points than this is searched point by point.
const LEAF_POINTS: usize = 16;
/// A search settles for the best so far after this many branches. Only a query that is about as far from very many
/// points, such as the middle of a ball, gets that far, and there one of them is as good as another.
const MOST_BRANCHES: usize = 256;

pub(super) struct Nearest<T> {
    /// The first half of a branch's points belong to its first child.
    points: Vec<(Vec3, T)>,
    /// The box around each branch. Branch `n` has the children `2n` and `2n + 1`, and the root is 1.
    boxes: Vec<[Vec3; 2]>,
}

struct Search<T> {
    from: Vec3,
    best: Option<T>,
    distance_squared: f32,
    branches: usize,
}

impl<T: Copy> Nearest<T> {
    pub fn new(mut points: Vec<(Vec3, T)>) -> Self {
        let mut boxes = vec![[Vec3::ZERO; 2]; 2 * points.len().div_ceil(LEAF_POINTS).next_power_of_two()];
        split(&mut points, 1, &mut boxes);
        Self { points, boxes }
    }

    /// `None` only if there are no points.
    pub fn to(&self, from: Vec3) -> Option<T> {
        let best = self.points.first().map(|point| point.1);
        let mut search = Search { from, best, distance_squared: f32::INFINITY, branches: 0 };
        self.descend(&self.points, 1, &mut search);
        search.best
    }

    fn descend(&self, points: &[(Vec3, T)], branch: usize, search: &mut Search<T>) {
        search.branches += 1;
        if points.len() <= LEAF_POINTS {
            for &(point, label) in points {
                let distance_squared = point.distance_squared(search.from);
                if distance_squared < search.distance_squared {
                    (search.best, search.distance_squared) = (Some(label), distance_squared);
                }
            }
            return;
        }
        let (low, high) = points.split_at(points.len() / 2);
        let mut children = [(low, 2 * branch), (high, 2 * branch + 1)].map(|(points, child)| {
            let [min, max] = self.boxes[child];
            (search.from.max(min).min(max).distance_squared(search.from), points, child)
        });
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (distance_squared, points, child) in children {
            if distance_squared < search.distance_squared && search.branches < MOST_BRANCHES {
                self.descend(points, child, search);
            }
        }
    }
}

fn split<T>(points: &mut [(Vec3, T)], branch: usize, boxes: &mut [[Vec3; 2]]) {
    let [min, max] =
        points.iter().fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point.0), max.max(point.0)]);
    boxes[branch] = [min, max];
    if points.len() > LEAF_POINTS {
        let (axis, middle) = ((max - min).max_position(), points.len() / 2);
        points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = points.split_at_mut(middle);
        split(low, 2 * branch, boxes);
        split(high, 2 * branch + 1, boxes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_agrees_with_trying_every_point() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || Vec3::new(random.f32(), random.f32(), random.f32());
        for count in [0, 1, 16, 17, 33, 2000] {
            let points: Vec<_> = (0..count).map(|label| (point(), label)).collect();
            let tree = Nearest::new(points.clone());
            for from in (0..100).map(|_| point() * 3.0 - 1.0) {
                let nearest = points.iter().min_by(|a, b| a.0.distance(from).total_cmp(&b.0.distance(from)));
                assert_eq!(tree.to(from), nearest.map(|point| point.1));
            }
        }
    }
}
