//! Generates the default arc cosine table, so that the library itself needs no floats.

use std::f64::consts::PI;
use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let angle = |k: i16| (2048.0 / PI * (1.0 - f64::from(k) / 4096.0).acos()).round() as i16;
    let table: Vec<i16> = (0..=4096).map(angle).collect();
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
    std::fs::write(folder.join("arc_cosine.rs"), format!("{table:?}"))
}
