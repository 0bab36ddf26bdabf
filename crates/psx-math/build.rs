//! Generates the lookup tables from their formulas, so that the library itself needs no floats.
//!
//! They are checked against the SDK's CRCs by the tests.

use std::f64::consts::PI;
use std::path::PathBuf;

/// Angle units in a radian.
const RADIAN: f64 = 2048.0 / PI;

fn table(name: &str, len: u32, entry: impl Fn(f64) -> f64) -> String {
    let entries: Vec<i16> = (0..len).map(|i| entry(f64::from(i)) as i16).collect();
    format!("pub static {name}: [i16; {len}] = {entries:?};\n")
}

fn main() -> std::io::Result<()> {
    let tables = [
        table("SINE", 1025, |i| (4096.0 * (i / RADIAN).sin()).round()),
        // The SDK sampled 3/8 of the way into each step.
        table("ARC_TANGENT", 1025, |i| {
            (RADIAN * ((i + 0.375) / 1024.0).atan()).round()
        }),
        table("RECIPROCAL_ROOT", 192, |i| {
            (32768.0 / (i + 64.0).sqrt()).floor()
        }),
    ];
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
    std::fs::write(folder.join("tables.rs"), tables.concat())
}
