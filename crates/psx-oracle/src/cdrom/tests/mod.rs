//! Responses and delays are those of psx-spx, unless a test says otherwise.

mod games;

use psx_disc::{DiscBuilder, Exe, Lba, Msf, StreamSector};
use psx_media::xa;

use super::commands::*;
use super::mechanism::SECTOR_TIME;
use super::*;
use crate::irq::Interrupts;

const BLANK: Cycles = Cycles(Cycles::SECOND.0 / 60);
const STREAM: u32 = 1000;
const TRACK_2: u32 = 100_150;

/// Each sector of the file at 100 is full of its number in the file. The stream has 4 rounds of 8
/// sectors: a tone on channel 1, silence on channel 2, the tone's sector again, and data.
fn disc() -> Disc {
    let sound = |channel: u8, level: i16| {
        let payload = xa::encode(xa::Coding::STEREO, &[[level, -level]; 2016]).remove(0);
        StreamSector::audio(1, channel, 1, payload)
    };
    let mut round = vec![sound(1, 8192), sound(2, 0), sound(1, -8192)];
    round.resize(8, StreamSector::data(1, 0, vec![9]));
    DiscBuilder::new("V")
        .boot("SLES_000.01", &Exe::new(0, 0, Vec::new()))
        .file_at(
            "A",
            Lba(100),
            (0..50).flat_map(|sector| [sector; 2048]).collect(),
        )
        .stream_at("S", Lba(STREAM), [&round[..]; 4].concat())
        .sectors(100_000)
        .audio_track(&[[1000, 2000]; 588 * 30])
        .audio_track(&[[0; 2]; 588])
        .build()
        .unwrap()
}

#[derive(Clone)]
struct Bench {
    cdrom: Cdrom,
    disc: Option<Disc>,
    spu: Spu,
    interrupts: Interrupts,
    now: Cycles,
}

impl Bench {
    fn with(disc: Option<Disc>) -> Self {
        let mut bench = Self {
            cdrom: Cdrom::new(disc.as_ref()),
            disc,
            spu: Spu::default(),
            interrupts: Interrupts::default(),
            now: Cycles::ZERO,
        };
        bench.spu.set_capture(true);
        for (offset, value) in [(0x1aa, 0xc001), (0x1b0, 0x7fff), (0x1b2, 0x7fff)] {
            bench.spu.write(
                offset,
                value,
                &mut Wires::new(bench.now, &mut bench.interrupts),
            );
        }
        bench
    }

    fn new() -> Self {
        Self::with(Some(disc()))
    }

    fn write(&mut self, bank: u8, offset: u32, value: u8) {
        let wires = &mut Wires::new(self.now, &mut self.interrupts);
        self.cdrom.write(STATUS, bank, wires, &mut self.spu);
        self.cdrom.write(offset, value, wires, &mut self.spu);
    }

    fn read(&mut self, offset: u32) -> u8 {
        self.cdrom
            .read(offset, &mut Wires::new(self.now, &mut self.interrupts))
    }

    fn step(&mut self) {
        assert!((self.now..Cycles::NEVER).contains(&self.cdrom.next_event()));
        self.now = self.cdrom.next_event();
        self.cdrom.run_event(
            &mut Wires::new(self.now, &mut self.interrupts),
            self.disc.as_ref(),
            &mut self.spu,
        );
    }

    fn wait(&mut self, time: Cycles) {
        let end = self.now + time;
        while self.cdrom.next_event() <= end {
            self.step();
        }
        self.now = end;
    }

    /// Waits for an interrupt and acknowledges it. Returns its number, and then its bytes.
    fn response(&mut self) -> Vec<u8> {
        while !self.interrupts.is_raised(Irq::Cdrom) {
            self.step();
        }
        self.interrupts.status = 0;
        self.write(1, STATUS, 1);
        let mut response = vec![self.read(3) & 7];
        while self.read(STATUS) & 0x20 != 0 {
            response.push(self.read(RESULT));
        }
        self.write(1, 3, 0x1f);
        response
    }

    fn send(&mut self, command: u8, parameters: &[u8]) {
        parameters
            .iter()
            .for_each(|&parameter| self.write(0, 2, parameter));
        self.write(0, 1, command);
    }

    fn ask(&mut self, command: u8, parameters: &[u8]) -> Vec<u8> {
        self.send(command, parameters);
        self.response()
    }

    fn start(&mut self, command: u8, mode: u8, lba: u32) {
        self.ask(SETMODE, &[mode]);
        if self.cdrom.next_event() == Cycles::NEVER {
            // For the motor to reach its speed.
            self.wait(Cycles::SECOND);
        }
        self.ask(SETLOC, &Lba(lba).msf().to_bcd());
        assert_eq!(self.ask(command, &[])[0], 3);
    }

