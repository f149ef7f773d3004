//! Converts a character with the library: `cargo run --example convert -- examples/characters/scout.fbx scout.glb`

use rigmap::{Model, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = &arguments[..] else { return Err("give a model, and a .glb to write".into()) };

    let model = Model::open(input, &Options::default())?;
    for chip in &model.report().slots {
        println!("{:<14} {}", chip.slot, rigmap::printable(chip.bone.as_deref().unwrap_or("-")));
    }

    let character = model.convert()?;
    for warning in character.warnings() {
        println!("warning: {}", rigmap::printable(&warning.message));
    }
    character.write(output)?;
    println!("{:.2} m tall, with its hips {:.2} m up", character.height(), character.hips_height());
    Ok(())
}
