//! Bare images, CHD and ECM files, archives and folders.

use psx_disc::{Disc, DiscBuilder, Image, Lba};
use zip::CompressionMethod;

use crate::samples::*;

/// What `chdman createcd` 0.251 made of [`three_tracks`] after `Disc::save`.
pub const CHD: &[u8] = include_bytes!("../data/three-tracks.chd");

/// A data track as the `ecm` tool packs it: each sector's header as bytes, and the rest by its form.
pub fn ecm(disc: &Disc) -> Vec<u8> {
    let mut bytes = b"ECM\0".to_vec();
    for sector in disc.sectors(Lba(0), disc.end().0).map(Result::unwrap) {
        bytes.push(15 << 2);
        bytes.extend(&sector.0[..16]);
        bytes.push(2 + u8::from(sector.is_form2()));
        bytes.extend(&sector.0[20..24 + sector.payload().len()]);
    }
    bytes.extend([0xfc, 0xff, 0xff, 0xff, 0x3f]);
    bytes.extend(
        crc::Crc::<u32>::new(&crc::CRC_32_CD_ROM_EDC)
            .checksum(&raw(disc))
            .to_le_bytes(),
    );
    bytes
}

#[test]
fn a_bare_images_sector_size_is_found_from_its_content() {
    let (disc, folder) = (one_track(), Folder::new());
    let whole = raw(&disc);
    let each =
        |part: fn(&[u8]) -> Vec<u8>| whole.chunks(2352).map(part).collect::<Vec<_>>().concat();
    for image in [
        whole.clone(),
        each(|sector| sector[16..].into()),
        each(|sector| [sector, &[0; 96]].concat()),
        [&[0; 150 * 2352], &whole[..]].concat(),
    ] {
        folder.put("game.iso", image);
        assert_same(&folder.disc("game.iso"), &disc);
    }
    folder.put("game.bin", each(|sector| sector[24..2072].into()));
    let plain = folder.disc("game.bin");
    assert_eq!(
        (plain.boot().unwrap(), plain.keeps_streams()),
        (disc.boot().unwrap(), false)
    );
    assert!(plain.sector(Lba(20)).unwrap().is_intact());
}

#[test]
fn an_image_cut_short_reads_as_far_as_it_goes() {
    let folder = Folder::new();
    folder.put("game.bin", &raw(&one_track())[..29 * 2352 + 7]);
    let disc = folder.disc("game.bin");
    assert_says(&disc.repairs()[0], "7 bytes");
    assert_eq!(disc.boot().unwrap().exe, exe());
    assert_says(
        &told(disc.read_file("DATA/A.BIN").unwrap_err()),
        "cut short",
    );
}

#[test]
fn a_chd_made_by_chdman_reads_the_same_as_its_source() {
    let folder = Folder::new();
    folder.put("game.dat", CHD);
    assert_same(&folder.disc("game.dat"), &three_tracks());
}

#[test]
fn a_chd_that_cannot_be_read_says_why() {
    let folder = Folder::new();
    for (at, value, message) in [
        (15, 4, "chdman copy"),
        (110, 1, "parent"),
        (63, 0, "not of a CD"),
        (33, 1, "more than"),
        (43, 1, "before its map"),
    ] {
        let mut bytes = CHD.to_vec();
        bytes[at] = value;
        folder.put("game.chd", bytes);
        assert_says(&folder.refusal("game.chd"), message);
    }
}

#[test]
fn an_ecm_file_is_read_alone_or_in_its_bins_place() {
    let folder = Folder::with(&[
        ("game.bin.ecm".into(), ecm(&one_track())),
        ("game.cue".into(), ONE_TRACK.into()),
    ]);
    assert_same(&folder.disc("game.bin.ecm"), &one_track());
    assert_same(&folder.disc("game.cue"), &one_track());
    folder.put("game.bin.ecm", &ecm(&one_track())[..9000]);
    assert_says(&folder.refusal("game.cue"), "ends too soon");
}

