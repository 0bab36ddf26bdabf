//! `include_dir` notices a change to a file of `game/`, but not a new file.

fn main() {
    println!("cargo::rerun-if-changed=game");
}
