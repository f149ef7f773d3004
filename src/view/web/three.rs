//! Finding three.js, which is not part of rigmap.

use super::modules::Linked;
use crate::{Error, Result, Warning, WarningKind, files};
use std::collections::BTreeMap;

use std::path::{Path, PathBuf};

/// The version that `web/package.json` pins, and the page is tested with.
const VERSION: &str = "0.188.0";
/// An older release has other light units and colour spaces, and lacks the tone mapping that the page uses.
const OLDEST_RELEASE: u32 = 163;
pub(super) const CDN: &str = "https://cdn.jsdelivr.net";
/// What the page imports, and that module's file in the package.
const ENTRIES: [(&str, &str); 2] =
    [("three", "build/three.module.js"), ("three/addons/loaders/GLTFLoader.js", "examples/jsm/loaders/GLTFLoader.js")];

/// Where an audition page or the editor gets three.js.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Three {
    /// From a CDN, each time that it is opened.
    #[default]
    Cdn,
    /// Put in the page from this folder: the npm package, a `node_modules`, or the folder that holds one.
    Folder(PathBuf),
    /// Put in the page from the first `node_modules` in or above one of these folders; from a CDN if there is none.
    Near(Vec<PathBuf>),
}

/// The npm package, read.
pub(in crate::view) struct Package {
    pub folder: PathBuf,
    version: String,
    /// The `data:` address of each module that the page needs, by its bare name.
    pub(super) imports: BTreeMap<String, String>,
}

/// What the page imports, and its address on the CDN.
pub(super) fn cdn_imports() -> BTreeMap<String, String> {
    ENTRIES.map(|(name, file)| (name.into(), format!("{CDN}/npm/three@{VERSION}/{file}"))).into()
}

impl Three {
    /// `None` stands for the CDN.
    pub(in crate::view) fn find(&self, warnings: &mut Vec<Warning>) -> Result<Option<Package>> {
        let found = match self {
            Self::Cdn => None,
            Self::Folder(folder) => Some(Package::within(folder)?),
            Self::Near(folders) => Package::near(folders, warnings),
        };
        match &found {
            Some(package) if package.version == VERSION => {}
            Some(Package { folder, version, .. }) => {
                let message =
                    format!("{} is three.js {version}, and the page is tested with {VERSION}", folder.display());
                warnings.push(Warning::new(WarningKind::OutOfRange, "three.js", message));
            }
            None => {
                let cure = format!("to work offline, run `npm install three@{VERSION}` here or give --three DIR");
                let message = format!("the page loads three.js from {CDN} when it is opened; {cure}");
                warnings.push(Warning::new(WarningKind::NeedsNetwork, "three.js", message));
            }
        }
        Ok(found)
    }
}

impl Package {
    fn within(folder: &Path) -> Result<Self> {
        let places = [folder.to_owned(), folder.join("three"), folder.join("node_modules/three")];
        let found = places.iter().find_map(|place| Some(Self::read(place, version_in(place)?)));
        let package = found.unwrap_or_else(|| Err(Error::file("three.js is not in this folder").in_file(folder)));
        package.map_err(|error| {
            error.next(format!("run `npm install three@{VERSION}`, and give the folder you ran it in"))
        })
    }

    fn near(folders: &[PathBuf], warnings: &mut Vec<Warning>) -> Option<Self> {
        let folders: Vec<_> =
            folders.iter().filter_map(|it| std::path::absolute(Path::new(".").join(it)).ok()).collect();
        for place in folders.iter().flat_map(|folder| folder.ancestors()).map(|it| it.join("node_modules/three")) {
            match version_in(&place).map(|version| Self::read(&place, version)) {
                Some(Ok(package)) => return Some(package),
                Some(Err(error)) => {
                    let message = format!("the three.js in {} was passed over: {}", place.display(), error.cause());
                    warnings.push(Warning::new(WarningKind::Ignored, "three.js", message));
                }
                None => {}
            }
        }
        None
    }

    fn read(folder: &Path, version: String) -> Result<Self> {
        let release = version.strip_prefix("0.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
        if release.is_some_and(|release| release < OLDEST_RELEASE) {
            let cause = format!("it is version {version}, and the page needs 0.{OLDEST_RELEASE} or later");
            return Err(Error::file(cause).in_file(folder));
        }
        let mut imports = BTreeMap::new();
        let mut wanted = ENTRIES.map(|(name, file)| (name.to_owned(), format!("three/{file}"))).to_vec();
        while let Some((name, file)) = wanted.pop() {
            if imports.contains_key(&name) {
                continue;
            }
            let within = file.trim_start_matches("three/");
            let unreadable = || Error::file(format!("its {within} cannot be read")).in_file(folder);
            let module = Linked::new(&file, &text_of(&folder.join(within)).ok_or_else(unreadable)?);
            imports.insert(name, module.address());
            wanted.extend(module.imports.into_iter().map(|import| (import.clone(), import)));
        }
        Ok(Self { folder: folder.to_owned(), version, imports })
    }
}

/// The version, if the folder is the npm package.
fn version_in(folder: &Path) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_str(&text_of(&folder.join("package.json"))?).ok()?;
    manifest["version"].as_str().filter(|_| manifest["name"] == "three").map(Into::into)
}

fn text_of(path: &Path) -> Option<String> {
    String::from_utf8(files::read::read(path).ok()?).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_cdn_serves_the_pinned_version() {
        let manifest: serde_json::Value = serde_json::from_str(include_str!("../../../web/package.json")).unwrap();
        assert_eq!(manifest["devDependencies"]["three"], super::VERSION);
    }
}