    fn words(&mut self, count: usize) -> Vec<u32> {
        self.write(0, 3, 0x80);
        let mut words = vec![0; count];
        self.cdrom
            .dma_read(&mut words, &mut Wires::new(self.now, &mut self.interrupts));
        words
    }

    /// Waits for a whole sector, and gives its number.
    fn next_sector(&mut self) -> u32 {
        assert_eq!(self.response(), [1, 0x22]);
        let [minute, second, frame, _] = self.words(1)[0].to_le_bytes();
        Msf::from_bcd([minute, second, frame])
            .unwrap()
            .lba()
            .unwrap()
            .0
    }

    /// Runs for a time, acknowledging everything. Returns the responses, and the sound from its first sample to its last.
    fn listen(&mut self, time: Cycles) -> (Vec<Vec<u8>>, Vec<[i16; 2]>) {
        let (end, mut responses) = (self.now + time, Vec::new());
        while self.cdrom.next_event() <= end {
            self.step();
            if self.interrupts.is_raised(Irq::Cdrom) {
                responses.push(self.response());
            }
        }
        self.now = end;
        self.spu
            .run_event(&mut Wires::new(self.now, &mut self.interrupts));
        let mut sound: Vec<_> = self
            .spu
            .take_samples()
            .into_iter()
            .skip_while(|&frame| frame == [0; 2])
            .collect();
        sound.truncate(
            sound
                .iter()
                .rposition(|&frame| frame != [0; 2])
                .map_or(0, |last| last + 1),
        );
        (responses, sound)
    }
}

#[test]
fn the_first_command_is_answered_with_no_set_up() {
    let mut bench = Bench::new();
    bench.send(NOP, &[]);
    assert_eq!(bench.read(STATUS), 0x98);
    assert_eq!((bench.response(), bench.now), (vec![3, 2], Cycles(50_401)));
}

#[test]
fn the_drive_describes_its_disc() {
    let mut bench = Bench::new();
    assert_eq!(
        (bench.ask(GET_ID, &[]), bench.response()),
        (vec![3, 2], b"\x02\x02\0\x20\0SCEE".to_vec())
    );
    assert_eq!(bench.ask(GET_TN, &[]), [3, 2, 1, 3]);
    assert_eq!(
        [0, 1, 2].map(|track| bench.ask(GET_TD, &[track])),
        [[3, 2, 0x22, 0x19], [3, 2, 0, 2], [3, 2, 0x22, 0x17]]
    );
    assert_eq!(bench.ask(TEST, &[0x20]), [3, 0x97, 1, 0x10, 0xc2]);
}

#[test]
fn bad_commands_are_refused_with_their_reason() {
    let mut bench = Bench::new();
    assert_eq!(bench.ask(0x17, &[]), [5, 3, 0x40]);
    assert_eq!(bench.ask(SETMODE, &[]), [5, 3, 0x20]);
    assert_eq!(bench.ask(SETLOC, &[0, 0x60, 0]), [5, 3, 0x10]);
    assert_eq!(bench.ask(GET_TD, &[4]), [5, 3, 0x10]);
    assert_eq!(bench.ask(MOTOR_ON, &[]), [5, 3, 0x20]);
    assert_eq!(bench.ask(GETLOC_L, &[]), [5, 3, 0x80]);
    assert_eq!(Bench::with(None).ask(READ_N, &[]), [5, 3, 0x80]);
}

#[test]
fn sectors_come_at_75_or_150_a_second() {
    for (mode, rate) in [(0, 75), (0x80, 150)] {
        let mut bench = Bench::new();
        bench.start(READ_N, mode, 103);
        assert_eq!(
            (bench.response(), bench.words(512)),
            (vec![1, 0x22], vec![0x0303_0303; 512])
        );
        assert!(!bench.cdrom.dma_has_words());
        let first = bench.now;
        assert_eq!(
            (bench.response(), bench.words(1), bench.read(DATA)),
            (vec![1, 0x22], vec![0x0404_0404], 4)
        );
        assert_eq!((bench.now - first) * rate, Cycles::SECOND);
    }
}

#[test]
fn asking_again_for_data_does_not_rewind_the_sector() {
    let mut bench = Bench::new();
    bench.start(READ_N, 0xa0, 107);
    for (frame, fill) in [(0x32, 0x0707_0707), (0x33, 0x0808_0808)] {
        bench.response();
        assert_eq!(
            bench.words(4),
            [0x0200_0300 | frame << 16, 0x08_0000, 0x08_0000, fill]
        );
        assert_eq!(bench.words(511), [fill; 511]);
    }
}

