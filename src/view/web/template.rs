//! Filling in a page of `web/`.

use super::modules::{Linked, Module, with_shared};
use super::three::{CDN, Package, cdn_imports};
use crate::printable;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

const HEAD: &str = include_str!("../../../web/stage/head.html");
const STAGE_STYLE: &str = include_str!("../../../web/stage/stage.css");
const VIEW_BAR: &str = include_str!("../../../web/stage/views.html");
const TRANSPORT: &str = include_str!("../../../web/stage/transport.html");

pub(in crate::view) struct Page<'a> {
    /// From `<body>` on.
    pub template: &'static str,
    /// Its own style and modules, beside those that both pages have.
    pub style: &'static str,
    pub modules: &'static [Module],
    /// Whether it may send requests to where it came from.
    pub has_a_server: bool,
    pub three: Option<&'a Package>,
    pub title: &'a str,
    /// An object, which gains `cdn`.
    pub data: Value,
    /// Each GLB with the id of its element.
    pub files: Vec<(String, &'a [u8])>,
    /// A PNG, for a template that shows one.
    pub sheet: &'a [u8],
}

impl Page<'_> {
    /// Fills each `{{gap}}` in one pass, so that a name which looks like a gap stays a name.
    pub fn html(mut self) -> String {
        self.data["cdn"] = json!(self.cdn());
        let template = [HEAD, self.template].concat();
        let mut pieces = template.split("{{");
        let mut html = pieces.next().unwrap_or_default().to_owned();
        for (gap, after) in pieces.filter_map(|piece| piece.split_once("}}")) {
            self.fill(gap, &mut html);
            html += after;
        }
        html
    }

    fn cdn(&self) -> Option<&'static str> {
        self.three.is_none().then_some(CDN)
    }

    fn fill(&self, gap: &str, html: &mut String) {
        match gap {
            "origin" => *html += self.cdn().unwrap_or_default(),
            "server" => *html += if self.has_a_server { "'self' " } else { "" },
            "title" => *html += &printable(self.title).replace('&', "&amp;").replace('<', "&lt;"),
            "style" => html.extend([STAGE_STYLE, self.style]),
            "views" => *html += VIEW_BAR,
            "transport" => *html += TRANSPORT,
            "imports" => *html += &script_json(&self.import_map()),
            "sheet" => STANDARD.encode_string(self.sheet, html),
            "data" => *html += &script_json(&self.data),
            "files" => self.embed_files(html),
            _ => unreachable!("no page has a gap named {gap}"),
        }
    }

    fn import_map(&self) -> Value {
        let mut imports = self.three.map_or_else(cdn_imports, |package| package.imports.clone());
        let linked = |&(name, source): &Module| (name.into(), Linked::new(name, source).address());
        imports.extend(with_shared(self.modules).map(linked));
        json!({ "imports": imports })
    }

    fn embed_files(&self, html: &mut String) {
        for (id, bytes) in &self.files {
            *html += &format!("<script id=\"{id}\" type=\"model/gltf-binary\">");
            STANDARD.encode_string(bytes, html);
            *html += "</script>\n";
        }
    }
}

/// JSON with no `<`, so that no text in it can end its script element or open a comment.
fn script_json(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
