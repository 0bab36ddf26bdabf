//! What the sequencer makes of a song.

use std::f64::consts::TAU;
use std::sync::Arc;

use playpen_stand_in::StandIn;
use playpen_stand_in::sound::{CENTRE_HZ, ORGAN, PEAK, tone};

use super::fixtures::hex;
use crate::disc::files::File;
use crate::format::song;
use crate::sound::{Instruments, Repeat, perform};

/// A quarter note, in frames.
const BEAT: usize = 22_050;
/// The height of a full note, which is halved to leave room for others.
const FULL: f64 = PEAK / 2.0;

pub fn pitch(note: u8) -> f64 {
    CENTRE_HZ * ((f64::from(note) - 60.0) / 12.0).exp2()
}

/// The height of the wave of this frequency on the left and on the right.
pub fn height<T: Copy + Into<f64>>(frames: &[[T; 2]], hertz: f64) -> [f64; 2] {
    let length = frames.len() as f64;
    [0, 1].map(|side| {
        let (mut real, mut imaginary) = (0.0, 0.0);
        for (time, frame) in frames.iter().enumerate() {
            let window = 1.0 - (TAU * time as f64 / length).cos();
            let (sin, cos) = (TAU * hertz * time as f64 / 44_100.0).sin_cos();
            real += frame[side].into() * window * cos;
            imaginary += frame[side].into() * window * sin;
        }
        2.0 * real.hypot(imaginary) / length
    })
}

/// A note's level on each side, in hundredths of a full one.
fn level(frames: &[[i16; 2]], note: u8) -> [u32; 2] {
    height(frames, pitch(note)).map(|it| (100.0 * it / FULL).round() as u32)
}

/// The first ten seconds. Program 0 is an organ. Program 1 has a tone up to note 59, and one from 60 that
/// is tuned an octave up and two fifths as loud. Program 2 rises and falls slowly.
fn play(events: &str, repeat: Repeat) -> Vec<[i16; 2]> {
    let mut press = StandIn::new(3, 1).press();
    let mut upper = tone(1, [60, 127], ORGAN);
    (upper[2], upper[4]) = (51, 48);
    let programs = [
        vec![tone(1, [0, 127], ORGAN)],
        vec![tone(1, [0, 59], ORGAN), upper],
        vec![tone(1, [0, 127], [0x340f, 0x1fcd])],
    ];
    press.bank(109, &programs);
    press.sound_set(None, &[&hex(events).data], 0);
    let image = super::open(&press).image;
    let song = song::read(image.read(File(211)).unwrap().bytes())
        .unwrap()
        .remove(0);
    let instruments = Arc::new(Instruments::read(&image, File(109)).unwrap());
    let frames = perform(&Arc::new(song.unwrap()), &instruments, repeat);
    frames.take(20 * BEAT).collect()
}

/// The loudest of the notes from 48 to 84 in each beat, or 0.
fn tune(frames: &[[i16; 2]]) -> Vec<u8> {
    let loudest = |beat: &[[i16; 2]]| {
        let note = (48..=84).find(|it| level(&beat[4000..7000], *it)[0] > 40);
        note.unwrap_or(0)
    };
    frames.chunks_exact(BEAT).map(loudest).collect()
}

#[test]
fn notes_keep_their_pitch_and_time_through_a_change_of_tempo() {
    let events = "00 903c7f 30 3c00 00 437f 30 4300 00 ff510f4240 30 90307f 30 3000 00 ff2f00";
    let frames = play(events, Repeat::Never);
    assert_eq!(tune(&frames), [60, 67, 0, 0, 48, 48]);
    let start = frames[3 * BEAT..].iter().position(|it| it[0] != 0);
    assert_eq!(start, Some(BEAT + 1), "the wave's first sample is 0");
}

#[test]
fn a_program_plays_the_tones_whose_range_has_the_note() {
    let frames = play("00 c001 00 903b7f 00 3c7f 30 ff2f00", Repeat::Never);
    let heard = [59, 60, 71, 72].map(|note| level(&frames[..BEAT], note)[0]);
    assert_eq!(heard, [100, 0, 0, 40]);
}

#[test]
fn a_held_note_follows_its_channels_volume_pan_and_bend() {
    let events = "00 903c40 30 b00740 30 0a00 30 e00000 30 7f7f 30 ff2f00";
    let frames = play(events, Repeat::Never);
    let beats = frames.chunks(BEAT).zip([60, 60, 60, 48, 62]);
    let heard: Vec<_> = beats.map(|(beat, note)| level(beat, note)).collect();
    assert_eq!(heard, [[50, 50], [25, 25], [25, 0], [25, 0], [25, 0]]);
}

/// With shifts of 13 a level moves every fourth sample: up by 7, and down by 8.
#[test]
fn an_envelope_rises_and_then_rings_on_after_the_end() {
    let frames = play("00 c002 00 903c7f 30 ff2f00", Repeat::Never);
    let about = |middle: usize| level(&frames[middle - 560..middle + 560], 60)[0];
    let (rise, fall) = (4 * 32_768 / 7, 4 * 32_768 / 8);
    let times = [
        rise / 4,
        rise / 2,
        rise + 1000,
        BEAT + fall / 4,
        BEAT + fall / 2,
    ];
    assert_eq!(times.map(about), [25, 50, 100, 75, 50]);
    assert_eq!(frames.len(), (BEAT + fall).next_multiple_of(735));
}

#[test]
fn a_loop_is_played_as_often_as_its_count_and_127_is_for_ever() {
    let events = |count: &str| {
        format!(
            "00 90307f 30 3000 00 b06314 00 06{count} 00 903c7f 30 3c00 00 b06328 00 0600 00 631e
             00 90487f 30 4800 00 ff2f00"
        )
    };
    assert_eq!(
        tune(&play(&events("03"), Repeat::Never)),
        [48, 60, 60, 60, 72]
    );
    assert_eq!(
        tune(&play(&events("02"), Repeat::ForEver)),
        [48, 60, 60, 72].repeat(5)
    );
    assert_eq!(tune(&play(&events("7f"), Repeat::Never)), [48, 60, 72]);
    assert_eq!(tune(&play(&events("7f"), Repeat::ForEver))[1..], [60; 19]);
}

#[test]
fn the_oldest_of_24_notes_gives_way() {
    let others = "00 5401 ".repeat(23);
    let frames = play(
        &format!("00 903c7f {others} 30 5401 30 ff2f00"),
        Repeat::Never,
    );
    assert_eq!(
        [0, 1].map(|beat| level(&frames[beat * BEAT..][..BEAT], 60)[0]),
        [100, 0]
    );
}

#[test]
fn a_song_or_a_loop_that_takes_no_time_does_not_hang() {
    for events in ["00 ff2f00", "00 b06314 00 631e 00 ff2f00"] {
        assert!(play(events, Repeat::ForEver) == [[0; 2]; 20 * BEAT]);
    }
}