#[test]
fn a_stream_elsewhere_gives_nothing_for_three_blanks_and_then_its_first_sector() {
    let mut bench = Bench::new();
    bench.start(READ_S, 0xa0, 100);
    bench.next_sector();
    bench.start(READ_S, 0xa0, 140);
    assert_eq!(bench.listen(BLANK * 3).0, [[0; 0]; 0]);
    assert_eq!(bench.ask(NOP, &[]), [3, 0x42]);
    assert_eq!(bench.next_sector(), 140);
}

#[test]
fn a_seek_takes_longer_the_farther_it_goes() {
    let millis = |lba: u32| {
        let mut bench = Bench::new();
        bench.start(SEEK_L, 0x80, lba);
        let start = bench.now;
        assert_eq!(bench.response(), [2, 2]);
        let taken = bench.now - start;
        assert_eq!(bench.ask(GETLOC_L, &[])[1..4], Lba(lba).msf().to_bcd());
        taken.0 * 1000 / Cycles::SECOND.0
    };
    assert_eq!([0, 30, 32, 99_900].map(millis), [20, 220, 100, 190]);
}

#[test]
fn a_slow_reader_gets_the_sector_announced_and_then_the_newest() {
    let mut bench = Bench::new();
    bench.start(READ_N, 0x20, 0);
    assert_eq!(bench.next_sector(), 0);
    bench.wait(SECTOR_TIME * 6 + Cycles(1000));
    assert_eq!([(); 3].map(|()| bench.next_sector()), [1, 6, 7]);
}

#[test]
fn a_response_waits_until_the_one_before_is_acknowledged() {
    let mut bench = Bench::new();
    bench.send(INIT, &[]);
    bench.wait(Cycles::SECOND);
    assert_eq!([bench.response(), bench.response()], [[3, 2], [2, 2]]);
}

#[test]
fn a_masked_response_interrupts_once_it_is_unmasked() {
    let mut bench = Bench::new();
    bench.write(1, 2, 0);
    bench.send(NOP, &[]);
    bench.wait(BLANK);
    assert!(!bench.interrupts.is_raised(Irq::Cdrom));
    bench.write(1, 2, 7);
    assert!(bench.interrupts.is_raised(Irq::Cdrom));
}

#[test]
fn reading_after_a_pause_repeats_the_last_sector_and_after_a_stop_spins_up() {
    let mut bench = Bench::new();
    bench.start(READ_N, 0xa0, 100);
    assert_eq!([bench.next_sector(), bench.next_sector()], [100, 101]);
    assert_eq!(
        [bench.ask(PAUSE, &[]), bench.response()],
        [[3, 0x22], [2, 2]]
    );
    bench.ask(READ_N, &[]);
    assert_eq!(bench.next_sector(), 101);
    assert_eq!([bench.ask(STOP, &[]), bench.response()], [[3, 2], [2, 0]]);
    let stopped = bench.now;
    bench.ask(READ_N, &[]);
    assert!(bench.next_sector() == 0 && bench.now - stopped > Cycles::SECOND);
}

#[test]
fn a_seek_fails_off_the_disc_but_not_on_a_games_audio_track() {
    for (command, lba, response) in [
        (SEEK_P, 200_000, &[5, 4, 4][..]),
        // DuckStation 466e4099d, for Wizard's Harmony.
        (SEEK_L, TRACK_2, &[2, 2]),
        (SEEK_P, TRACK_2, &[2, 2]),
    ] {
        let mut bench = Bench::new();
        bench.start(command, 0, lba);
        assert_eq!(bench.response(), response);
    }
}

#[test]
fn xa_plays_the_filtered_channel_without_gaps_and_drops_repeated_sectors() {
    let mut bench = Bench::new();
    bench.ask(SETFILTER, &[1, 1]);
    bench.start(READ_S, 0xc8, STREAM);
    let (responses, sound) = bench.listen(Cycles::SECOND);
    // The drive's filter delays the sound by up to 30 samples, and has a gain of about 0.906.
    assert!(
        (4 * 2352 - 30..=4 * 2352).contains(&sound.len()),
        "{}",
        sound.len()
    );
    assert!(
        sound[40..]
            .iter()
            .all(|&[left, right]| (7400..7440).contains(&left) && (7400..7440).contains(&-right))
    );
    let passed = (Cycles::SECOND - Cycles::from_micros(100_900)).0 / (SECTOR_TIME.0 / 2);
    assert_eq!(responses.len() as u64, passed - 4 * 3);

    let mut bench = Bench::new();
    bench.ask(SETFILTER, &[1, 2]);
    bench.start(READ_S, 0xc8, STREAM);
    assert_eq!(bench.listen(Cycles::SECOND).1.len(), 0);
}

