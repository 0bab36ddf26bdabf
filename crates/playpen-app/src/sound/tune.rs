//! Playpen's tunes, played into a loop of sound.

use super::instruments::hertz;
use super::pcm::{Pcm, frames_in, panned};
use super::score::{Note, Score, Source};

const TUNES: &str = include_str!("tunes.txt");
/// The mean level of every tune, so that none is louder than another.
const LOUDNESS: f32 = 0.11;

/// One of the built-in tunes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tune(&'static str);

impl Tune {
    /// Played at the title.
    pub const TITLE: Self = Self("title");
    /// Played at the ending.
    pub const ENDING: Self = Self("ending");

    /// All of them.
    pub fn all() -> impl Iterator<Item = Self> {
        TUNES
            .lines()
            .filter_map(|line| line.strip_prefix("tune "))
            .map(Self)
    }

    /// The tune that a level names.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|tune| tune.0.eq_ignore_ascii_case(name))
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// Plays it through, which takes a moment. What rings on past the end is heard at the start, so
    /// the loop has no seam.
    pub fn render(self) -> Pcm {
        let score = self.score();
        let mut mix = vec![[0.0_f32; 2]; frames_in(score.seconds)];
        let mut played: Vec<(Note, Vec<f32>)> = Vec::new();
        for note in score.notes {
            let same =
                |(known, _): &(Note, _)| (known.source, known.length) == (note.source, note.length);
            let index = played.iter().position(same).unwrap_or_else(|| {
                played.push((note, sound_of(&note)));
                played.len() - 1
            });
            let [left, right] = panned(note.pan).map(|side| side * note.gain);
            let (before, after) = mix.split_at_mut(frames_in(note.start));
            let (_, samples) = &played[index];
            for (frame, sample) in after.iter_mut().chain(before).zip(samples) {
                *frame = [frame[0] + sample * left, frame[1] + sample * right];
            }
        }
        drop(played);
        add_reverb(&mut mix);
        let levels = mix.as_flattened();
        let power: f64 = levels.iter().map(|level| f64::from(level * level)).sum();
        let gain = LOUDNESS / (power / levels.len() as f64).sqrt() as f32;
        let frames = mix.into_iter().map(|frame| frame.map(|level| level * gain));
        Pcm::from_levels(frames).looping_from(0)
    }

    fn score(self) -> Score {
        let lines = TUNES
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with("//"));
        let lines = lines.skip_while(|line| line.strip_prefix("tune ") != Some(self.0));
        let lines = lines.skip(1).take_while(|line| !line.starts_with("tune "));
        Score::read(lines).expect("a test reads every tune")
    }
}

fn sound_of(note: &Note) -> Vec<f32> {
    match note.source {
        Source::Pitched(instrument, number) => instrument.note(hertz(number), note.length),
        Source::Drum(drum) => drum.samples(),
    }
}

/// Adds the echoes of a small room to a loop: four delays that feed one another, duller each time.
fn add_reverb(mix: &mut [[f32; 2]]) {
    const WET: f32 = 0.2;
    const KEPT: f32 = 0.78;
    let mut delays = [1433, 1907, 2399, 2969].map(|frames| vec![0.0_f32; frames]);
    let mut places = [0; 4];
    let mut dulled = [0.0_f32; 4];
    let mut echo = |[left, right]: [f32; 2]| {
        for line in 0..4 {
            dulled[line] += 0.45 * (delays[line][places[line]] - dulled[line]);
        }
        let [a, b, c, d] = dulled;
        let mixed = [a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d];
        for line in 0..4 {
            delays[line][places[line]] = (left + right) / 2.0 + mixed[line] / 2.0 * KEPT;
            places[line] += 1;
            if places[line] == delays[line].len() {
                places[line] = 0;
            }
        }
        [left + (a - c) * WET, right + (b - d) * WET]
    };
    // The room is still ringing with the loop's end when it starts.
    for frame in &mix[mix.len().saturating_sub(frames_in(2.0))..] {
        echo(*frame);
    }
    mix.iter_mut().for_each(|frame| *frame = echo(*frame));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tune_reads_and_lasts_over_half_a_minute() {
        assert!(
            Tune::all().any(|tune| tune == Tune::TITLE)
                && Tune::all().any(|tune| tune == Tune::ENDING)
        );
        for tune in Tune::all() {
            assert!(tune.score().seconds > 30.0, "{tune:?}");
        }
    }

    #[test]
    fn a_tune_has_headroom_and_no_step_at_its_seam() {
        let pcm = Tune::TITLE.render();
        let left: Vec<i32> = pcm.frames().iter().map(|frame| frame[0].into()).collect();
        assert!(left.iter().all(|level| level.abs() < 26_000));
        let end = &left[left.len() - 500..];
        let usual_step = end
            .windows(2)
            .map(|pair| (pair[0] - pair[1]).abs())
            .max()
            .unwrap();
        assert!(usual_step > 0 && (left[0] - end[499]).abs() <= usual_step);
    }
}
