//! Lists the rig profiles in `avatars/`, so that a new family of rigs is a new file and no code.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=avatars");
    let mut names = Vec::new();
    for entry in fs::read_dir("avatars")? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| name.ends_with(".yaml")));
    }
    names.sort();
    let include = |name| format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/avatars/\", {name:?})),");
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("profiles.rs"), format!("&[{}]", names.iter().map(include).collect::<String>()))
}
