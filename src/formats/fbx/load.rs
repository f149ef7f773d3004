//! Running ufbx within the limits, and putting its errors and warnings into words.

use crate::limits::{DECODED_BYTES, DEPTH};
use crate::text::count;
use crate::{Error, Result, Warning, WarningKind};

use ufbx::{AllocatorOpts, ErrorType, WarningType};

const CUT_OFF: &str = "this FBX file is cut off";

pub(super) fn load(bytes: &[u8], warnings: &mut Vec<Warning>) -> Result<ufbx::SceneRoot> {
    // With one allocator for both, what ufbx frees is used again without a page fault.
    let allocator = || AllocatorOpts {
        allocator: ufbx::Allocator::Global,
        memory_limit: DECODED_BYTES.most,
        ..AllocatorOpts::default()
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        node_depth_limit: DEPTH.most as u32,
        file_format: ufbx::FileFormat::Fbx,

        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        skip_skin_vertices: true,
        skip_mesh_parts: true,
        thread_opts: if bytes.starts_with(b"Kaydara") {
            super::threads::options()
        } else {
            ufbx::ThreadOpts::default()
        },
        ..ufbx::LoadOpts::default()
    };
    // A text editor may have put a byte order mark first.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let source = ufbx::load_memory(bytes, options).map_err(|error| explain(&error))?;
    if source.metadata.ascii && !is_whole_text(bytes, source.metadata.version) {
        return Err(Error::damaged(CUT_OFF));
    }
    if source.nodes.count <= 1 {
        return Err(Error::file("this FBX file holds no object: it is cut off, or nothing was selected for export")
            .next("export or download it again"));
    }
    warnings.extend(report_repairs(&source));
    warnings.extend(report_unread(&source));
    Ok(source)
}

/// ufbx reads as much of an ASCII file as there is. A whole one closes every brace and, since FBX 6, has connections.
fn is_whole_text(bytes: &[u8], version: u32) -> bool {
    let (mut depth, mut is_quoted, mut is_connected) = (0usize, false, version < 6000);
    for line in bytes.split(|&byte| byte == b'\n') {
        is_connected |= depth == 0 && line.trim_ascii_start().starts_with(b"Connections") && line.contains(&b'{');
        for byte in line {
            match byte {
                b'"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                b';' => break,
                b'{' => depth += 1,
                b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
    depth == 0 && is_connected
}

fn explain(error: &ufbx::Error) -> Error {
    let passed = match error.type_ {
        ErrorType::NodeDepthLimit => DEPTH.check(DEPTH.most + 1).err(),
        _ => None,
    };
    passed.unwrap_or_else(|| match error.type_ {
        ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => Error::file(format!(
            "it needs more memory than there is, or than the limit of {} bytes",
            DECODED_BYTES.most
        ))
        .next("split it or reduce its meshes; if the file is small, it is damaged"),
        ErrorType::TruncatedFile | ErrorType::EmptyFile => Error::damaged(CUT_OFF),
        ErrorType::UnsupportedVersion => {
            Error::file("this version of FBX cannot be read").next("export it as FBX 7.4 (2014) or as glTF")
        }
        ErrorType::Unknown | ErrorType::Io => Error::damaged("this FBX file is damaged or cut off"),
        _ => Error::damaged(format!("this FBX file is damaged or cut off ({})", error.description.to_lowercase())),
    })
}

fn report_repairs(source: &ufbx::Scene) -> impl Iterator<Item = Warning> {
    const INCOMPLETE: &str = "a mesh has a layer of normals, UVs or colours that is incomplete, and it is left out";
    let repairs = [
        (WarningType::TruncatedArray, "a list in the file is too short, and its last value fills it"),
        (WarningType::MissingGeometryData, INCOMPLETE),
        (WarningType::MissingPolygonMapping, INCOMPLETE),
        (WarningType::IndexClamped, "a mesh has indices that are out of range, and the nearest valid ones are used"),
        (WarningType::BadBase64Content, "an embedded file is damaged"),
        (WarningType::DuplicateObjectId, "two objects have one id, and only one of them is used"),
        (WarningType::UnsupportedVersion, "this version of FBX is unknown, and it is read as the nearest known one"),
    ];
    let made = repairs.into_iter().filter(|repair| source.metadata.has_warning[repair.0 as usize]);
    let mut names = source.nodes.iter().map(|node| &*node.element.name);
    let garbled = names.find(|name| name.contains(char::REPLACEMENT_CHARACTER)).map(|name| {
        let message = format!("names such as {name:?} are not UTF-8, and their odd characters are replaced");
        Warning::new(WarningKind::Renamed, name, message)
    });
    made.map(|repair| Warning::new(WarningKind::Repaired, "FBX", repair.1)).chain(garbled)
}

/// What the file holds that a scene cannot.
fn report_unread(source: &ufbx::Scene) -> Option<Warning> {
    // FBX 6 files carry the viewports of the program that wrote them.
    let is_viewport = |node: &ufbx::Node| node.element.name.starts_with("Producer ");
    let cameras = (&source.nodes).into_iter().filter(|node| node.camera.is_some() && !is_viewport(node)).count();
    let unread = [
        (cameras, "camera"),
        (source.lights.count, "light"),
        (source.nurbs_surfaces.count, "NURBS surface"),
        (source.constraints.count, "constraint"),
        (source.cache_deformers.count, "vertex cache"),
    ];
    let listed: Vec<_> = unread.iter().filter(|kind| kind.0 > 0).map(|&(found, noun)| count(found, noun)).collect();
    let message = format!("only bones, meshes and keys are read, which leaves out {}", listed.join(", "));
    (!listed.is_empty()).then(|| Warning::new(WarningKind::Dropped, "FBX", message))
}
