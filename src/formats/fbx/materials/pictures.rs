//! Finding a texture's image, and decoding it only when its pixels are needed.

use super::pixels::alpha_channel;
use crate::formats::side_files::Resources;
use crate::limits::TEXELS;
use crate::{Warning, WarningKind};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ColorType, DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::io::Cursor;
use std::rc::Rc;
use std::sync::Arc;

/// An image file whose header is sound.
pub(super) struct Picture {
    /// Tells it from the file's other pictures.
    pub id: usize,
    /// The file's name, with no folder.
    pub name: String,
    pub color: ColorType,
    format: ImageFormat,
    texels: usize,
    bytes: Arc<Vec<u8>>,
    alpha: OnceCell<Option<GrayImage>>,
}

pub(super) struct Pictures<'a, 'r> {
    resources: &'a mut Resources<'r>,
    /// By path and embedded size. `None` has been warned of, or is not wanted.
    known: FxHashMap<(String, usize), Option<Rc<Picture>>>,
    pub warnings: Vec<Warning>,
}

impl<'a, 'r> Pictures<'a, 'r> {
    pub fn new(resources: &'a mut Resources<'r>) -> Self {
        Self { resources, known: FxHashMap::default(), warnings: Vec::new() }
    }

    pub fn find(&mut self, texture: &ufbx::Texture) -> Option<Rc<Picture>> {
        let key = (path_of(texture).to_owned(), embedded(texture).len());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let name = file_name(texture);
        let opened = self.read(texture).and_then(|bytes| match self.resources.textures {
            true => Picture::open(self.known.len(), name, bytes).map(Some),
            // The header of a JPEG or a TIFF may lie beyond the start that was read, so a signature must do.
            false if signed_format(&bytes).is_some() => Ok(None),
            false => Picture::open(0, name, bytes).map(|_| None),
        });
        let picture = opened.map_err(|fault| self.warn(name, &fault)).ok().flatten().map(Rc::new);
        self.known.insert(key, picture.clone());
        picture
    }

    fn read(&mut self, texture: &ufbx::Texture) -> Result<Vec<u8>, String> {
        if !embedded(texture).is_empty() {
            return Ok(self.resources.copy_image(embedded(texture)));
        }
        let (path, absolute) = (path_of(texture), &*texture.absolute_filename);
        let found = self.resources.read_image(path).or_else(|fault| match absolute.is_empty() || absolute == path {
            true => Err(fault),
            false => self.resources.read_image(absolute).map_err(|_| fault),
        });
        found.map_err(|fault| format!("{fault}: put it beside the model, or name its folder with --assets"))
    }

    pub fn decode(&mut self, picture: &Picture) -> Option<RgbaImage> {
        if let Err(error) = TEXELS.check(picture.texels) {
            let cure = error.next_step().unwrap_or_default();
            self.warn(&picture.name, &format!("cannot be converted, as {}: {cure}", error.cause()));
            return None;
        }
        picture.pixels().map_err(|_| self.warn(&picture.name, UNDECODABLE)).ok()
    }

    /// The picture's media type and bytes in a format that glTF allows.
    pub fn encoded(&mut self, picture: &Picture) -> Option<(&'static str, Arc<Vec<u8>>)> {
        if matches!(picture.format, ImageFormat::Png | ImageFormat::Jpeg) {
            return Some((picture.format.to_mime_type(), Arc::clone(&picture.bytes)));
        }
        encode_png(self.decode(picture)?)
    }

    fn warn(&mut self, name: &str, fault: &str) {
        let warning = Warning::new(WarningKind::MissingFile, name, format!("the texture {name:?} {fault}"));
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

const UNDECODABLE: &str = "cannot be decoded: save it as PNG, JPEG, TGA, BMP, TIFF or WebP";

impl Picture {
    pub fn has_bytes_of(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }

    /// Its alpha channel, if that holds anything. A picture whose header has none is not decoded.
    pub fn alpha(&self) -> Option<&GrayImage> {
        let may_have_any = self.color.has_alpha() && TEXELS.check(self.texels).is_ok();
        self.alpha.get_or_init(|| alpha_channel(&may_have_any.then(|| self.pixels())?.ok()?)).as_ref()
    }

    fn pixels(&self) -> image::ImageResult<RgbaImage> {
        ImageReader::with_format(Cursor::new(&**self.bytes), self.format).decode().map(DynamicImage::into_rgba8)
    }

    fn open(id: usize, name: &str, bytes: Vec<u8>) -> Result<Self, String> {
        // TGA has no signature.
        let format = signed_format(&bytes).unwrap_or(ImageFormat::Tga);
        let header = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder();
        let (color, (width, height)) = header.map(|it| (it.color_type(), it.dimensions())).map_err(|_| UNDECODABLE)?;
        let texels = (width as usize).saturating_mul(height as usize);
        Ok(Self { id, name: name.to_owned(), color, format, texels, bytes: Arc::new(bytes), alpha: OnceCell::new() })
    }
}

fn signed_format(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)
}

/// Leaves the alpha channel out if it is solid.
pub(super) fn encode_png(pixels: RgbaImage) -> Option<(&'static str, Arc<Vec<u8>>)> {
    let is_solid = pixels.pixels().all(|pixel| pixel[3] == u8::MAX);
    let image = DynamicImage::from(pixels);
    let image = if is_solid { image.into_rgb8().into() } else { image };
    let mut bytes = Vec::new();
    image
        .write_with_encoder(PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive))
        .ok()?;
    Some((ImageFormat::Png.to_mime_type(), Arc::new(bytes)))
}

fn embedded(texture: &ufbx::Texture) -> &[u8] {
    texture.video.as_ref().filter(|_| texture.content.is_empty()).map_or(&texture.content, |video| &video.content)
}

/// Empty if the texture names no file.
pub(super) fn path_of(texture: &ufbx::Texture) -> &str {
    let of_video = texture.video.iter().flat_map(|video| [&video.relative_filename, &video.absolute_filename]);
    let mut paths = [&texture.relative_filename, &texture.absolute_filename].into_iter().chain(of_video);
    let unnamed = if embedded(texture).is_empty() { "" } else { &*texture.element.name };
    paths.find(|path| !path.is_empty()).map_or(unnamed, |path| path)
}

pub(super) fn file_name(texture: &ufbx::Texture) -> &str {
    path_of(texture).rsplit(['/', '\\']).find(|step| !step.is_empty()).unwrap_or_default()
}
