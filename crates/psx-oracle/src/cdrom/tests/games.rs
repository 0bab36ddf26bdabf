//! What commercial games are reported to depend on. Each test names the report; a hash is a commit
//! of the emulator named, whose message gives the fact.

use psx_disc::{Submode, from_bcd};

use super::*;

impl Bench {
    fn open_lid(&mut self) {
        self.disc = None;
        let wires = &mut Wires::new(self.now, &mut self.interrupts);
        self.cdrom.open_lid(wires, &mut self.spu);
    }

    fn close_lid(&mut self, disc: Disc) {
        self.disc = Some(disc);
        self.cdrom.close_lid(true, self.now);
    }

    /// The sector that GetlocP gives.
    fn position(&mut self) -> u32 {
        let response = self.ask(GETLOC_P, &[]);
        let [minute, second, frame] =
            [6, 7, 8].map(|at| u32::from(from_bcd(response[at]).unwrap()));
        (minute * 60 + second) * 75 + frame - Msf::LEAD_IN
    }

    fn time_of_seek(&mut self, lba: u32) -> Cycles {
        self.ask(SETLOC, &Lba(lba).msf().to_bcd());
        self.ask(SEEK_L, &[]);
        let start = self.now;
        assert_eq!(self.response(), [2, 2]);
        self.now - start
    }
}

/// psx-spx, "Status code" and "GetID".
#[test]
fn opening_the_lid_stops_a_read_and_shows_until_the_first_nop_after_it_closes() {
    let mut bench = Bench::new();
    bench.start(READ_N, 0xa0, 100);
    bench.next_sector();
    bench.open_lid();
    assert_eq!(bench.response(), [5, 0x11, 8]);
    assert_eq!([bench.ask(NOP, &[]), bench.ask(NOP, &[])], [[3, 0x10]; 2]);
    assert_eq!(
        [bench.ask(READ_N, &[]), bench.ask(GET_ID, &[])],
        [[5, 0x11, 0x80]; 2]
    );
    bench.close_lid(disc());
    assert_eq!(
        [bench.ask(NOP, &[]), bench.ask(NOP, &[])],
        [[3, 0x10], [3, 0]]
    );
    assert_eq!(bench.ask(GET_ID, &[]), [5, 1, 0x80], "it is spinning up");
    bench.wait(Cycles::SECOND);
    assert_eq!(
        bench.ask(GET_ID, &[]),
        [5, 3, 0x80],
        "it is reading the table of contents"
    );
    bench.wait(Cycles::SECOND);
    bench.start(READ_N, 0xa0, 120);
    assert_eq!(bench.next_sector(), 120);
}

/// DuckStation fd7d4a316, for Armored Core: Master of Arena.
#[test]
fn motor_on_shows_in_the_status_at_once() {
    let mut bench = Bench::new();
    assert_eq!([bench.ask(STOP, &[]), bench.response()], [[3, 2], [2, 0]]);
    bench.ask(MOTOR_ON, &[]);
    assert_eq!(bench.ask(NOP, &[]), [3, 2]);
}

/// psx-spx, "Pause".
#[test]
fn a_pause_during_a_seek_is_refused_and_the_read_goes_on() {
    let mut bench = Bench::new();
    bench.start(READ_N, 0xa0, 140);
    assert_eq!(bench.ask(PAUSE, &[]), [5, 0x43, 0x80]);
    assert_eq!(bench.next_sector(), 140);
}

/// DuckStation 1905ce3e0 and deb286560, for Meremanoid and Goryuujin Electro.
#[test]
fn the_last_header_read_outlasts_init() {
    let mut bench = Bench::new();
    bench.cdrom.rest_after_read(Lba(121), &disc());
    assert_eq!(bench.ask(GETLOC_L, &[])[1..4], Lba(120).msf().to_bcd());
    assert_eq!([bench.ask(INIT, &[]), bench.response()], [[3, 2], [2, 2]]);
    assert_eq!(bench.ask(GETLOC_L, &[])[1..4], Lba(120).msf().to_bcd());
}

