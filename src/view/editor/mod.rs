//! The avatar editor: a page, and a server on loopback that maps, converts and saves for it.
//!
//! The page holds only the settings that a person has changed and not saved. Each request lays them over the avatar as it
//! is on the disk then, so the file stays the one source of truth.

mod bodies;
mod entries;
mod http;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod workbench;

use super::web::{EDITOR, Page, Three, glb};
use crate::batch::STACK_BYTES;
use crate::motion::{PackOptions, pack};
use crate::{Character, Error, Options, Result, Slot, Warning, yaml};
use http::Gate;
use serde_json::json;
use session::Session;
use std::path::Path;
use std::sync::Mutex;

const TEST_CLIPS: &str = include_str!("../../../examples/poses.yaml");

/// How the editor is started.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EditorOptions {
    /// How a model is read and converted, as by [`crate::auto`]. What these ask of an avatar, such as a height or new
    /// joints, starts as an unsaved edit. A batch's models keep the options of their batch.
    pub model: Options,
    /// The test clips. With none, the editor plays its own.
    pub clips: Vec<Character>,
    /// Where the page gets three.js.
    pub three: Three,
}

/// An editor that listens on a free port of 127.0.0.1.
///
/// ```no_run
/// use rigmap::view::{Editor, EditorOptions};
///
/// let editor = Editor::open("hero.fbx", &EditorOptions::default())?;
/// println!("{}", editor.address());
/// editor.serve(&|file| println!("wrote {}", file.display()))?;
/// # Ok::<(), rigmap::Error>(())
/// ```
pub struct Editor {
    server: tiny_http::Server,
    gate: Gate,
    page: String,
    session: Mutex<Session>,
    models: Vec<String>,
    warnings: Vec<Warning>,
}

impl Editor {
    /// For a model, an avatar, or a folder of avatars such as a batch's output. It changes none of them.
    pub fn open(path: impl AsRef<Path>, options: &EditorOptions) -> Result<Self> {
        let mut warnings = Vec::new();
        let session = Session::new(path.as_ref(), &options.model, &mut warnings)?;
        let own = options.clips.is_empty().then(|| crate::author::bake_poses("test", &yaml::parse(TEST_CLIPS)?));
        let clips = own.transpose()?.map_or_else(|| options.clips.clone(), |own| vec![own]);
        let pack = pack(&clips, &PackOptions::default())?;
        warnings.extend(pack.warnings);
        let slot = |slot: Slot| json!({ "name": slot, "mirrored": slot.mirrored(), "is_extra": slot.is_extra() });
        let page = Page {
            template: include_str!("../../../web/editor/editor.html"),
            style: include_str!("../../../web/editor/editor.css"),
            modules: EDITOR,
            has_a_server: true,
            three: options.three.find(&mut warnings)?.as_ref(),
            title: "Avatar editor",
            data: json!({ "slots": Slot::all().map(slot).collect::<Vec<_>>() }),
            files: vec![("pack".into(), &glb(&pack.character.scene)?)],
            sheet: &[],
        }
        .html();
        let (server, gate) = http::listen()?;
        Ok(Self { server, gate, page, models: session.names(), session: Mutex::new(session), warnings })
    }

    /// The page's address. Whoever has it can change the models' avatars.
    pub fn address(&self) -> String {
        self.gate.address()
    }

    /// The models' names, with those that need a person first.
    pub fn models(&self) -> &[String] {
        &self.models
    }

    /// What was passed over as it started.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Answers the page until [`Self::stop`]. `wrote` is called, from any thread, with each file that is saved.
    pub fn serve(&self, wrote: &(dyn Fn(&Path) + Sync)) -> Result<()> {
        let answer = |request| http::answer(request, &self.gate, &self.page, &self.session, wrote);
        // A thread each, so that a client that sends slowly holds up no other.
        std::thread::scope(|scope| {
            self.server.incoming_requests().try_for_each(|request| {
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || answer(request)).map(drop)
            })
        })
        .map_err(|error| Error::usage(format!("a thread cannot be started: {error}")).next("close other programs"))
    }

    /// Makes [`Self::serve`] return, once it has answered the requests in hand.
    pub fn stop(&self) {
        self.server.unblock();
    }
}