#[test]
fn a_zip_is_read_in_place_whatever_it_holds() {
    let folder = Folder::new();
    let mut tracks = split(&three_tracks(), "Jeu à trois");
    tracks
        .iter_mut()
        .for_each(|(name, _)| name.insert_str(0, "Jeu/"));
    tracks.extend([
        ("readme.txt".into(), pattern(9)),
        ("__MACOSX/Jeu/._Jeu.cue".into(), ONE_TRACK.into()),
    ]);
    for method in [CompressionMethod::STORE, CompressionMethod::DEFLATE] {
        for (files, disc) in [
            (tracks.clone(), three_tracks()),
            (vec![("a.chd".into(), CHD.into())], three_tracks()),
            (vec![("a.ecm".into(), ecm(&one_track()))], one_track()),
        ] {
            folder.put("game.zip", zipped(&files, method));
            assert_same(&folder.disc("game.zip"), &disc);
        }
    }
}

#[test]
fn a_deflated_image_is_read_in_any_order() {
    let (disc, folder) = (
        DiscBuilder::new("V").sectors(2000).build().unwrap(),
        Folder::new(),
    );
    folder.put(
        "game.zip",
        zipped(
            &[("game.bin".into(), raw(&disc))],
            CompressionMethod::DEFLATE,
        ),
    );
    let read = folder.disc("game.zip");
    // Sector 891 lies across the first place at which the decompressor is saved.
    for lba in [1999, 0, 891, 892, 890, 1783, 111, 112, 1500].map(Lba) {
        assert_eq!(read.sector(lba).unwrap(), disc.sector(lba).unwrap());
    }
}

#[test]
fn a_zip_that_is_damaged_or_nested_is_refused() {
    let folder = Folder::new();
    let mut zip = zipped(
        &[("game.bin".into(), raw(&one_track()))],
        CompressionMethod::STORE,
    );
    folder.put(
        "twice.zip",
        zipped(
            &[("inner.zip".into(), zip.clone())],
            CompressionMethod::STORE,
        ),
    );
    assert_says(&folder.refusal("twice.zip"), "archive inside an archive");
    zip[100_000] ^= 1;
    folder.put("game.zip", &zip);
    assert_says(&folder.refusal("game.zip"), "game.bin: its checksum");
    folder.put("game.zip", &zip[..200_000]);
    assert_says(&folder.refusal("game.zip"), "damaged or incomplete");
}

#[test]
fn a_folder_stands_for_its_one_disc() {
    let folder = Folder::with(&split(&three_tracks(), "inner/Game"));
    folder.put("MAIN.EXE", exe().to_bytes());
    folder.put("cover.jpg", pattern(500));
    assert_same(&folder.disc(""), &three_tracks());
    folder.put("inner/Other.chd", CHD);
    assert_says(&folder.refusal("inner"), "2 images: Game.cue, Other.chd");
    assert_says(&Folder::new().refusal(""), "holds no disc");
}

#[test]
fn other_containers_are_named_with_their_remedy() {
    for (head, message) in [
        (&b"7z\xbc\xaf\x27\x1c"[..], "7z x"),
        (b"\0PBP", "convert it to .cue"),
        (b"Rar!\x1a\x07", "unpack it"),
        (b"", "empty"),
        (b"hello", "not a disc image"),
    ] {
        assert_says(
            &Folder::with(&[("game.bin".into(), head.into())]).refusal("game.bin"),
            message,
        );
    }
    assert_says(
        &Folder::with(&[("EBOOT.PBP".into(), b"\0PBP".into())]).refusal(""),
        "PBP package",
    );
    assert_says(&Folder::new().refusal("game.cue"), "no such file");
}

#[test]
fn an_executable_is_known_by_its_content() {
    let folder = Folder::new();
    let path = folder.put("program.bin", exe().to_bytes());
    assert!(matches!(psx_disc::open(&path).unwrap(), Image::Exe(read) if read == exe()));
    assert_says(
        &told(Disc::open(path).unwrap_err()),
        "an executable, not a disc",
    );
}

#[test]
fn a_disc_opens_from_bytes_as_it_does_from_files() {
    let images = psx_disc::open_bytes(split(&three_tracks(), "Game")).unwrap();
    let [Image::Disc(disc)] = &images[..] else {
        panic!("one disc")
    };
    assert_same(disc, &three_tracks());
}
