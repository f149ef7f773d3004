//! The program that wrote a file, which decides what some of a material's numbers mean.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exporter {
    Blender,
    Maya,
    Max,
    Unity,
    Other,
}

impl Exporter {
    pub fn of(element: &ufbx::Element) -> Self {
        let metadata = &element.scene.metadata;
        if matches!(metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii) {
            return Self::Blender;
        }
        let application = metadata.original_application.name.to_lowercase();
        let known = [("maya", Self::Maya), ("3ds max", Self::Max), ("unity", Self::Unity)];
        known.into_iter().find(|(name, _)| application.contains(name)).map_or(Self::Other, |(_, exporter)| exporter)
    }
}
