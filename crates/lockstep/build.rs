//! Names the build by a hash of its sources, so that a boot cached by another build is not used.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut hasher = DefaultHasher::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            fs::read(path)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=LOCKSTEP_BUILD={:016x}", hasher.finish());
    Ok(())
}
