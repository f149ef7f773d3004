//! BVH motion capture: a tree of joints, then one row of numbers a frame.

mod hierarchy;
mod motion;
#[cfg(test)]
mod tests;
mod words;

use crate::scene::{Header, Scene};
use crate::{Result, Warning, text};
use std::borrow::Cow;

pub(super) fn read(bytes: Cow<[u8]>, warnings: &mut Vec<Warning>) -> Result<Scene> {
    // The braces free the bytes, which are as large as the text.
    let text = text::decode(&{ bytes })?;
    let mut words = words::Words::new(&text);
    let skeleton = hierarchy::read(&mut words)?;
    let clip = motion::read(words, &skeleton, warnings)?;
    let header = Header { format: "BVH".into(), metres_per_unit: None, ..Header::default() };
    Ok(Scene { nodes: skeleton.nodes, clips: clip.into_iter().collect(), header, ..Scene::default() })
}
