//! Input that is damaged, or past a limit, is refused without a panic or a long wait.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use psx_disc::{ErrorKind, Image, Lba, MemoryCard, limits};

use crate::containers::{CHD, ecm};
use crate::samples::*;

/// Opens a file and reads all that it offers.
fn read_all(folder: &Folder, name: &str) -> psx_disc::Result<()> {
    match psx_disc::open(folder.path(name))? {
        Image::Disc(disc) => {
            disc.entries()?
                .iter()
                .try_for_each(|entry| disc.read(entry.lba, entry.size).map(drop))?;
            disc.boot()?;
        }
        Image::Card(mut card) => card
            .files()
            .iter()
            .for_each(|file| drop((card.title(&file.name), card.delete(&file.name)))),
        Image::Exe(_) => {}
    }
    Ok(())
}

/// Each kind of file, with the part of it that holds its structure.
static FILES: LazyLock<Vec<(Vec<u8>, std::ops::Range<usize>)>> = LazyLock::new(|| {
    let image = raw_range(&one_track(), Lba(0), Lba(40));
    let zip = zipped(
        &[("a.bin".into(), image.clone())],
        zip::CompressionMethod::DEFLATE,
    );
    let mut card = MemoryCard::formatted();
    card.create("A", 5).unwrap();
    let whole = |bytes: Vec<u8>| (bytes.clone(), 0..bytes.len());
    let cue = format!(
        "{ONE_TRACK}TRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 00 00:00:35\nINDEX 01 00:00:37\n"
    );
    vec![
        (image.clone(), 16 * 2352 + 180..16 * 2352 + 214),
        (image, 22 * 2352..22 * 2352 + 300),
        (CHD.into(), 0..124),
        whole(CHD.into()),
        (zip.clone(), zip.len() - 80..zip.len()),
        whole(zip),
        whole(cue.into()),
        (ecm(&one_track()), 4..24),
        (exe().to_bytes(), 8..64),
        (card.as_bytes().into(), 128..768),
    ]
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn changed_bytes_give_a_result_or_a_remedy(file: Index, changes in prop::collection::vec(any::<(Index, u8)>(), 1..6)) {
        let (mut bytes, part) = file.get(&FILES).clone();
        for (at, value) in changes {
            bytes[part.start + at.index(part.len())] = value;
        }
        let folder = Folder::with(&[("changed".into(), bytes), ("game.bin".into(), FILES[0].0.clone())]);
        if let Err(error) = read_all(&folder, "changed") {
            prop_assert!(!error.remedy().is_empty() && !error.to_string().contains(char::is_control));
        }
    }
}

/// The sample with a field of `/DATA`'s directory record changed.
fn with_data_directory(field: usize, value: u32) -> Folder {
    let mut bytes = raw(&one_track());
    let record = 22 * 2352 + 24 + 2 * 48;
    assert_eq!(&bytes[record + 33..][..4], b"DATA");
    bytes[record + field..][..4].copy_from_slice(&value.to_le_bytes());
    Folder::with(&[("game.bin".into(), bytes)])
}

#[test]
fn a_directory_that_holds_itself_is_refused() {
    assert_says(
        &told(
            with_data_directory(2, 22)
                .disc("game.bin")
                .entries()
                .unwrap_err(),
        ),
        "/DATA leads back",
    );
}

#[test]
fn sizes_past_the_limits_are_refused_before_they_are_read() {
    let too_large = |folder: &Folder, name: &str| {
        assert_eq!(
            read_all(folder, name).unwrap_err().kind(),
            ErrorKind::Limit,
            "{name}"
        )
    };
    too_large(&with_data_directory(10, u32::MAX), "game.bin");

    let folder = Folder::with(&[("game.bin".into(), raw(&one_track()))]);
    let more_tracks = |line: fn(u32) -> String| {
        (2..=100)
            .map(line)
            .fold(ONE_TRACK.to_owned(), |cue, track| cue + &track)
    };
    let mut zip = zipped(
        &[("game.bin".into(), raw(&one_track()))],
        zip::CompressionMethod::DEFLATE,
    );
    let size_field = zip
        .windows(4)
        .rposition(|window| window == b"PK\x01\x02")
        .unwrap()
        + 24;
    zip[size_field + 3] = 0xf0;
    for (name, bytes) in [
        (
            "long.cue",
            ONE_TRACK
                .repeat(limits::CUE_BYTES as usize / 50)
                .into_bytes(),
        ),
        (
            "tracks.cue",
            more_tracks(|track| format!("TRACK {track} AUDIO\nINDEX 01 00:01:00\n")).into(),
        ),
        ("gap.cue", format!("{ONE_TRACK}POSTGAP 200:00:00").into()),
        ("bomb.ecm", b"ECM\0\xfe\xff\xff\xff\x0f".into()),
        ("bomb.zip", zip),
    ] {
        folder.put(name, bytes);
        too_large(&folder, name);
    }
}
