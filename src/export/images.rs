//! Leaving each texture one image, in a format that the output's readers know.

use super::ExportOptions;
use crate::scene::Materials;
use crate::{Warning, WarningKind};
use std::collections::BTreeSet;

/// An image in another format becomes a PNG, or is left out if it cannot be decoded.
pub(super) fn convert(materials: &mut Materials, options: &ExportOptions, warnings: &mut Vec<Warning>) {
    let Materials { textures, images, .. } = materials;
    if images.iter().all(|image| options.takes_image(&image.mime_type)) {
        return;
    }
    let mut lost = BTreeSet::new();
    for texture in textures {
        let all: Vec<_> = Materials::images_of(texture).collect();
        let chosen = all.iter().copied().find(|&image| options.takes_image(&images[image].mime_type));
        #[cfg(feature = "textures")]
        let chosen = chosen.or_else(|| all.iter().copied().find(|&it| crate::optimize::make_png(&mut images[it])));
        lost.extend(all.first().filter(|_| chosen.is_none()).copied());
        Materials::set_image(texture, chosen);
    }
    warnings.extend(lost.into_iter().map(|index| {
        let (name, target) = (images[index].label(index), options.target());
        let message = format!(
            "the texture {name:?} is left out, since an output {target} cannot hold {:?} and it cannot be decoded: \
             save it as PNG or JPEG",
            images[index].mime_type
        );
        Warning::new(WarningKind::Dropped, name, message)
    }));
    materials.remove_blank_textures();
}