/// DuckStation 5d46556b7 and 2c1999e62, for WipEout and Tomb Raider; the range at rest is psx-spx's, "SeekL".
#[test]
fn the_position_moves_through_a_seek_and_wanders_at_rest() {
    let mut bench = Bench::new();
    bench.start(SEEK_L, 0, 2000);
    let on_the_way = [(); 3].map(|()| {
        bench.wait(BLANK);
        bench.position()
    });
    assert!(
        on_the_way.is_sorted_by(|a, b| a < b) && on_the_way[2] < 2000,
        "{on_the_way:?}"
    );
    assert_eq!(bench.response(), [2, 2]);
    let at_rest = (0..40).map(|_| {
        bench.wait(Cycles(SECTOR_TIME.0 / 2));
        bench.position()
    });
    let at_rest: std::collections::BTreeSet<u32> = at_rest.collect();
    assert!(at_rest.into_iter().eq(1992..=2000));
}

/// DuckStation 060146a37, for Captain Commando.
#[test]
fn the_position_is_two_sectors_ahead_of_the_data() {
    let mut bench = Bench::new();
    bench.start(READ_N, 0x20, 100);
    assert_eq!([bench.next_sector(), bench.position()], [100, 102]);
}

/// DuckStation 92038da3d, for the demo of Croc 2.
#[test]
fn a_change_of_speed_takes_time_even_in_the_middle_of_a_read() {
    let mut bench = Bench::new();
    bench.start(READ_N, 0x20, 100);
    assert_eq!(bench.next_sector(), 100);
    for (mode, micros, sector) in [(0xa0, 600_000, 101), (0x20, 700_000, 102)] {
        bench.ask(SETMODE, &[mode]);
        let start = bench.now;
        assert_eq!(bench.next_sector(), sector);
        assert_eq!(bench.now - start, Cycles::from_micros(micros));
    }
}

/// DuckStation 114effd9a and 6f25cf31a, for Dino Crisis 2 and Resident Evil.
#[test]
fn a_hop_back_costs_a_turn_of_the_disc_and_never_twice_the_same() {
    let mut bench = Bench::new();
    bench.time_of_seek(140);
    let times = [137, 134, 131].map(|lba| bench.time_of_seek(lba));
    assert_eq!(times.map(|time| time.0 / SECTOR_TIME.0), [9; 3]);
    assert!(times[0] != times[1] && times[1] != times[2]);
}

/// DuckStation 3890a539e, for Snatcher.
#[test]
fn init_clears_the_mute_and_the_sector() {
    let mut bench = Bench::new();
    bench.ask(MUTE, &[]);
    bench.start(READ_N, 0x20, 100);
    bench.next_sector();
    assert!(bench.cdrom.dma_has_words());
    assert_eq!([bench.ask(INIT, &[])[0], bench.response()[0]], [3, 2]);
    assert!(!bench.cdrom.dma_has_words());
    bench.ask(PLAY, &[2]);
    assert_eq!(bench.listen(Cycles::SECOND).1.len(), 588 * 30);
}

/// DuckStation 45d7294c3, for Tomb Raider III, Taxi 2 and Blue's Clues.
#[test]
fn with_no_filter_the_first_channel_plays_until_its_end_mark_and_255_never() {
    let sound = |channel: u8, level: i16, submode: Submode| {
        let payload = xa::encode(xa::Coding::STEREO, &[[level; 2]; 2016]).remove(0);
        let mut sector = StreamSector::audio(1, channel, 1, payload);
        sector.subheader.submode = sector.subheader.submode | submode;
        let mut round = vec![sector];
        round.resize(8, StreamSector::data(1, 0, vec![9]));
        round
    };
    let rounds = [
        sound(255, 1000, Submode::AUDIO),
        sound(3, 2000, Submode::AUDIO),
        sound(4, 4000, Submode::AUDIO),
        sound(3, 2000, Submode::END_OF_FILE),
        sound(4, 8000, Submode::AUDIO),
    ];
    let disc = DiscBuilder::new("V").stream_at("S", Lba(STREAM), rounds.concat());
    let mut bench = Bench::with(Some(disc.sectors(2000).build().unwrap()));
    bench.start(READ_S, 0xc0, STREAM);
    let (_, sound) = bench.listen(Cycles::SECOND);
    let levels = sound
        .iter()
        .skip(1000)
        .step_by(2352)
        .map(|[left, _]| (left + 450) / 900);
    assert_eq!(levels.collect::<Vec<_>>(), [2, 0, 2, 8]);
}

