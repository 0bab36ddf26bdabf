//! The oracle's snapshots, with the checksum put right so that the state itself is read.

#![no_main]

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{ball, seeds, shown, sparse};
use psx_oracle::{BUILD, Oracle, Snapshot};
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8] = b"psx-oracle snapshot 1\n";

thread_local! {
    static CONSOLE: std::cell::RefCell<Oracle> = Oracle::boot(ball::original().image()).into();
}

fn sealed(state: &[u8]) -> Vec<u8> {
    [
        MAGIC,
        BUILD.as_bytes(),
        &xxh3_64(state).to_le_bytes(),
        state,
    ]
    .concat()
}

fn seed() {
    let bytes = CONSOLE.with_borrow(|psx| psx.snapshot().to_bytes());
    let state = &bytes[sealed(&[]).len()..];
    assert!(sealed(state) == bytes, "snapshots have another layout");
    seeds::sow("snapshot", [sparse::pack(state)]);
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    shown(Snapshot::from_bytes(bytes));
    if let Some(snapshot) = shown(Snapshot::from_bytes(&sealed(&sparse::unpack(bytes)))) {
        CONSOLE.with_borrow_mut(|psx| shown(psx.restore(&snapshot)));
    }
});
