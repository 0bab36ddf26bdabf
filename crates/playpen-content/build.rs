//! Lists the built-in game's sources, so that adding a file to `game/` is all it takes to ship it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn sources(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            sources(&path, found)?;
        } else if path
            .extension()
            .is_some_and(|it| it == "toml" || it == "kit")
        {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=game");
    let mut found = Vec::new();
    sources(Path::new("game"), &mut found)?;
    found.sort();
    let mut list = String::from("&[\n");
    for path in found {
        let parts: Vec<_> = path.iter().skip(1).map(|it| it.to_string_lossy()).collect();
        let name = parts.join("/");
        list += &format!(
            "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/game/\", {name:?}))),\n"
        );
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("game.rs"), list + "]")?;
    Ok(())
}