/// DuckStation 5634e821c and 4441bb1a9, for Dino Crisis and Mega Man Legends.
#[test]
fn a_pause_or_a_mute_silences_sound_that_is_already_decoded() {
    for command in [PAUSE, MUTE] {
        let mut bench = Bench::new();
        bench.ask(SETFILTER, &[1, 1]);
        bench.start(READ_S, 0xc8, STREAM);
        bench.response();
        bench.ask(command, &[]);
        let length = bench.listen(BLANK * 3).1.len();
        // Three sectors of 294 samples pass before the first is announced, of the 2352 decoded.
        assert!((800..1000).contains(&length), "{length}");
    }
}

/// DuckStation 62360d088 and 859517526, for Syphon Filter 2.
#[test]
fn a_sector_that_was_missed_during_a_transfer_is_announced_again() {
    let mut bench = Bench::new();
    bench.start(READ_N, 0x20, 100);
    assert_eq!(bench.next_sector(), 100);
    assert_eq!(bench.response(), [1, 0x22]);
    let wires = &mut Wires::new(bench.now, &mut bench.interrupts);
    bench.cdrom.dma_read(&mut [0; 584], wires);
    assert_eq!([bench.next_sector(), bench.next_sector()], [101, 102]);
}

/// psx-spx, "CDROM Protection - LibCrypt".
#[test]
fn a_sector_that_an_sbi_file_spoils_repeats_the_last_position_and_a_missing_file_is_noted() {
    let folder = tempfile::tempdir().unwrap();
    let sheet = folder.path().join("game.cue");
    let disc = DiscBuilder::new("V").boot("SLES_020.80", &Exe::new(0, 0, Vec::new()));
    disc.sectors(200).build().unwrap().save(&sheet).unwrap();
    let positions = || {
        let mut bench = Bench::with(Some(Disc::open(&sheet).unwrap()));
        bench.start(READ_N, 0x20, 100);
        [(); 4].map(|()| {
            bench.next_sector();
            bench.position()
        })
    };
    let note = || libcrypt::missing_key(&Disc::open(&sheet).unwrap());
    assert_eq!(positions(), [102, 103, 104, 105]);
    assert!(note().unwrap().contains(".sbi"));

    let key = [
        &b"SBI\0"[..],
        &Lba(104).msf().to_bcd(),
        &[1],
        &[0x41, 1, 1, 0, 1, 0x29, 0, 0, 3, 0x29],
    ];
    std::fs::write(sheet.with_extension("sbi"), key.concat()).unwrap();
    assert_eq!((positions(), note()), ([102, 103, 103, 105], None));
    assert_eq!(libcrypt::missing_key(&self::disc()), None);
}

/// BuzzyBee, a published executable, waits for the motor and the tracks before its title.
#[test]
fn with_no_disc_given_the_motor_runs_but_nothing_can_be_read_and_an_emptied_tray_stays_still() {
    let mut bench = Bench::with(None);
    assert_eq!(
        [bench.ask(NOP, &[]), bench.ask(GET_TN, &[])],
        [&[3, 2][..], &[3, 2, 1, 1]]
    );
    assert_eq!(bench.cdrom.wanted_disc_for(), None);
    assert_eq!(bench.ask(READ_S, &[]), [5, 3, 0x80]);
    assert_eq!(bench.cdrom.wanted_disc_for(), Some("ReadS"));
    bench.open_lid();
    bench.response();
    bench.cdrom.close_lid(false, bench.now);
    bench.ask(NOP, &[]);
    bench.wait(Cycles::SECOND * 3);
    assert_eq!(bench.ask(GET_TN, &[]), [5, 1, 0x80]);
}
