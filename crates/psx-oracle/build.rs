//! Names this build by a hash of its sources, so that a snapshot is refused by any other.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// The second is there only in the workspace; a published copy goes by its version.
const SOURCES: [&str; 2] = ["src", "../psx-media/src"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env::var("CARGO_PKG_VERSION").ok().hash(&mut hasher);
    for folder in SOURCES
        .map(Path::new)
        .into_iter()
        .filter(|path| path.is_dir())
    {
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                fs::read(path)?.hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=PSX_ORACLE_BUILD={:016x}", hasher.finish());
    Ok(())
}
