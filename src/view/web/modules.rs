//! ES modules in one file. A page on disk may not import its neighbours, so each module becomes a `data:` address in
//! an import map, under a bare name.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

macro_rules! web {
    ($($file:literal)*) => { [$((concat!("rigmap/", $file), include_str!(concat!("../../../web/", $file)))),*] };
}

/// A name and its source.
pub(in crate::view) type Module = (&'static str, &'static str);

pub(in crate::view) const PLAYER: [Module; 13] = web!(
    "player.js" "character.js" "contact.js" "face.js" "look.js" "moves.js" "offsets.js" "patches.js" "playback.js"
    "props.js" "rhythm.js" "tracks.js" "voices.js"
);
const STAGE: &[Module] = &web!(
    "stage/actor.js" "stage/dom.js" "stage/framing.js" "stage/hull.js" "stage/orbit.js" "stage/scenery.js"
    "stage/skeleton.js" "stage/slots.js" "stage/stage.js" "stage/start.js" "stage/transport.js" "stage/treadmill.js"
);
pub(in crate::view) const AUDITION: &[Module] = &web!(
    "page/app.js" "page/bone_line.js" "page/clips.js" "page/course.js" "page/data.js" "page/game.js" "page/live.js"
    "page/main.js" "page/rehearsal.js" "page/runner.js"
);
#[cfg(feature = "editor")]
pub(in crate::view) const EDITOR: &[Module] = &web!(
    "editor/bodies.js" "editor/bones.js" "editor/cast.js" "editor/draft.js" "editor/editor.js" "editor/fields.js"
    "editor/handles.js" "editor/inspector.js" "editor/joints.js" "editor/keys.js" "editor/main.js" "editor/notices.js"
    "editor/pictures.js" "editor/server.js" "editor/session.js" "editor/skin.js" "editor/vectors.js"
);

/// A page's own modules, and those that both pages have.
pub(super) fn with_shared(own: &'static [Module]) -> impl Iterator<Item = &'static Module> {
    PLAYER.iter().chain(STAGE).chain(own)
}

/// A module whose relative imports, which a `data:` address has nothing to resolve against, are now bare names.
pub(super) struct Linked {
    source: String,
    /// Those names.
    pub imports: Vec<String>,
}

impl Linked {
    /// `name` is the module's own bare name, such as `three/build/three.module.js`.
    pub fn new(name: &str, source: &str) -> Self {
        let mut linked = Self { source: String::with_capacity(source.len()), imports: Vec::new() };
        for line in source.lines() {
            match relative_import(line).and_then(|path| Some((path, resolve(name, path)?))) {
                Some((path, import)) => {
                    linked.source += &line.replacen(path, &import, 1);
                    linked.imports.push(import);
                }
                None => linked.source += line,
            }
            linked.source.push('\n');
        }
        linked.source += &format!("//# sourceURL={name}\n");
        linked
    }

    pub fn address(&self) -> String {
        format!("data:text/javascript;base64,{}", STANDARD.encode(&self.source))
    }
}

/// The path in `import … from './path'`, `export … from './path'` or `import('./path')`. Ours and three.js's modules
/// have one a line, in single quotes.
fn relative_import(line: &str) -> Option<&str> {
    let code = line.trim_start();
    let is_statement = ["import ", "export ", "} from "].iter().any(|start| code.starts_with(start));
    let (_, rest) = code.split_once(if is_statement { " from '" } else { "await import('" })?;
    rest.split_once('\'').map(|(path, _)| path).filter(|path| path.starts_with('.'))
}

/// `None` for a path that leaves the package, which is the first part of `name`.
fn resolve(name: &str, path: &str) -> Option<String> {
    let mut parts: Vec<_> = name.split('/').collect();
    parts.pop();
    for part in path.split('/').filter(|&part| part != ".") {
        match part {
            ".." if parts.len() > 1 => drop(parts.pop()),
            _ if part == ".." || part.contains(['\\', ':']) => return None,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_imports_become_bare_and_nothing_else_changes() {
        let source =
            "import { a } from '../utils/a.js';\r\n} from './b.js';\nimport c from 'three';\n * import d from './d.js'";
        let linked = Linked::new("three/loaders/x.js", source);
        assert_eq!(linked.imports, ["three/utils/a.js", "three/loaders/b.js"]);
        assert!(linked.source.starts_with("import { a } from 'three/utils/a.js';\n} from 'three/loaders/b.js';\n"));
        assert!(linked.source.contains("import c from 'three';\n * import d from './d.js'"));
        assert_eq!(resolve("three/x.js", "../secret.js"), None);
    }

    #[test]
    #[cfg(feature = "editor")]
    fn every_module_that_a_page_imports_is_in_it() {
        for (own, main) in [(AUDITION, "rigmap/page/main.js"), (EDITOR, "rigmap/editor/main.js")] {
            let imports = with_shared(own).flat_map(|(name, source)| Linked::new(name, source).imports);
            let wanted: std::collections::BTreeSet<_> = imports.chain([main.into()]).collect();
            assert_eq!(wanted, with_shared(own).map(|module| module.0.into()).collect());
        }
    }
}
