//! The command line, run as its users run it, on the samples in `examples/`.

mod analyze;
mod author;
mod auto;
mod avatar_lookup;
mod batch;
mod contact;
mod export;
mod face;
mod inspect;
mod motion;
mod overwriting;
mod parts;
mod rig;
mod round_trips;
mod sheet;
mod small;
mod verdict;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

/// An empty folder to run commands in.
struct Desk(tempfile::TempDir);

/// What a command printed.
struct Printed {
    out: String,
    err: String,
}

impl Desk {
    /// With a copy of each of these files of `examples/`, such as `characters/scout.fbx`, under its file name.
    fn with(samples: &[&str]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for sample in samples {
            let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(sample);
            std::fs::copy(&source, desk.0.path().join(source.file_name().unwrap())).unwrap();
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Makes the file's folders too.
    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// The JSON of a GLB.
    fn document(&self, name: &str) -> Value {
        let bytes = self.read(name);
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        serde_json::from_slice(&bytes[20..20 + length]).unwrap()
    }

    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} has no {old}");
        self.write(name, self.text(name).replace(old, new));
    }

    /// The bytes of a GLB, with its JSON changed.
    fn changed(&self, name: &str, change: impl FnOnce(&mut Value)) -> Vec<u8> {
        let (old, mut document) = (self.read(name), self.document(name));
        change(&mut document);
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let rest = &old[20 + u32::from_le_bytes(old[12..16].try_into().unwrap()) as usize..];
        let [whole, length] = [20 + text.len() + rest.len(), text.len()].map(|bytes| (bytes as u32).to_le_bytes());
        [&old[..8], &whole, &length, b"JSON", &text, rest].concat()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rigmap"));
        command.current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    /// Runs rigmap with the words of `line`, and asserts its exit code.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> Printed {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>(), code)
    }

    #[track_caller]
    fn run_args(&self, args: &[&str], code: i32) -> Printed {
        let done = self.command().args(args).output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(done.status.code(), Some(code), "rigmap {args:?}\n{out}\n{err}");
        Printed { out, err }
    }

    /// As [`Self::run`], with `--json`.
    #[track_caller]
    fn json(&self, line: &str, code: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), code).out).unwrap()
    }
}

/// With the toddler under each of these names.
fn toddlers(names: &[&str]) -> Desk {
    let desk = Desk::with(&["characters/toddler.glb"]);
    names.iter().for_each(|name| desk.write(name, desk.read("toddler.glb")));
    desk
}
