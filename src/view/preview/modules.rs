//! ES modules in one file. A page on disk may not import its neighbours, so each module becomes a `data:` address in
//! an import map, under a bare name.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

macro_rules! web {
    ($($file:literal)*) => { [$((concat!("rigmap/", $file), include_str!(concat!("../../../web/", $file)))),*] };
}

/// The name and source of each of the player's modules.
pub(in crate::view) const PLAYER: [(&str, &str); 4] = web!("player.js" "moves.js" "contact.js" "offsets.js");
const PAGE: &[(&str, &str)] = &web!(
    "page/actor.js" "page/app.js" "page/clips.js" "page/course.js" "page/data.js" "page/dom.js"
    "page/game.js" "page/main.js" "page/orbit.js" "page/runner.js" "page/scenery.js" "page/skeleton.js" "page/slots.js"
    "page/stage.js"
);

/// The same for all that the page needs of ours.
pub(super) fn own() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    PLAYER.iter().chain(PAGE)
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
    fn every_module_that_the_page_imports_is_in_it() {
        let imports: Vec<_> = own().flat_map(|(name, source)| Linked::new(name, source).imports).collect();
        let mut wanted: Vec<_> = imports.iter().map(String::as_str).chain(["rigmap/page/main.js"]).collect();
        let mut present: Vec<_> = own().map(|module| module.0).collect();
        wanted.sort_unstable();
        wanted.dedup();
        present.sort_unstable();
        assert_eq!(wanted, present);
    }
}
