//! Names this build by a hash of its sources, so that a snapshot is refused by any other.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// The second is there only in the workspace; a published copy goes by its version.
const SOURCES: [&str; 2] = ["src", "../psx-media/src"];

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_tree(path, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env::var("CARGO_PKG_VERSION").ok().hash(&mut hasher);
    for folder in SOURCES
        .map(Path::new)
        .into_iter()
        .filter(|path| path.is_dir())
    {
        println!("cargo::rerun-if-changed={}", folder.display());
        hash_tree(folder, &mut hasher)?;
    }
    println!("cargo::rustc-env=PSX_ORACLE_BUILD={:016x}", hasher.finish());
    Ok(())
}
