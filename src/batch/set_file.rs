//! Reading a set file.

use super::set::{Set, Target};
use crate::export::{Engine, ExportOptions, Format, Permission};
use crate::files::names::{is_named_avatar, is_yaml};
use crate::files::paths::folder_of;
use crate::files::read::read_yaml;
use crate::files::yaml_kind::YamlKind;
use crate::motion::Mode;
use crate::optimize::{OptimizeOptions, TextureFormat};
use crate::yaml::{Fields, Yaml};
use crate::{BindPose, Names, Options, Result};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const KEYS: &[&str] = &[
    "inputs",
    "output",
    "models",
    "height",
    "heads_tall",
    "triangles",
    "simplify",
    "texture_size",
    "textures",
    "meshopt",
    "tolerance",
    "matte",
    "web",
    "merge",
    "sheet",
    "strict",
    "avatar",
    "clips",
    "mode",
    "no_contact",
    "replace_clips",
    "exclude",
    "include",
    "clip",
    "skip",
    "rig",
    "repair",
    "fingers",
    "face",
    "atlas",
    "grips",
    "influences",
    "bind",
    "names",
    "format",
    "for",
    "author",
    "allow",
    "license_url",
    "profiles",
    "assets",
];
const MODEL_KEYS: &[&str] =
    &["name", "height", "heads_tall", "triangles", "simplify", "exclude", "include", "clip", "skip", "author"];
/// One number of heads allows this share more or less: hair and a beard move the measure that much.
const HEADS_TOLERANCE: f64 = 0.1;

impl Set {
    /// Reads a set file. Its paths are relative to it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read_yaml(path, |top| Ok(Self { file: Some(path.to_owned()), ..from_yaml(top, folder_of(path))? }))
    }

    /// Whether the path is to be read with [`Self::open`]: it is YAML, and no avatar.
    pub fn is_set_file(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        !is_named_avatar(path) && YamlKind::of_file(path).is_some_and(|kind| kind != YamlKind::Avatar)
    }
}

fn from_yaml(top: &Yaml, folder: &Path) -> Result<Set> {
    let fields = top.document(1, KEYS)?;
    let flag = |key| flag(&fields, key);
    let models = fields.read("models", Yaml::entries)?.unwrap_or_default();
    let mut set = Set {
        inputs: paths(&fields, "inputs", folder)?,
        output: fields.read("output", |value| value.path(folder))?,
        options: options(&fields, folder)?,
        clips: paths(&fields, "clips", folder)?,
        grips: fields.read("grips", |value| value.path(folder))?,
        merge: flag("merge")?,
        sheet: flag("sheet")?,
        strict: flag("strict")?,
        targets: vec![ranges(&fields)?],
        ..Set::default()
    };
    let modes = [("copy", Mode::Copy), ("pose", Mode::Pose), ("ik", Mode::Ik), ("pack", Mode::Pack)];
    set.retarget.mode = fields.read("mode", |value| value.choice(&modes))?.unwrap_or(set.retarget.mode);
    set.retarget.no_contact = flag("no_contact")?;
    set.retarget.replace_clips = flag("replace_clips")?;
    for model in models {
        set.targets.push(target(model)?);
    }
    if set.inputs.is_empty() {
        set.inputs = models.iter().map(|model| folder.join(model.key().replace('\\', "/"))).collect();
    }
    if set.inputs.is_empty() {
        fields.require("inputs")?;
    }
    Ok(set)
}

fn flag(fields: &Fields, key: &str) -> Result<bool> {
    Ok(fields.read(key, Yaml::flag)?.unwrap_or(false))
}

fn paths(fields: &Fields, key: &str, folder: &Path) -> Result<Vec<PathBuf>> {
    fields.get(key).map_or(&[][..], Yaml::items).iter().map(|item| item.path(folder)).collect()
}

