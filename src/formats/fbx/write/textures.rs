//! Embedded textures. An FBX texture replaces its property's value and has one meaning, where glTF's is multiplied by a
//! factor and may hold two maps. So some images are made anew.

use super::record::{ObjectId, Objects, choice, properties, record, text};
use super::tiling::uv_set_name;
use crate::scene::{Image, Materials, linear_from_srgb, srgb_from_linear};
use crate::text::file_stem;
use glam::DVec4;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Luma};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;
use std::hash::BuildHasher;
use std::io::Cursor;

/// What is taken from an image.
#[derive(Clone, Copy, Debug)]
pub(super) enum Map {
    Whole,
    /// Its colours, times a linear RGBA factor.
    Tinted(DVec4),
    /// One channel times a factor, as a grey image whose name ends in the word.
    Channel(usize, f64, &'static str),
}

pub(super) struct TextureWriter<'a> {
    materials: &'a Materials,
    /// The object and the file name of each image that is embedded, by its index and its map's debug text.
    videos: FxHashMap<(usize, String), Option<(ObjectId, String)>>,
}

impl<'a> TextureWriter<'a> {
    pub fn new(materials: &'a Materials) -> Self {
        Self { materials, videos: FxHashMap::default() }
    }

    /// By the header of the slot's image.
    pub fn has_alpha(&self, slot: &Value) -> bool {
        let image = self.materials.texture_of(slot).and_then(|texture| Materials::images_of(texture).next());
        let reader = |index: usize| ImageReader::new(Cursor::new(&**self.materials.images[index].bytes));
        let header = image.and_then(|index| reader(index).with_guessed_format().ok()?.into_decoder().ok());
        header.is_some_and(|header| header.color_type().has_alpha())
    }

    /// `None` if the slot has no image, or one that must be decoded and cannot be.
    pub fn add(&mut self, slot: &Value, uv_set: usize, map: Map, objects: &mut Objects) -> Option<ObjectId> {
        const CLAMP_TO_EDGE: u64 = 33071;
        let texture = self.materials.texture_of(slot)?;
        let index = Materials::images_of(texture).next()?;
        let embed = || add_video(&self.materials.images[index], map, objects);
        let (video, file) = self.videos.entry((index, format!("{map:?}"))).or_insert_with(embed).clone()?;
        let clamps = |axis: &str| self.materials.sampler_of(texture)[axis] == CLAMP_TO_EDGE;
        let settings = [
            text("UVSet", &uv_set_name(uv_set)),
            choice("WrapModeU", clamps("wrapS").into()),
            choice("WrapModeV", clamps("wrapT").into()),
            record!("P", "UseMaterial", "bool", "", "", 1),
        ];
        let content = [
            record!("Type", "TextureVideoClip"),
            record!("Version", 202),
            record!("TextureName", format!("{file}\0\u{1}Texture")),
            properties(settings),
            record!("Media", format!("{file}\0\u{1}Video")),
            record!("FileName", &*file),
            record!("RelativeFilename", &*file),
        ];
        let id = objects.add("Texture", "", &file, content);
        objects.connect(video, id);
        Some(id)
    }
}

fn add_video(image: &Image, map: Map, objects: &mut Objects) -> Option<(ObjectId, String)> {
    let (bytes, ending) = match map {
        Map::Whole => (image.bytes.to_vec(), if image.mime_type == "image/jpeg" { "jpg" } else { "png" }),
        _ => (derive(image.pixels().ok()?.0, map)?, "png"),
    };
    let name = image.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("texture");
    let stem = name.rsplit_once('.').map_or(name, |parts| parts.0);
    // Readers tell a map's meaning by its name, so a packed image's own name would mislead them.
    let stem = if let Map::Channel(_, _, word) = map { word } else { stem };
    // Engines unpack textures into one folder, where every Meshy character would bring its own `texture_0`.
    let file = format!("{}_{:08x}.{ending}", file_stem(stem), FxBuildHasher.hash_one(&bytes) as u32);
    let content = [
        record!("Type", "Clip"),
        properties([record!("P", "Path", "KString", "XRefUrl", "", &*file)]),
        record!("UseMipMap", 0),
        record!("Filename", &*file),
        record!("RelativeFilename", &*file),
        record!("Content", bytes),
    ];
    Some((objects.add("Video", "Clip", &file, content), file))
}

fn derive(source: DynamicImage, map: Map) -> Option<Vec<u8>> {
    let (width, height) = (source.width(), source.height());
    let (has_alpha, mut pixels) = (source.color().has_alpha(), source.into_rgba8());
    let levels = |change: &dyn Fn(f64) -> f64| -> [u8; 256] {
        std::array::from_fn(|level| (change(level as f64 / 255.0) * 255.0).round() as u8)
    };
    let derived: DynamicImage = match map {
        Map::Whole => pixels.into(),
        Map::Channel(channel, factor, _) => {
            let levels = levels(&|level| level * factor);
            GrayImage::from_fn(width, height, |x, y| Luma([levels[usize::from(pixels[(x, y)][channel])]])).into()
        }
        Map::Tinted(tint) => {
            let lit = |factor: f64| levels(&|level| srgb_from_linear((linear_from_srgb(level) * factor) as f32).into());
            let tables = [lit(tint.x), lit(tint.y), lit(tint.z), levels(&|alpha| alpha * tint.w)];
            pixels.iter_mut().zip(tables.iter().cycle()).for_each(|(level, table)| *level = table[usize::from(*level)]);
            let pixels = DynamicImage::from(pixels);
            if has_alpha || tint.w < 1.0 { pixels } else { pixels.into_rgb8().into() }
        }
    };
    let mut png = Cursor::new(Vec::new());
    derived.write_to(&mut png, ImageFormat::Png).ok().map(|()| png.into_inner())
}
