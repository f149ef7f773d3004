//! Finding the vertices that are alike.

use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Vertices that have been alike in all that was compared so far.
#[derive(Clone)]
pub(super) struct Classes {
    /// For each vertex, the first of its class.
    pub first: Vec<u32>,
    /// Those that are not the first, in order.
    later: Vec<u32>,
}

impl Classes {
    pub fn new(vertices: usize) -> Self {
        Self { first: vec![0; vertices], later: (1..vertices as u32).collect() }
    }

    pub fn split_by<K: Hash + Eq>(&mut self, key: impl Fn(usize) -> K) {
        let (Self { first, later }, mut new_classes) = (self, FxHashMap::default());
        later.retain(|&vertex| {
            let (class, own) = (&mut first[vertex as usize], key(vertex as usize));
            if own != key(*class as usize) {
                *class = *new_classes.entry((*class, own)).or_insert(vertex);
            }
            *class != vertex
        });
    }

    /// The list is empty, or has as many items for each vertex.
    pub fn split_by_rows<T: Hash + Eq>(&mut self, list: &[T]) {
        let width = list.len() / self.first.len();
        self.split_by(|vertex| &list[vertex * width..][..width]);
    }

    /// For each vertex, another of its class. From the first they lead through the whole class.
    pub fn links(&self) -> Vec<Option<u32>> {
        let mut next = vec![None; self.first.len()];
        for &vertex in &self.later {
            next[vertex as usize] = next[self.first[vertex as usize] as usize].replace(vertex);
        }
        next
    }
}
