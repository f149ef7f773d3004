//! The `HIERARCHY` section: joints, their offsets, and what each column of the motion means.

use super::words::Words;
use crate::Result;
use crate::limits::{DEPTH, NODES};
use crate::scene::{Node, NodeId};
use glam::DVec3;

#[derive(Default)]
pub(super) struct Skeleton {
    pub nodes: Vec<Node>,
    /// For each node, its channels in the file's order.
    pub channels: Vec<Vec<Channel>>,
    /// The numbers in one frame.
    pub columns: usize,
    /// A joint's position, rotation or scale is one key, however many of its axes have a channel.
    pub keys_a_frame: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Channel {
    pub property: Property,
    /// 0 for X, 1 for Y, 2 for Z.
    pub axis: usize,
    pub column: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
}

/// Three axes of three properties.
const MOST_CHANNELS: usize = 9;

/// Reads up to the brace that closes the last root.
pub(super) fn read(words: &mut Words) -> Result<Skeleton> {
    // Some tools put a comment first.
    words.find(|word| word.eq_ignore_ascii_case("HIERARCHY"));
    let (mut skeleton, mut open) = (Skeleton::default(), Vec::new());
    words.keyword("ROOT")?;
    skeleton.open_joint(words, &mut open, false)?;
    loop {
        let Some(&NodeId(joint)) = open.last() else {
            if !words.accept("ROOT") {
                return Ok(skeleton);
            }
            skeleton.open_joint(words, &mut open, false)?;
            continue;
        };
        let word = words.require("`}`")?;
        match word.to_ascii_lowercase().as_str() {
            "joint" => skeleton.open_joint(words, &mut open, false)?,
            "end" | "endsite" => skeleton.open_joint(words, &mut open, true)?,
            "offset" => {
                skeleton.nodes[joint].rest.translation = DVec3::new(words.number()?, words.number()?, words.number()?);
            }
            "channels" => skeleton.read_channels(words, joint)?,
            "}" => open.truncate(open.len() - 1),
            _ => return Err(words.unexpected(word, "`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`")),
        }
    }
}

impl Skeleton {
    fn open_joint(&mut self, words: &mut Words, open: &mut Vec<NodeId>, is_end_site: bool) -> Result<()> {
        let (id, parent) = (NodeId(self.nodes.len()), open.last().copied());
        NODES.check(id.0 + 1).and(DEPTH.check(open.len() + 1)).map_err(|error| error.at_line(words.line()))?;
        let name = match (words.name(), parent) {
            (_, Some(parent)) if is_end_site => format!("{}_End", self.nodes[parent.0].name),
            ("", _) => format!("node_{}", id.0),
            (name, _) => name.to_owned(),
        };
        words.keyword("{")?;
        self.nodes.push(Node { name, parent, is_bone: true, ..Node::default() });
        self.channels.push(Vec::new());
        open.push(id);
        Ok(())
    }

    fn read_channels(&mut self, words: &mut Words, joint: usize) -> Result<()> {
        const WANTED: &str = "a channel such as `Xrotation`";
        let count = words.whole_number()?;
        if count > MOST_CHANNELS - self.channels[joint].len() {
            return Err(words.fault(format!("a joint claims more than {MOST_CHANNELS} channels")));
        }
        for _ in 0..count {
            let word = words.require(WANTED)?;
            let (axis, property) = parse_channel(word).ok_or_else(|| words.unexpected(word, WANTED))?;
            let is_new = self.channels[joint].iter().all(|channel| channel.property != property);
            self.keys_a_frame += usize::from(is_new);
            self.channels[joint].push(Channel { property, axis, column: self.columns });
            self.columns += 1;
        }
        Ok(())
    }
}

fn parse_channel(word: &str) -> Option<(usize, Property)> {
    let word = word.to_ascii_lowercase();
    let (axis, property) = word.split_at_checked(1)?;
    let property = match property {
        "position" | "translation" => Property::Position,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        _ => return None,
    };
    Some(("xyz".find(axis)?, property))
}
