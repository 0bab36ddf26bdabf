//! Discs that come as several files with no cue sheet, and sets of discs.

use psx_disc::Disc;

use crate::samples::*;

#[test]
fn a_clonecd_set_keeps_its_tracks_whichever_file_is_given() {
    let disc = three_tracks();
    let mut tracks = String::from("[CloneCD]\r\nVersion=3\r\n");
    let mut entries = String::from("[CloneCD]\nVersion=2\n[Entry 0]\nPoint=0xa0\nPLBA=-150\n");
    for track in disc.tracks() {
        let (number, mode) = (track.number, if track.number == 1 { 2 } else { 0 });
        tracks += &format!(
            "[TRACK {number}]\r\nMODE={mode}\r\nINDEX 0={}\r\nINDEX 1={}\r\n",
            track.pregap, track.start
        );
        entries += &format!(
            "[Entry {number}]\nPoint=0x0{number}\nControl=0x0{}\nPLBA={}\n",
            2 * mode,
            track.start
        );
    }
    let folder = Folder::with(&[
        ("g.img".into(), raw(&disc)),
        ("g.ccd".into(), tracks.clone().into()),
    ]);
    for name in ["g.ccd", "g.img", ""] {
        assert_same(&folder.disc(name), &disc);
    }
    let starts = |disc: &Disc| {
        disc.tracks()
            .iter()
            .map(|track| (track.kind, track.start))
            .collect::<Vec<_>>()
    };
    folder.put("g.ccd", entries);
    assert_eq!(starts(&folder.disc("g.ccd")), starts(&disc));
    assert_eq!(folder.disc("g.ccd").verify(drop).damaged, []);
    folder.put("g.ccd", tracks.replace("MODE=0", "MODE=x"));
    assert_says(&folder.refusal("g.ccd"), "line 7: this section's `mode`");
}

#[test]
fn numbered_tracks_need_no_sheet_but_may_not_skip_one() {
    let folder = Folder::with(&split(&three_tracks(), "Game")[..3]);
    for name in ["Game (Track 1).bin", ""] {
        assert_same(&folder.disc(name), &three_tracks());
    }
    folder.rename("Game (Track 2).bin", "Other (Track 2).bin");
    assert_says(&folder.refusal(""), "where track 2 should");
}

#[test]
fn audio_at_the_end_of_a_bare_image_is_not_lost_silently() {
    let folder = Folder::with(&[("game.bin".into(), raw(&three_tracks()))]);
    assert_says(&folder.disc("game.bin").repairs()[0], "audio tracks");
}

#[test]
fn a_playlist_gives_its_discs_in_order() {
    let folder = Folder::with(&split(&three_tracks(), "two/Game"));
    folder.put("a.bin", raw(&one_track()));
    folder.put("b.bin", raw(&one_track()));
    let list = folder.put(
        "set.m3u",
        "\u{feff}# discs\r\ntwo\\Game.cue|First\r\n\r\na.bin\r\n",
    );
    for path in [&list, folder.root()] {
        let discs = psx_disc::open_set(path).unwrap();
        assert_eq!(discs.len(), 2);
        assert_same(&discs[0], &three_tracks());
        assert_same(&discs[1], &one_track());
        assert_eq!(discs[0].files().len(), 6);
    }
    for (text, message) in [
        ("c.cue", "line 1: the list of discs names"),
        ("set.m3u", "not a disc"),
        ("#", "empty"),
    ] {
        folder.put("set.m3u", text);
        assert_says(&folder.refusal("set.m3u"), message);
    }
}
