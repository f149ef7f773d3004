//! Which format an output has, which program it is for, and the terms of a VRM.

use super::optimize_options::{OptimizeOptions, TextureFormat};
use crate::{Error, Result};
use std::path::Path;

/// What kind of file is written. The default is a plain `.glb`.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct ExportOptions {
    /// By default it is the one that the file's name ends in, or else the engine's, or else [`Format::Glb`].
    pub format: Option<Format>,
    /// The program whose default import is to be right.
    pub engine: Option<Engine>,
    /// Who made the model. A VRM needs one at least, unless its source is a VRM that names its own.
    pub authors: Vec<String>,
    /// What a VRM allows. By default it allows nothing. A VRM source keeps its own terms.
    pub allow: Vec<Permission>,
    /// The address of further terms for a VRM.
    pub license_url: Option<String>,
}

macro_rules! choices {
    ($(#[$about:meta])* $kind:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $kind { $($(#[$doc])* $variant),* }

        impl $kind {
            /// Each with the word for it on the command line and in a set file.
            pub const WORDS: &[(&str, Self)] = &[$(($word, Self::$variant)),*];

            /// Its word in [`Self::WORDS`].
            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize].0
            }
        }
    };
}

choices! {
    /// A format that rigmap writes. Its word is the file's ending.
    Format {
        /// Binary glTF.
        Glb = "glb",
        /// glTF as text, with its data inside.
        Gltf = "gltf",
        /// Binary FBX 7.4, with its textures inside. It needs the cargo feature `fbx`.
        Fbx = "fbx",
        /// VRM 1.0.
        Vrm = "vrm",
    }
}

choices! {
    /// A program that imports the output.
    Engine {
        /// glTF, with import settings and an import script beside it.
        Godot = "godot",
        /// glTF with PNG or JPEG textures, one top node, and a clip.
        Bevy = "bevy",
        /// glTF or FBX, with the mesh stored in the T-pose.
        Blender = "blender",
        /// FBX in metres, under the names of Unity's humanoid.
        Unity = "unity",
        /// FBX in centimetres with +Z up, under the names of Unreal's mannequin.
        Unreal = "unreal",
    }
}

choices! {
    /// Something that the VRM Public License forbids unless the file allows it.
    Permission {
        /// Anyone may perform as the avatar, and not only its author.
        Everyone = "everyone",
        /// Those who have a separate licence may.
        Licensees = "licensees",
        /// A person may make a profit with it.
        PersonalProfit = "personal-profit",
        /// A company may too.
        Commercial = "commercial",
        /// Excessively violent use.
        Violent = "violent",
        /// Excessively sexual use.
        Sexual = "sexual",
        /// Political or religious use.
        Political = "political",
        /// Antisocial use or hate speech.
        Antisocial = "antisocial",
        /// Use with no credit.
        NoCredit = "no-credit",
        /// Passing it on.
        Redistribution = "redistribution",
        /// Changing it. With [`Self::Redistribution`], the changed model may be passed on too.
        Modification = "modification",
    }
}

impl Format {
    /// The one that the name ends in, in any case.
    pub fn of_file(path: impl AsRef<Path>) -> Option<Self> {
        let ending = path.as_ref().extension()?;
        Self::WORDS.iter().find(|format| ending.eq_ignore_ascii_case(format.0)).map(|format| format.1)
    }
}

impl Engine {
    /// Those that it imports with nothing added, the usual one first.
    fn formats(self) -> &'static [Format] {
        match self {
            Self::Godot | Self::Bevy => &[Format::Glb, Format::Gltf],
            Self::Blender => &[Format::Glb, Format::Gltf, Format::Fbx],
            Self::Unity | Self::Unreal => &[Format::Fbx],
        }
    }
}

impl ExportOptions {
    /// The format that is written where no file's name decides.
    pub fn resolved_format(&self) -> Format {
        self.format.or(self.engine.map(|engine| engine.formats()[0])).unwrap_or(Format::Glb)
    }

    /// With the format that the name ends in. It fails if that is none, or is not the format or the engine's.
    pub fn for_file(&self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let resolved = match (Format::of_file(path), self.format) {
            (None, _) => Err(Error::usage("rigmap writes no file with this ending")
                .next("give a name that ends in .glb, .gltf, .fbx or .vrm")),
            (Some(ending), Some(format)) if ending != format => {
                Err(Error::usage(format!("its ending is not that of --format {}", format.word()))
                    .next("change one of them, or leave --format out"))
            }
            (format, _) => Ok(Self { format, ..self.clone() }),
        };
        resolved.and_then(|resolved| resolved.check().map(|()| resolved)).map_err(|error| error.in_file(path))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let format = self.resolved_format();
        if let Some(engine) = self.engine.filter(|engine| !engine.formats().contains(&format)) {
            let (engine, usual) = (engine.word(), engine.formats()[0].word());
            let error = Error::usage(format!("--for {engine} does not write .{}", format.word()));
            Err(error.next(format!("write a .{usual} file, or leave --for out")))
        } else if format != Format::Vrm && self.has_terms() {
            let error = Error::usage("only a VRM holds an author and licence terms");
            Err(error.next("write a .vrm file, or leave out --author, --allow and --license-url"))
        } else if let Some(url) = self.license_url.as_ref().filter(|url| !url.contains("://")) {
            let error = Error::usage(format!("the licence's address {url:?} is no URL"));
            Err(error.next("give all of it, as in https://example.com/terms"))
        } else {
            Ok(())
        }
    }

    /// Fails if the output cannot be read once it is made small in these ways.
    pub fn check_with(&self, optimize: &OptimizeOptions) -> Result<()> {
        self.check()?;
        let optimize = optimize.resolved();
        if optimize.meshopt && !self.is_plain_gltf() {
            let next =
                "leave out --web and --meshopt; --tolerance, --triangles and --texture-size still make it smaller";
            Err(Error::usage(format!("an output {} cannot be compressed with meshopt", self.target())).next(next))
        } else if optimize.textures == Some(TextureFormat::Webp) && !self.takes_image("image/webp") {
            let error = Error::usage(format!("an output {} cannot have WebP textures", self.target()));
            Err(error.next("use --textures jpeg or png"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn has_terms(&self) -> bool {
        !self.authors.is_empty() || !self.allow.is_empty() || self.license_url.is_some()
    }

    pub(crate) fn is_plain_gltf(&self) -> bool {
        self.engine.is_none() && matches!(self.resolved_format(), Format::Glb | Format::Gltf)
    }

    /// `for bevy`, `in .fbx`
    pub(crate) fn target(&self) -> String {
        self.engine.map_or_else(|| format!("in .{}", self.resolved_format().word()), |it| format!("for {}", it.word()))
    }

    pub(crate) fn takes_image(&self, media_type: &str) -> bool {
        match (media_type, self.engine) {
            ("image/png" | "image/jpeg", _) | ("image/webp" | "image/ktx2", Some(Engine::Godot)) => true,
            ("image/webp", Some(Engine::Blender)) => self.resolved_format() != Format::Fbx,
            _ => self.is_plain_gltf(),
        }
    }
}
