//! Reading a cast: a YAML file of figures.

use super::{Figure, NUMBERS};
use crate::Result;
use crate::yaml::{Fields, Yaml};
use std::collections::HashMap;
use std::path::Path;

/// Its paths are relative to `folder`.
pub(crate) fn read_cast(top: &Yaml, folder: &Path) -> Result<Vec<Figure>> {
    let fields = top.document(1, &["defaults", "figures"])?;
    let keys: Vec<_> = NUMBERS.iter().map(|number| number.key).chain(["colours", "colors", "face"]).collect();
    let defaults = fields.read("defaults", |value| value.fields(&keys))?;
    let list = fields.require("figures")?;
    let (mut figures, mut lines) = (Vec::new(), HashMap::new());
    for entry in list.entries()? {
        let figure = figure(entry.key(), &entry.fields(&keys)?, defaults.as_ref(), folder)?;
        // Most file systems tell no upper case from lower.
        if let Some(line) = lines.insert(figure.file_name().to_lowercase(), entry.line) {
            let cause = format!("the figure on line {line} is written to {} too", figure.file_name());
            return Err(entry.error(cause).next("give one of them another name"));
        }
        figures.push(figure);
    }
    if figures.is_empty() {
        return Err(list.error("there is no figure").next("add one, like `hero: {height: 1.75, heads_tall: 5}`"));
    }
    Ok(figures)
}

fn figure(name: &str, own: &Fields, defaults: Option<&Fields>, folder: &Path) -> Result<Figure> {
    for key in ["height", "heads_tall"] {
        if defaults.is_none_or(|defaults| defaults.get(key).is_none()) {
            own.require(key)?;
        }
    }
    let mut figure = Figure::new(name, f64::NAN, f64::NAN);
    for fields in defaults.into_iter().chain([own]) {
        for number in &NUMBERS {
            if let Some(value) = fields.get(number.key) {
                (number.set)(&mut figure, value.number_in(number.range.clone())?);
            }
        }
        for colours in [fields.get("colours"), fields.get("colors")].into_iter().flatten() {
            figure.colours.read(colours)?;
        }
        if let Some(face) = fields.get("face") {
            figure.face = figure.face.unwrap_or_default().changed_by(face, folder)?;
            figure.has_no_face = figure.face.is_none();
        }
    }
    Ok(figure)
}
