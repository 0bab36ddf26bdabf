//! The disc writer.

use psx_disc::{DiscBuilder, Lba, Region, Storage, StreamSector, Submode, TrackKind};

use crate::samples::*;

#[test]
fn files_read_back_whatever_the_spelling_of_their_paths() {
    let disc = one_track();
    for path in [
        "DATA/A.BIN",
        "/data/a.bin",
        r"cdrom:\DATA\A.BIN;1",
        r"cdrom:data\\a.bin",
    ] {
        assert_eq!(disc.read_file(path).unwrap(), pattern(5000), "{path}");
    }
    assert_eq!(disc.read_file("DATA/EMPTY").unwrap(), []);
    assert_eq!(disc.find("DATA/A.BIN/B").unwrap(), None);
    assert_says(&told(disc.read_file("DATA").unwrap_err()), "no file DATA");
}

#[test]
fn a_directory_is_listed_just_before_what_it_holds() {
    let entries = one_track().entries().unwrap();
    let listed: Vec<_> = entries
        .iter()
        .map(|entry| (entry.path.as_str(), entry.storage))
        .collect();
    let expected = [
        ("/DATA", Storage::Directory),
        ("/DATA/A.BIN", Storage::Data),
        ("/DATA/EMPTY", Storage::Data),
        ("/DATA/XA", Storage::Directory),
        ("/DATA/XA/TALK.XA", Storage::Stream),
        ("/SLES_000.01", Storage::Data),
        ("/SYSTEM.CNF", Storage::Data),
    ];
    assert_eq!(listed, expected);
}

#[test]
fn the_volume_and_the_boot_file_are_as_given() {
    let disc = builder().build().unwrap();
    let (volume, boot) = (disc.volume().unwrap(), disc.boot().unwrap());
    assert_eq!(
        [
            volume.id,
            volume.system,
            volume.publisher,
            volume.created.unwrap()
        ],
        ["SAMPLE", "PLAYSTATION", "", "2000-01-01"]
    );
    assert_eq!(volume.sectors, disc.end().0);
    assert_eq!((boot.path.as_str(), boot.exe), ("/SLES_000.01", exe()));
    assert_eq!(disc.region(), Some(Region::Europe));
}

#[test]
fn every_sector_has_its_address_and_error_codes() {
    let disc = one_track();
    for lba in (0..disc.end().0).map(Lba) {
        let mut sector = disc.sector(lba).unwrap();
        assert_eq!(
            (sector.address(), sector.mode(), sector.is_intact()),
            (Some(lba.msf()), 2, true)
        );
        sector.0[24 + lba.0 as usize] ^= 1;
        assert!(!sector.is_intact());
    }
}

#[test]
fn a_stream_keeps_its_subheaders_and_form_2_payloads() {
    let disc = one_track();
    let entry = disc.find("DATA/XA/TALK.XA").unwrap().unwrap();
    let sectors: Vec<_> = disc
        .sectors(entry.lba, entry.sectors())
        .map(Result::unwrap)
        .collect();
    assert_eq!(
        sectors
            .iter()
            .map(|sector| sector.0[16..20].to_vec())
            .collect::<Vec<_>>(),
        [[1, 2, 0x64, 1], [1, 2, 0x48, 0], [0; 4]]
    );
    assert_eq!(sectors[0].payload(), pattern(2324));
}

#[test]
fn only_a_files_last_sector_ends_it() {
    let disc = one_track();
    let entry = disc.find("DATA/A.BIN").unwrap().unwrap();
    let ends = disc.sectors(entry.lba, 3).map(|sector| {
        sector
            .unwrap()
            .subheader()
            .submode
            .contains(Submode::END_OF_FILE)
    });
    assert_eq!(ends.collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn files_go_round_those_at_chosen_sectors() {
    let builder = DiscBuilder::new("V")
        .file("A", pattern(2048))
        .file("B", pattern(4097))
        .file_at("FIXED", Lba(25), pattern(9));
    let disc = builder
        .file_at("FAR", Lba(243_174), pattern(7))
        .sectors(258_684)
        .build()
        .unwrap();
    assert_eq!(
        ["A", "FIXED", "B", "FAR"].map(|name| disc.find(name).unwrap().unwrap().lba.0),
        [23, 25, 26, 243_174]
    );
    assert_eq!(
        (disc.read_file("FAR").unwrap(), disc.end()),
        (pattern(7), Lba(258_684))
    );
}

#[test]
fn directories_and_path_tables_may_take_several_sectors() {
    let disc = (0..300)
        .fold(DiscBuilder::new("V"), |builder, index| {
            builder.file(&format!("DIR{index:05}/F.BIN"), vec![index as u8])
        })
        .build()
        .unwrap();
    assert_eq!(disc.entries().unwrap().len(), 600);
    assert_eq!(disc.read_file("DIR00299/F.BIN").unwrap(), [43]);
    // The root's entry takes 10 bytes of the path table, and each of the others 16.
    let table = disc.read(Lba(18), 10 + 300 * 16).unwrap();
    let last = disc.find("DIR00299").unwrap().unwrap().lba.0.to_le_bytes();
    assert_eq!(
        table[table.len() - 16..],
        [&[8, 0][..], &last, &[1, 0], b"DIR00299"].concat()
    );
}

#[test]
fn mistakes_in_a_layout_are_refused_by_name() {
    let new = || DiscBuilder::new("V");
    for (builder, cause) in [
        (
            new()
                .file_at("A", Lba(100), pattern(5000))
                .file_at("B", Lba(102), pattern(1)),
            "B: at sector 102 it would overlap A",
        ),
        (
            new().file_at("A", Lba(16), pattern(1)),
            "overlap the directories",
        ),
        (
            new().file("a", Vec::new()).file("A", Vec::new()),
            "has a A there already",
        ),
        (
            new().file("A", Vec::new()).file("A/B", Vec::new()),
            "has a A there already",
        ),
        (new().file("../A", Vec::new()), "not a path"),
        (
            new().file_at("A", Lba(u32::MAX), pattern(1)),
            "more than 449850 sectors",
        ),
        (
            new().stream("S", vec![StreamSector::data(0, 0, pattern(2049))]),
            "sector 0 has 2049 bytes",
        ),
        (DiscBuilder::new("É"), "does not fit"),
    ] {
        assert_says(&told(builder.build().unwrap_err()), cause);
    }
}

#[test]
fn a_saved_disc_opens_the_same_with_nothing_to_repair() {
    let (disc, folder) = (three_tracks(), Folder::new());
    disc.save(folder.path("my game.cue")).unwrap();
    let read = folder.disc("my game.cue");
    assert_same(&read, &disc);
    assert_eq!(read.repairs(), [""; 0]);
    let audio = read.tracks()[2];
    assert_eq!(
        (
            audio.kind,
            audio.start.0 - audio.pregap.0,
            audio.end.0 - audio.start.0
        ),
        (TrackKind::Audio, 150, 5)
    );
}

#[test]
fn clones_read_one_file_from_many_threads() {
    let (disc, folder) = (one_track(), Folder::new());
    let expected = raw(&disc);
    let read = psx_disc::Disc::open(folder.put("game.bin", &expected)).unwrap();
    let threads: Vec<_> = std::iter::repeat_n(read, 4)
        .map(|disc| std::thread::spawn(move || raw(&disc)))
        .collect();
    assert!(
        threads
            .into_iter()
            .all(|thread| thread.join().unwrap() == expected)
    );
}
