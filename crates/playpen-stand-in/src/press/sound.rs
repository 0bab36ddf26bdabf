//! Banks, songs, sound sets, speech and movies.

use std::f64::consts::TAU;

use psx_disc::StreamSector;
use psx_media::movie::Frame;
use psx_media::spu::{self, Sample};
use psx_media::{Picture, bs, xa};

use super::{Poke, Press, at};

/// The pitch of every test sample at its centre note, 60: a period of 112 samples.
pub const CENTRE_HZ: f64 = 44_100.0 / 112.0;
/// The height of every test wave.
pub const PEAK: f64 = 12_000.0;
/// An envelope that rises at once, holds, and falls at once.
pub const ORGAN: [i32; 2] = [0x000f, 0x1fc0];

/// A sine wave of height [`PEAK`].
pub fn sine(hertz: f64, rate: u32, length: usize) -> impl Iterator<Item = i16> {
    (0..length)
        .map(move |index| (PEAK * (TAU * hertz * index as f64 / f64::from(rate)).sin()) as i16)
}

/// A tone's record. Sample 1 loops, and sample 2 ends after 11,200 samples.
pub fn tone(sample: i32, notes: [u8; 2], adsr: [i32; 2]) -> Vec<u8> {
    let mut record = vec![0; 32];
    record.put(2, &[127, 64, 60, 0, notes[0], notes[1]]);
    record.put(0x0c, &[12, 2]);
    record.shorts(0x10, &[adsr[0], adsr[1], 0, sample]);
    record
}

/// A song of 48 pulses to a quarter note of half a second, as a SEP holds it.
pub fn song(number: u8, events: &[u8]) -> Vec<u8> {
    let length = (events.len() as u32).to_be_bytes();
    [
        &[0, number, 0, 48, 7, 0xa1, 0x20, 4, 2],
        &length[..],
        events,
    ]
    .concat()
}

/// The sectors of a movie: in every eight, one of sound and a frame in seven pieces.
pub fn movie(frames: &[Picture], version: bs::Version, sound: &[[i16; 2]]) -> Vec<StreamSector> {
    let mut sectors = Vec::new();
    let mut sound = xa::encode(xa::Coding::STEREO, sound).into_iter();
    for (number, picture) in (1..).zip(frames) {
        let frame = Frame {
            number,
            width: picture.width(),
            height: picture.height(),
            bytes: bs::encode(picture, version, 4),
        };
        sectors.extend(
            sound
                .next()
                .map(|sector| StreamSector::audio(1, 1, 1, sector)),
        );
        let pieces = frame.to_sectors(7).into_iter();
        sectors.extend(pieces.map(|piece| StreamSector::data(1, 1, piece)));
    }
    sectors
}

impl Press {
    /// Files `body` and the next, as a bank with these tones in its first programs.
    pub fn bank(&mut self, body: u16, programs: &[Vec<Vec<u8>>]) {
        let samples = [(448, Some(112)), (11_200, None)].map(|(length, loop_start)| {
            let samples = sine(CENTRE_HZ, 44_100, length).collect();
            spu::encode(&Sample {
                samples,
                loop_start,
            })
        });
        let mut head = b"pBAV".to_vec();
        let tones = programs.iter().map(Vec::len).sum::<usize>();
        head.shorts(0x12, &[programs.len() as i32, tones as i32, 2, 0x407f]);
        for (number, tones) in programs.iter().enumerate() {
            head.put(0x20 + 16 * number, &[tones.len() as u8, 127, 0, 0, 64]);
            head.put(0x820 + 0x200 * number, &tones.concat());
        }
        let mut lengths = [0; 256];
        lengths[1] = samples[0].len() as i32 / 8;
        lengths[2] = samples[1].len() as i32 / 8;
        head.shorts(0x820 + 0x200 * programs.len(), &lengths);
        self.files
            .extend([(body, samples.concat()), (body + 1, head)]);
    }

    /// Gives a level, or the menu, banks 109 and 151 and these songs in file 211.
    pub fn sound_set(&mut self, level: Option<u8>, songs: &[&[u8]], first: u8) {
        let address = level.map_or(0x800b_8030, |_| 0x800b_8198_u32);
        if let Some(level) = level {
            let entry = at(0x800b_82e8) + 4 * usize::from(level);
            self.text.words(entry, &[address as i32]);
        }
        self.text.shorts(at(address), &[109, 151, 211]);
        self.text.put(at(address) + 6, &[songs.len() as u8, first]);
        let songs = (0..)
            .zip(songs)
            .flat_map(|(number, events)| song(number, events));
        self.files
            .insert(211, b"pQES\0\0".iter().copied().chain(songs).collect());
    }

    /// Gives a level up to seven lines, each a number with its flags and a pitch, of eight mono sectors.
    pub fn speech(&mut self, level: u8, lines: &[(i32, f64)]) {
        let mut table = Vec::new();
        let mut sectors = vec![StreamSector::empty(); 64];
        table.shorts(0, &[lines.len() as i32]);
        for (index, (number, hertz)) in lines.iter().enumerate() {
            table.shorts(4 + 2 * index, &[*number]);
            let record = (4 + 2 * lines.len()).next_multiple_of(4) + 4 * index;
            table.put(record, &[8, 0, 8, index as u8]);
            let sound: Vec<_> = sine(*hertz, 37_800, 8 * 4032)
                .map(|sample| [sample; 2])
                .collect();
            for (turn, payload) in xa::encode(xa::Coding::MONO, &sound).into_iter().enumerate() {
                sectors[8 * turn + index] = StreamSector::audio(1, index as u8 + 1, 0, payload);
            }
        }
        self.files.insert(585 + u16::from(level), table);
        self.streams.insert(617 + u16::from(level), sectors);
    }

    /// Adds a record to a level's placements.
    pub fn place(&mut self, level: u8, words: &[i32]) {
        let file = self.files.get_mut(&(402 + u16::from(level))).unwrap();
        let count = file.len() / 96;
        file.words(0, &[count as i32 + 1]);
        file.words(4 + 96 * count, words);
        file.resize(4 + 96 * (count + 1), 0);
    }
}