fn options(fields: &Fields, folder: &Path) -> Result<Options> {
    let default = Options::default();
    let flag = |key| flag(fields, key);
    let influences = |value: &Yaml| value.choice(&[("4", Some(4)), ("8", Some(8)), ("all", None)]);
    let bind = |value: &Yaml| value.choice(&[("source", BindPose::Source), ("t-pose", BindPose::TPose)]);
    let names = |value: &Yaml| {
        let path = value.path(folder)?;
        let names = if is_yaml(&path) { Names::open(path) } else { Names::open(value.text()?) };
        names.map_err(|error| if error.path().is_some() { error } else { error.at_line(value.line) })
    };
    Ok(Options {
        profiles: paths(fields, "profiles", folder)?,
        assets: paths(fields, "assets", folder)?,
        avatar: fields.read("avatar", |value| value.path(folder))?,
        height: fields.read("height", height)?,
        rig: flag("rig")?,
        repair: flag("repair")?,
        fingers: flag("fingers")?,
        face: flag("face")?,
        atlas: fields.read("atlas", |value| value.path(folder))?,
        influences: fields.read("influences", influences)?.unwrap_or(default.influences),
        bind: fields.read("bind", bind)?.unwrap_or(default.bind),
        names: fields.read("names", names)?.unwrap_or_default(),
        exclude: fields.texts("exclude")?,
        include: fields.texts("include")?,
        clips: fields.texts("clip")?,
        skip: fields.texts("skip")?,
        optimize: optimize(fields)?,
        export: export(fields)?,
        ..default
    })
}

fn optimize(fields: &Fields) -> Result<OptimizeOptions> {
    use TextureFormat::{Jpeg, Png, Webp};
    let flag = |key| flag(fields, key);
    let size = |value: &Yaml| {
        let texels = value.as_text().and_then(|text| count(text.trim_end_matches("px"))).filter(|&texels| texels > 0.0);
        texels
            .map(|texels| texels as u32)
            .ok_or_else(|| value.error("expected texels above 0").next("write it like 1024"))
    };
    Ok(OptimizeOptions {
        triangles: None,
        texture_size: fields.read("texture_size", size)?,
        textures: fields
            .read("textures", |value| value.choice(&[("png", Png), ("jpeg", Jpeg), ("jpg", Jpeg), ("webp", Webp)]))?,
        meshopt: flag("meshopt")?,
        tolerance: fields.read("tolerance", |value| value.number_in(OptimizeOptions::TOLERANCES))?,
        matte: flag("matte")?,
        web: flag("web")?,
    })
}

fn export(fields: &Fields) -> Result<ExportOptions> {
    let allow = fields.get("allow").map_or(&[][..], Yaml::items).iter();
    Ok(ExportOptions {
        format: fields.read("format", |value| value.choice(Format::WORDS))?,
        engine: fields.read("for", |value| value.choice(Engine::WORDS))?,
        authors: fields.texts("author")?,
        allow: allow.map(|value| value.choice(Permission::WORDS)).collect::<Result<_>>()?,
        license_url: fields.read("license_url", Yaml::text)?.map(Into::into),
    })
}

fn height(value: &Yaml) -> Result<f64> {
    let with_unit = value.as_text().and_then(|text| text.strip_suffix('m')).and_then(plain_number);
    let metres = with_unit.map_or_else(|| value.number(), Ok)?;
    let wrong = || value.error(format!("{metres} is out of range")).next("give metres from 0.01 to 50, like 1.75");
    Some(metres).filter(|metres| (0.01..=50.0).contains(metres)).ok_or_else(wrong)
}

fn target(model: &Yaml) -> Result<Target> {
    let fields = model.fields(MODEL_KEYS)?;
    Ok(Target {
        model: model.key().into(),
        name: fields.read("name", Yaml::text)?.map(Into::into),
        height: fields.read("height", height)?,
        exclude: fields.texts("exclude")?,
        include: fields.texts("include")?,
        clips: fields.texts("clip")?,
        skip: fields.texts("skip")?,
        authors: fields.texts("author")?,
        line: Some(model.line),
        ..ranges(&fields)?
    })
}

