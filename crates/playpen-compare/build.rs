//! `include_dir` notices a changed scenario, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=console/suite");
    println!("cargo::rerun-if-changed=retail/suite");
}
