//! Playpen's build, benchmark and release chores.

fn main() {}