fn ranges(fields: &Fields) -> Result<Target> {
    let around = |heads: f64| {
        [1.0 - HEADS_TOLERANCE, 1.0 + HEADS_TOLERANCE].map(|share| (heads * share * 100.0).round() / 100.0)
    };
    let heads_tall = fields.read("heads_tall", |value| range(value, plain_number, around, "5.4, or 5 to 6"))?;
    let triangles =
        fields.read("triangles", |value| range(value, count, |most| [0.0, most], "18000, or 12000 to 18000"))?;
    let triangles = triangles.map(|range| *range.start() as usize..=*range.end() as usize);
    Ok(Target { heads_tall, triangles, simplify: fields.read("simplify", Yaml::flag)?, ..Target::default() })
}

/// `[5, 6]`, `5 to 6` or `5-6`, or one number, which `widen` makes a range of.
fn range(
    value: &Yaml,
    number: fn(&str) -> Option<f64>,
    widen: impl Fn(f64) -> [f64; 2],
    example: &str,
) -> Result<RangeInclusive<f64>> {
    let items = value.items().iter().map(|item| item.as_text().unwrap_or_default());
    let typed = items.collect::<Vec<_>>().join("-").to_lowercase().replace("to", "-").replace("..", "-");
    let ends: Option<Vec<_>> = typed.split(['-', '\u{2013}', '\u{2014}']).map(number).collect();
    let [low, high] = match ends.as_deref() {
        Some(&[one]) => widen(one),
        Some(&[low, high]) if low <= high => [low, high],
        _ => {
            return Err(value
                .error("expected a number, or a low and a high one")
                .next(format!("write it like {example}")));
        }
    };
    Ok(low..=high)
}

fn plain_number(typed: &str) -> Option<f64> {
    typed.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// A whole number, with or without marks between its thousands, or one like `12k`.
fn count(typed: &str) -> Option<f64> {
    if let Some(thousands) = typed.trim().strip_suffix('k') {
        return Some((plain_number(thousands)? * 1000.0).round());
    }
    let groups: Vec<_> = typed.trim().split([',', '.', '_', '\'', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    groups.concat().parse::<u32>().ok().filter(|_| is_grouped).map(f64::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Set> {
        from_yaml(&crate::yaml::parse(text)?, Path::new("cast"))
    }

    #[test]
    fn a_budget_is_read_however_it_is_typed() {
        for typed in ["[12000, 18000]", "12,000 to 18,000", "12k-18K", "12.000 – 18.000", "12_000..18_000"] {
            let set = read(&format!("inputs: a\ntriangles: {typed}")).unwrap();
            assert_eq!(set.targets[0].triangles, Some(12_000..=18_000), "{typed}");
        }
        for typed in ["[12,000, 18,000]", "[18,000]", "18000 to 12000", "-5", "1.5", "many", "{a: 1}", "[]"] {
            assert_eq!(read(&format!("inputs: a\ntriangles: {typed}")).unwrap_err().line(), Some(2), "{typed}");
        }
    }

    #[test]
    fn with_no_inputs_the_models_are_the_inputs() {
        let set = read("models:\n  kids\\ann.glb: {Heads Tall: 5, height: 1.2 m}\n  bo.fbx:\n").unwrap();
        assert_eq!(set.inputs, [Path::new("cast/kids/ann.glb"), Path::new("cast/bo.fbx")]);
        assert_eq!((set.targets[1].height, set.targets[1].heads_tall.clone()), (Some(1.2), Some(4.5..=5.5)));
        assert!(read("merge: yes").unwrap_err().cause().contains("`inputs` is missing"));
    }

    #[test]
    fn a_height_in_centimetres_is_refused_at_its_line() {
        let error = read("models:\n  ann.glb:\n    height: 122\n").unwrap_err();
        assert_eq!((error.line(), error.next_step()), (Some(3), Some("give metres from 0.01 to 50, like 1.75")));
    }
}
