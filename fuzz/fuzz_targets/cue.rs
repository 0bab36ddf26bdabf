//! Cue sheets, CloneCD descriptions, playlists and .sbi files, in a folder that has a data track, an audio track and a WAV file.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{empty_folder, seeds, shown, text};
use psx_disc::Disc;

playpen_fuzz::text_mutator!();

static SHEET: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = empty_folder();
    let files = [
        ("game (Track 1).bin", seeds::image(&seeds::disc(), 0..2352)),
        ("game (Track 2).bin", vec![0; 200 * 2352]),
        ("game.img", seeds::image(&seeds::disc(), 0..2352)),
        ("tune.wav", psx_media::wav::stereo(&[[1, 2]; 2000], 44_100)),
    ];
    for (name, bytes) in files {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    folder.join("game.cue")
});

fn seed() {
    let first =
        "FILE \"game (Track 1).bin\" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n";
    let rest = [
        "",
        "FILE \"C:\\GAME (TRACK 2).BIN\" MOTOROLA\nTRACK 02 AUDIO\nINDEX 00 00:00:00\nINDEX 01 00:02:00\n\
         TRACK 03 MODE1/2048\nPREGAP 00:02:00\nINDEX 01 00:02:30\nINDEX 02 00:02:40\nPOSTGAP 00:01:00\n",
        "REM x\r\nfile tune.wav wave\r\ntrack 2 audio\r\nFLAGS DCP\r\nindex 1 0:0:0\r\n",
    ];
    let mut samples = rest.map(|rest| format!("{first}{rest}")).to_vec();
    let others = [
        "[CloneCD]\n[TRACK 1]\nMODE=2\nINDEX 1=0\n[TRACK 2]\nMODE=0\nINDEX 0=20\nINDEX 1=25\n",
        "[CloneCD]\n[Entry 3]\nPoint=0x01\nControl=0x04\nPLBA=0\n",
        "SBI\0\0\x02\x30\x02abc",
        "#EXTM3U\ngame (Track 1).bin|One\ngame.img\n",
    ];
    samples.extend(others.map(String::from));
    text::sow("cue", &samples, &["docs/discs.md"]);
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    if bytes.starts_with(b"SBI") {
        std::fs::write(SHEET.with_file_name("game (Track 1).sbi"), bytes).unwrap();
        shown(Disc::open(SHEET.with_file_name("game (Track 1).bin")));
        return;
    }
    std::fs::write(&*SHEET, bytes).unwrap();
    if let Some(disc) = shown(Disc::open(&*SHEET)) {
        for track in disc.tracks() {
            assert!(track.pregap <= track.start && track.start <= track.end, "{track:?}");
            shown(disc.sector(track.pregap));
            shown(disc.sector(track.start));
        }
    }
});
