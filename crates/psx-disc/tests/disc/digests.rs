//! What was read from a disc decides which discs can stand in for it.

use psx_disc::{Disc, DiscBuilder};

fn disc(first: u8, second: u8) -> Disc {
    let builder = DiscBuilder::new("D")
        .file("A", vec![first; 5000])
        .file("B", vec![second; 5000]);
    builder.build().unwrap()
}

#[test]
fn only_the_sectors_that_were_read_count() {
    let original = disc(1, 2);
    original.clone().read_file("A").unwrap();
    let digest = original.digest();
    assert!(digest.matches(&disc(1, 9)));
    assert!(!digest.matches(&disc(9, 2)));
    original.with_own_digest().read_file("B").unwrap();
    assert_eq!(original.digest(), digest);
    original.read_file("B").unwrap();
    assert!(!original.digest().matches(&disc(1, 9)));
}

#[test]
fn a_disc_that_matched_remembers_those_sectors_too() {
    let original = disc(1, 2);
    original.read_file("A").unwrap();
    let other = disc(1, 9);
    assert!(original.digest().matches(&other));
    assert_eq!(other.digest(), original.digest());
}

#[test]
fn the_tracks_count_though_nothing_was_read() {
    let longer = DiscBuilder::new("D")
        .file("A", vec![0; 900_000])
        .build()
        .unwrap();
    assert!(!disc(1, 2).digest().matches(&longer));
}

#[test]
fn a_disc_lists_all_of_its_files() {
    let folder = tempfile::TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    disc(1, 2).save(at("d.cue")).unwrap();
    assert_eq!(
        Disc::open(folder.path()).unwrap().files(),
        [at("d.bin"), at("d.cue")]
    );
}
