//! Real damage is found, and good dumps pass.

use psx_disc::{Disc, Extractor, Lba, Written};

use crate::containers::ecm;
use crate::samples::*;

fn opened(folder: &Folder, bytes: impl AsRef<[u8]>) -> Disc {
    Disc::open(folder.put("game.bin", bytes)).unwrap()
}

#[test]
fn a_good_disc_passes_and_its_audio_is_counted_apart() {
    let disc = three_tracks();
    let found = disc.verify(drop);
    assert_eq!((found.damaged, found.faults), (vec![], vec![]));
    assert_eq!(
        (found.checked, found.unchecked),
        (disc.tracks()[0].end.0, 8)
    );
}

#[test]
fn every_kind_of_damage_to_a_file_is_found_by_verifying_and_by_extracting() {
    let good = one_track();
    let file = good.find("DATA/A.BIN").unwrap().unwrap();
    let lba = file.lba + 1;
    let sector = good.sector(lba).unwrap().0;
    let mut flipped = sector;
    flipped[100] ^= 1;
    let mut blank = sector;
    blank[16..].fill(0);
    let mut mode_0 = blank;
    mode_0[15] = 0;
    for spoilt in [
        flipped,
        [0; 2352],
        blank,
        mode_0,
        good.sector(file.lba).unwrap().0,
    ] {
        let mut bytes = raw(&good);
        bytes[lba.0 as usize * 2352..][..2352].copy_from_slice(&spoilt);
        let folder = Folder::new();
        let disc = opened(&folder, bytes);
        assert_eq!(disc.verify(drop).damaged, [lba]);
        let mut extractor = Extractor::new(folder.path("out"), false).unwrap();
        assert_eq!(
            extractor.entry(&disc, &file).unwrap(),
            Written::Damaged(lba)
        );
    }
}

#[test]
fn odd_parity_passes_only_in_the_last_sector_of_a_track() {
    let good = psx_disc::DiscBuilder::new("V").build().unwrap();
    let mut bytes = raw(&good)[..17 * 2352].to_vec();
    bytes[16 * 2352 + 2100] ^= 1;
    assert_eq!(opened(&Folder::new(), &bytes).verify(drop).damaged, []);
    bytes.extend(good.sector(Lba(17)).unwrap().0);
    assert_eq!(
        opened(&Folder::new(), &bytes).verify(drop).damaged,
        [Lba(16)]
    );
}

#[test]
fn an_image_cut_short_says_so_and_knows_the_sectors_that_it_lacks() {
    let folder = Folder::new();
    let file = one_track().find("DATA/A.BIN").unwrap().unwrap();
    let disc = opened(&folder, raw_range(&one_track(), Lba(0), file.lba + 1));
    assert_says(&disc.repairs()[0], "cut short");
    assert_says(&disc.verify(drop).faults[0], "cut short");
    assert_eq!(
        [file.lba, file.lba + 1, one_track().end()].map(|lba| disc.lacks(lba)),
        [false, true, false]
    );
}

#[test]
fn an_image_with_no_codes_has_nothing_checked_and_its_streams_are_cut() {
    let folder = Folder::new();
    let cooked: Vec<u8> = raw(&one_track())
        .chunks(2352)
        .flat_map(|sector| sector[24..2072].to_vec())
        .collect();
    let disc = opened(&folder, cooked);
    assert_eq!(disc.verify(drop).checked, 0);
    let stream = disc.find("DATA/XA/TALK.XA").unwrap().unwrap();
    let mut extractor = Extractor::new(folder.path("out"), false).unwrap();
    assert_eq!(extractor.entry(&disc, &stream).unwrap(), Written::Cut);
}

#[test]
fn damage_to_an_ecm_file_is_found_by_its_own_checksum() {
    let mut bytes = ecm(&one_track());
    assert_eq!(opened(&Folder::new(), &bytes).verify(drop).faults, [""; 0]);
    bytes[3000] ^= 1;
    assert_says(
        &opened(&Folder::new(), &bytes).verify(drop).faults[0],
        "checksum",
    );
}
