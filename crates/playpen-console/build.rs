//! Lists the scenarios of the `suite` folder, so that adding one takes no code.

use std::path::{Path, PathBuf};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=suite");
    let mut paths: Vec<PathBuf> = std::fs::read_dir("suite")?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<_>>()?;
    paths.sort();
    let mut list = String::from("[");
    for path in paths
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == "toml"))
    {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        list += &format!("({name:?}, {:?}),", std::fs::read_to_string(path)?);
    }
    std::fs::write(
        Path::new(&std::env::var_os("OUT_DIR").unwrap_or_default()).join("suite.rs"),
        list + "]",
    )
}
