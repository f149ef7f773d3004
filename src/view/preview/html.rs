//! Filling in `web/page/page.html`.

use super::cast::Member;
use super::modules::{Linked, own};
use super::three::{CDN, Package, cdn_imports};
use crate::motion::Rates;
use crate::scene::Scene;
use crate::{Error, Result, printable};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

const TEMPLATE: &str = include_str!("../../../web/page/page.html");
const STYLE: &str = include_str!("../../../web/page/page.css");
/// As base64 this is about the longest string that a browser holds.
const LARGEST_GLB_BYTES: usize = 380 << 20;

pub(super) struct Page<'a> {
    pub cast: &'a [Member],
    pub pack: Option<Vec<u8>>,
    pub sheet: Vec<u8>,
    pub three: Option<&'a Package>,
    pub rates: Rates,
}

pub(super) fn glb(scene: &Scene) -> Result<Vec<u8>> {
    let bytes = scene.to_glb().ok().filter(|bytes| bytes.len() <= LARGEST_GLB_BYTES);
    bytes.ok_or_else(|| Error::file("it is too large for a browser to load from a page").next("use `rigmap sheet`"))
}

impl Page<'_> {
    /// Fills each `{{gap}}` in one pass, so that a name which looks like a gap stays a name.
    pub fn html(&self) -> String {
        let mut pieces = TEMPLATE.split("{{");
        let mut html = pieces.next().unwrap_or_default().to_owned();
        for (gap, after) in pieces.filter_map(|piece| piece.split_once("}}")) {
            self.fill(gap, &mut html);
            html += after;
        }
        html
    }

    fn fill(&self, gap: &str, html: &mut String) {
        let cdn = self.three.is_none().then_some(CDN);
        match gap {
            "origin" => *html += cdn.unwrap_or_default(),
            "title" => *html += &self.title(),
            "style" => *html += STYLE,
            "imports" => *html += &script_json(&self.import_map()),
            "sheet" => STANDARD.encode_string(&self.sheet, html),
            "data" => *html += &script_json(&json!({ "characters": self.cast, "rates": self.rates, "cdn": cdn })),
            "files" => self.embed_files(html),
            _ => unreachable!("page.html has no gap named {gap}"),
        }
    }

    fn title(&self) -> String {
        let names: Vec<_> = self.cast.iter().take(3).map(|member| printable(&member.name)).collect();
        let more = if self.cast.len() > names.len() { ", …" } else { "" };
        names.join(", ").replace('&', "&amp;").replace('<', "&lt;") + more
    }

    fn import_map(&self) -> Value {
        let mut imports = self.three.map_or_else(cdn_imports, |package| package.imports.clone());
        imports.extend(own().map(|&(name, source)| (name.into(), Linked::new(name, source).address())));
        json!({ "imports": imports })
    }

    fn embed_files(&self, html: &mut String) {
        let characters = self.cast.iter().enumerate().map(|(i, member)| (format!("character-{i}"), &member.glb));
        for (id, bytes) in characters.chain(self.pack.iter().map(|pack| ("pack".into(), pack))) {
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
