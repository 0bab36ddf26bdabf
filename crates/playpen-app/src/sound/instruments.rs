//! The band: each instrument is a few sine waves that swell and die away.

use std::f32::consts::TAU;

use glam::Vec2;

use super::pcm::{RATE, frames_in};

/// One overtone: its multiple of the note, its level, and the seconds in which it falls to 1/e.
type Partial = (f32, f32, f32);

/// As good as for ever.
const HELD: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Instrument {
    partials: &'static [Partial],
    /// Seconds to reach its level.
    attack: f32,
    /// Seconds in which it dies away once the note is over.
    release: f32,
    /// How far the pitch wavers, as a share of it.
    vibrato: f32,
    /// The share of its pitch that it starts away by, and at once makes up.
    scoop: f32,
}

const fn struck(release: f32, partials: &'static [Partial]) -> Instrument {
    Instrument {
        partials,
        attack: 0.002,
        release,
        vibrato: 0.0,
        scoop: 0.0,
    }
}

const fn blown(attack: f32, vibrato: f32, partials: &'static [Partial]) -> Instrument {
    Instrument {
        partials,
        attack,
        release: attack * 1.5 + 0.03,
        vibrato,
        scoop: -0.015,
    }
}

#[rustfmt::skip]
const BAND: [(&str, Instrument); 14] = [
    ("music-box", struck(1.2, &[(1.0, 0.9, 0.6), (2.0, 0.1, 0.3), (5.4, 0.12, 0.07), (8.9, 0.04, 0.03)])),
    ("bells", struck(1.4, &[(1.0, 0.7, 0.7), (2.76, 0.2, 0.22), (5.4, 0.08, 0.08)])),
    ("marimba", struck(0.5, &[(1.0, 1.2, 0.22), (4.0, 0.3, 0.05), (9.8, 0.06, 0.015)])),
    ("toy-piano", struck(0.35, &[(1.0, 0.8, 0.4), (2.0, 0.3, 0.2), (3.01, 0.15, 0.1), (6.27, 0.1, 0.04)])),
    ("steel-drum", struck(0.4, &[(1.0, 0.7, 0.35), (2.0, 0.45, 0.25), (2.012, 0.2, 0.3), (3.0, 0.2, 0.12), (4.03, 0.08, 0.08)])),
    ("ukulele", struck(0.09, &[(1.0, 0.8, 0.35), (2.0, 0.45, 0.18), (3.0, 0.3, 0.1), (4.0, 0.12, 0.06), (6.0, 0.08, 0.03)])),
    ("harp", struck(0.9, &[(1.0, 0.9, 0.5), (2.0, 0.3, 0.25), (3.0, 0.12, 0.12), (4.0, 0.05, 0.06)])),
    ("string-bass", struck(0.12, &[(1.0, 1.0, 0.55), (2.0, 0.6, 0.3), (3.0, 0.3, 0.16), (4.0, 0.14, 0.08), (5.0, 0.06, 0.05)])),
    ("bubble", Instrument { scoop: -0.3, ..struck(0.3, &[(1.0, 1.2, 0.16), (2.0, 0.1, 0.06)]) }),
    ("flute", blown(0.035, 0.005, &[(1.0, 0.55, HELD), (2.0, 0.14, HELD), (3.0, 0.05, 0.3)])),
    ("clarinet", blown(0.025, 0.002, &[(1.0, 0.45, HELD), (3.0, 0.2, HELD), (5.0, 0.08, 1.0), (7.0, 0.025, 0.5)])),
    ("tuba", blown(0.02, 0.0, &[(1.0, 0.55, 1.0), (2.0, 0.5, 0.7), (3.0, 0.32, 0.4), (4.0, 0.18, 0.25), (5.0, 0.08, 0.2)])),
    ("squeezebox", blown(0.03, 0.0, &[(1.0, 0.32, HELD), (1.005, 0.2, HELD), (2.0, 0.2, HELD), (3.01, 0.12, HELD), (4.0, 0.06, HELD), (5.02, 0.03, HELD)])),
    ("choir", blown(0.3, 0.004, &[(0.997, 0.2, HELD), (1.003, 0.3, HELD), (2.004, 0.1, HELD), (2.99, 0.03, HELD)])),
];

impl Instrument {
    pub fn named(name: &str) -> Option<Self> {
        let found = BAND.iter().find(|(known, _)| *known == name);
        found.map(|(_, instrument)| *instrument)
    }

    /// One note of `hertz`, held for `seconds`.
    pub fn note(&self, hertz: f32, seconds: f32) -> Vec<f32> {
        /// Frames between workings-out of the pitch.
        const BLOCK: usize = 32;
        let mut note = vec![0.0; frames_in(seconds + self.release)];
        let audible = |(multiple, ..): &&Partial| hertz * multiple < 16_000.0;
        for (multiple, level, decay) in self.partials.iter().filter(audible) {
            // A point that circles the origin and spirals in: its height is the wave.
            let mut point = Vec2::new(*level, 0.0);
            let shrink = (-1.0 / (decay * RATE as f32)).exp();
            for (block, samples) in note.chunks_mut(BLOCK).enumerate() {
                if point.abs().element_sum() < 1e-4 {
                    break;
                }
                let time = (block * BLOCK) as f32 / RATE as f32;
                let waver = self.vibrato * (time * 4.0).min(1.0) * (time * 5.4 * TAU).sin();
                let bend = 1.0 + waver + self.scoop * (-time * 60.0).exp();
                let turn = Vec2::from_angle(TAU * hertz * multiple * bend / RATE as f32);
                for sample in samples {
                    *sample += point.y;
                    point = turn.rotate(point) * shrink;
                }
            }
        }
        for (frame, sample) in note.iter_mut().enumerate() {
            let time = frame as f32 / RATE as f32;
            let left = ((seconds + self.release - time) / self.release).min(1.0);
            *sample *= (time / self.attack).min(1.0) * left * left;
        }
        note
    }
}

/// The frequency of a note, 69 being the A above middle C.
pub(super) fn hertz(note: i32) -> f32 {
    440.0 * ((note - 69) as f32 / 12.0).exp2()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The strength of one frequency in a sound.
    fn strength(samples: &[f32], hertz: f32) -> f32 {
        let angle = |frame: usize| TAU * hertz * frame as f32 / RATE as f32;
        let sum = |wave: fn(f32) -> f32| -> f32 {
            samples
                .iter()
                .enumerate()
                .map(|(i, sample)| sample * wave(angle(i)))
                .sum()
        };
        sum(f32::sin).hypot(sum(f32::cos))
    }

    #[test]
    fn every_instrument_is_in_tune_and_ends_in_silence() {
        for (name, instrument) in BAND {
            let note = instrument.note(hertz(69), 0.3);
            let [flat, true_pitch, sharp] =
                [427.0, 440.0, 453.0].map(|f| strength(&note[..12_000], f));
            assert!(true_pitch > 2.0 * flat.max(sharp), "{name}");
            assert!(
                note[0] == 0.0 && note.last().unwrap().abs() < 1e-4,
                "{name}"
            );
        }
    }
}
