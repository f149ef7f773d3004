//! An image's pixels.

use super::Image;
use crate::limits::TEXELS;
use image::{DynamicImage, ImageFormat, ImageReader};
use std::io::Cursor;

impl Image {
    /// With the format that its bytes have. The error is a clause with the next step.
    pub fn pixels(&self) -> Result<(DynamicImage, ImageFormat), String> {
        let undecodable = |_| "it cannot be decoded: save it as PNG, JPEG or WebP".to_owned();
        let format = image::guess_format(&self.bytes).map_err(undecodable)?;
        let reader = || ImageReader::with_format(Cursor::new(&**self.bytes), format);
        let (width, height) = reader().into_dimensions().map_err(undecodable)?;
        let too_large = |error: crate::Error| format!("{}: {}", error.cause(), error.next_step().unwrap_or_default());
        TEXELS.check((width as usize).saturating_mul(height as usize)).map_err(too_large)?;
        Ok((reader().decode().map_err(undecodable)?, format))
    }
}
