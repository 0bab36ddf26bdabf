//! The manual's Rust examples, each run in a folder of its own.

use std::process::{ExitCode, Termination};
use std::sync::{Mutex, PoisonError};

include!(concat!(env!("OUT_DIR"), "/examples.rs"));

fn run<T: Termination>(main: fn() -> T) {
    // The current folder belongs to the whole process.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    assert_eq!(main().report(), ExitCode::SUCCESS);
}