#[test]
fn with_xa_off_sound_sectors_are_data_and_empty_sectors_always_are() {
    let mut bench = Bench::new();
    bench.start(READ_S, 0xa0, STREAM);
    assert_eq!([(); 3].map(|()| bench.next_sector() - STREAM), [0, 1, 2]);
    bench.start(READ_S, 0xe9, STREAM + 31);
    assert_eq!([(); 2].map(|()| bench.next_sector() - STREAM), [31, 32]);
    assert!(bench.words(514)[2..].iter().all(|&word| word == 0));
}

#[test]
fn a_track_plays_through_the_volumes_with_reports_and_pauses_at_its_end() {
    let mut bench = Bench::new();
    for (bank, offset, value) in [
        (2, 2, 0),
        (2, 3, 0x80),
        (3, 1, 0),
        (3, 2, 0x40),
        (3, 3, 0x20),
    ] {
        bench.write(bank, offset, value);
    }
    bench.ask(SETMODE, &[0x06]);
    bench.ask(PLAY, &[2]);
    let (responses, sound) = bench.listen(Cycles::SECOND);
    assert!(sound == [[998; 2]; 588 * 30]);
    // The track starts at 22:17:25.
    let report = |time: [u8; 3]| [&[1, 0x82, 2, 1][..], &time, &1000_u16.to_le_bytes()].concat();
    assert_eq!(
        responses,
        [
            report([0, 0x80, 5]),
            report([0x22, 0x17, 0x40]),
            report([0, 0x80, 0x25]),
            vec![4, 2]
        ]
    );
    // It rests within a turn of the gap before track 3, and passes that place once in each.
    let positions = [(); 40].map(|()| {
        bench.wait(Cycles(SECTOR_TIME.0 / 2));
        bench.ask(GETLOC_P, &[])
    });
    assert_eq!(
        positions.iter().max().unwrap(),
        &[3, 3, 0, 0, 2, 0, 0x22, 0x17, 0x55]
    );
}

#[test]
fn muting_silences_a_track_and_the_motor_stops_at_the_discs_end() {
    let mut bench = Bench::new();
    bench.ask(MUTE, &[]);
    bench.ask(PLAY, &[2]);
    assert_eq!(
        bench.listen(Cycles::SECOND * 4),
        (vec![vec![4, 0]], Vec::new())
    );
}

#[test]
fn a_snapshot_in_mid_seek_resumes_identically() {
    let mut bench = Bench::new();
    bench.start(READ_S, 0xe0, STREAM);
    bench.wait(BLANK);
    let mut restored = bench.clone();
    restored.cdrom = postcard::from_bytes(&postcard::to_allocvec(&bench.cdrom).unwrap()).unwrap();
    assert!(restored.listen(BLANK * 20) == bench.listen(BLANK * 20));
}

#[test]
fn random_commands_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut bench in [Bench::new(), Bench::with(None)] {
        for _ in 0..5000 {
            let place =
                Lba([0, STREAM, TRACK_2, 107_000, 449_000][random.usize(..5)] + random.u32(..30));
            match random.u8(..4) {
                0 => bench.write(random.u8(..4), random.u32(..4), random.u8(..)),
                1 => bench.send(SETLOC, &place.msf().to_bcd()),
                _ => bench.send(
                    random.u8(..0x20),
                    &[random.u8(..), random.u8(..)][..random.usize(..5) / 2],
                ),
            }
            bench.write(1, 3, 0x1f);
            bench.wait(Cycles(random.u64(..2_000_000)));
            bench.read(random.u32(..4));
            bench.words(random.usize(..700));
            bench.spu.take_samples();
        }
    }
}

#[test]
fn reading_a_file_that_a_cut_image_lacks_is_a_fault() {
    let whole = DiscBuilder::new("V")
        .file_at("A", Lba(100), vec![1; 50 * 2048])
        .build()
        .unwrap();
    let bytes = whole
        .sectors(Lba(0), 110)
        .flat_map(|sector| sector.unwrap().0)
        .collect();
    let images = psx_disc::open_bytes([("cut.bin".into(), bytes)]).unwrap();
    let [psx_disc::Image::Disc(cut)] = &images[..] else {
        panic!("one disc")
    };
    for (lba, is_fault) in [(100, false), (120, true)] {
        let mut bench = Bench::with(Some(cut.clone()));
        bench.start(SEEK_L, 0, lba);
        bench.wait(Cycles::SECOND);
        assert_eq!(bench.cdrom.take_fault().is_some(), is_fault, "{lba}");
    }
}
