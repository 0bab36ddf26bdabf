//! Subchannel Q from each place that keeps it.

use psx_disc::Lba;

use crate::samples::*;

/// psx-spx's example, with its checksum.
const GOOD: [u8; 12] = [0x41, 1, 1, 0, 0, 0, 0, 0, 2, 0, 0x28, 0x32];
const SPOILT: Lba = Lba(30);
/// Spoils the sector at 00:02:30.
const SBI: &[u8] = b"SBI\0\x00\x02\x30\x01\x41\x01\x01\0\0\0\0\0\x02\0";

fn q_at(index: usize) -> [u8; 12] {
    let mut q = GOOD;
    q[4] ^= u8::from(index == SPOILT.0 as usize);
    q
}

#[test]
fn a_sub_file_and_sectors_of_2448_bytes_show_a_wrong_checksum() {
    let plain = raw(&one_track());
    let apart = |index| [&[0xff; 12][..], &q_at(index), &[0; 72]].concat();
    let interleaved =
        |index| (0..96).map(move |bit| 0x80 | (q_at(index)[bit / 8] >> (7 - bit % 8) & 1) << 6);
    let wide = plain
        .chunks(2352)
        .enumerate()
        .flat_map(|(index, sector)| sector.iter().copied().chain(interleaved(index)));
    let folder = Folder::with(&[
        ("wide.mdf".into(), wide.collect()),
        (
            "g.sub".into(),
            (0..plain.len() / 2352).flat_map(apart).collect(),
        ),
        ("g.img".into(), plain),
    ]);
    for name in ["wide.mdf", "g.img"] {
        let disc = folder.disc(name);
        let [good, bad] = [Lba(29), SPOILT].map(|lba| disc.subchannel_q(lba).unwrap().unwrap());
        assert_eq!(
            (good.0, good.is_intact(), bad.is_intact()),
            (GOOD, true, false)
        );
    }
}

#[test]
fn an_sbi_file_spoils_its_sectors_and_is_part_of_the_disc() {
    let folder = Folder::with(&[
        ("game.bin".into(), raw(&one_track())),
        ("game.cue".into(), ONE_TRACK.into()),
    ]);
    let without = folder.disc("game.cue");
    let path = folder.put("game.sbi", SBI);
    let disc = folder.disc("game.cue");
    assert_eq!(
        (without.has_subchannel(), disc.has_subchannel()),
        (false, true)
    );
    assert_eq!(disc.subchannel_q(Lba(29)).unwrap(), None);
    assert!(!disc.subchannel_q(SPOILT).unwrap().unwrap().is_intact());
    assert!(disc.files().contains(&path));
    folder.put("game.sbi", b"SBI\0");
    assert!(!disc.digest().matches(&folder.disc("game.cue")));
    folder.put("game.sbi", &SBI[..10]);
    assert_says(&folder.refusal("game.cue"), "from byte 4 on");
}

#[test]
fn padding_is_no_subchannel() {
    let folder = Folder::with(&[
        ("game.chd".into(), crate::containers::CHD.into()),
        ("game.sub".into(), Vec::new()),
    ]);
    assert!(!folder.disc("game.chd").has_subchannel());
}
