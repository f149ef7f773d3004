//! A bounding volume hierarchy, for finding the nearest of many points or triangles.

use glam::Vec3;

/// A subtree with no more items than this is searched item by item.
const LEAF_ITEMS: usize = 16;

#[derive(Debug)]
pub(crate) struct BoxTree<T> {
    /// The first half of a subtree's items belong to its first child.
    items: Vec<T>,
    /// The box around each subtree. Subtree `n` has the children `2n` and `2n + 1`, and the root is 1.
    boxes: Vec<[Vec3; 2]>,
}

pub(crate) struct Subtree<'a, T> {
    /// Below [`BoxTree::subtrees`].
    pub index: usize,
    pub items: &'a [T],
}

impl<T> Subtree<'_, T> {
    /// `None` for a leaf.
    pub fn children(&self) -> Option<[Self; 2]> {
        let (low, high) = self.items.split_at(self.items.len() / 2);
        let children = [Self { index: 2 * self.index, items: low }, Self { index: 2 * self.index + 1, items: high }];
        (self.items.len() > LEAF_ITEMS).then_some(children)
    }
}

struct Search<'a, T, F> {
    from: Vec3,
    measure: F,
    best: Option<&'a T>,
    distance_squared: f32,
    subtrees_left: usize,
}

impl<T> BoxTree<T> {
    /// `bounds` gives the lowest and the highest corner of an item's box.
    pub fn new(mut items: Vec<T>, bounds: impl Fn(&T) -> [Vec3; 2]) -> Self {
        let mut boxes = vec![[Vec3::ZERO; 2]; 2 * items.len().div_ceil(LEAF_ITEMS).next_power_of_two()];
        split(&mut items, 1, &mut boxes, &bounds);
        Self { items, boxes }
    }

    pub fn root(&self) -> Subtree<'_, T> {
        Subtree { index: 1, items: &self.items }
    }

    pub fn subtrees(&self) -> usize {
        self.boxes.len()
    }

    pub fn bounds(&self, subtree: &Subtree<T>) -> [Vec3; 2] {
        self.boxes[subtree.index]
    }

    /// The item with the least `distance_squared` to `from`, or the best after `most_subtrees`. `None` if there is none.
    pub fn nearest(&self, from: Vec3, most_subtrees: usize, distance_squared: impl Fn(&T) -> f32) -> Option<&T> {
        let (best, measure) = (self.items.first(), distance_squared);
        let mut search = Search { from, measure, best, distance_squared: f32::INFINITY, subtrees_left: most_subtrees };
        self.descend(self.root(), &mut search);
        search.best
    }

    fn descend<'a>(&self, subtree: Subtree<'a, T>, search: &mut Search<'a, T, impl Fn(&T) -> f32>) {
        search.subtrees_left -= 1;
        let Some(children) = subtree.children() else {
            for item in subtree.items {
                let distance_squared = (search.measure)(item);
                if distance_squared < search.distance_squared {
                    (search.best, search.distance_squared) = (Some(item), distance_squared);
                }
            }
            return;
        };
        let mut children = children.map(|child| {
            let [min, max] = self.bounds(&child);
            (search.from.max(min).min(max).distance_squared(search.from), child)
        });
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (distance_squared, child) in children {
            if distance_squared < search.distance_squared && search.subtrees_left > 0 {
                self.descend(child, search);
            }
        }
    }
}

fn split<T>(items: &mut [T], subtree: usize, boxes: &mut [[Vec3; 2]], bounds: &impl Fn(&T) -> [Vec3; 2]) {
    let widen = |[min, max]: [Vec3; 2], [low, high]: [Vec3; 2]| [min.min(low), max.max(high)];
    let [min, max] = items.iter().map(bounds).fold([Vec3::MAX, Vec3::MIN], widen);
    boxes[subtree] = [min, max];
    if items.len() > LEAF_ITEMS {
        let (axis, middle) = ((max - min).max_position(), items.len() / 2);
        let place = |item: &T| bounds(item).iter().map(|corner| corner[axis]).sum::<f32>();
        items.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let (low, high) = items.split_at_mut(middle);
        split(low, 2 * subtree, boxes, bounds);
        split(high, 2 * subtree + 1, boxes, bounds);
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
            let points: Vec<_> = (0..count).map(|_| point()).collect();
            let tree = BoxTree::new(points.clone(), |&point| [point; 2]);
            for from in (0..100).map(|_| point() * 3.0 - 1.0) {
                let nearest = points.iter().min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
                assert_eq!(tree.nearest(from, usize::MAX, |point| point.distance_squared(from)), nearest);
            }
        }
    }
}
