//! Short sounds, each a few tones described in `effects.txt`.

use std::f32::consts::{PI, TAU};

use super::instruments::Instrument;
use super::pcm::{Pcm, RATE, frames_in};

const EFFECTS: &str = include_str!("effects.txt");

macro_rules! effects {
    ($($effect:ident)*) => {
        /// One of the built-in sounds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(missing_docs, reason = "each is named for what it is the sound of")]
                pub enum Effect {
            $($effect,)*
        }

        impl Effect {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$effect),*];
        }
    };
}

effects! {
    Step Splash Squeak Jump Land Bump Climb Slip Spring
    PickUp PutDown Throw Bounce Token Health Keepsake Use Locked
    Creak Slide Whirr Shut Spray Scare Poof Crash
    Hup Ouch Cry Giggle Growl Bark Yelp Howl
    Message Checkpoint Stage Enter Win Lose Tick Rewind
    MenuMove MenuChoose MenuBack
    Kick Brush Shaker Woodblock
}

/// The two resonances of a mouth that make a vowel, in a small child's voice.
fn formants(vowel: char) -> Option<[f32; 2]> {
    match vowel {
        'a' => Some([1050.0, 1650.0]),
        'e' => Some([680.0, 2500.0]),
        'i' => Some([430.0, 3100.0]),
        'o' => Some([640.0, 1080.0]),
        'u' => Some([430.0, 950.0]),
        _ => None,
    }
}

impl Effect {
    /// Synthesises it.
    pub fn render(self) -> Pcm {
        Pcm::from_levels(self.samples().into_iter().map(|level| [level; 2]))
    }

    pub(super) fn samples(self) -> Vec<f32> {
        let name = format!("{self:?}");
        let lines = EFFECTS.lines().skip_while(|line| *line != name).skip(1);
        let mut sum = Vec::new();
        for line in lines.take_while(|line| line.starts_with(' ')) {
            let (start, tone) = tone(line).expect("a test reads every effect");
            sum.resize(sum.len().max(start + tone.len()), 0.0);
            for (sum, level) in sum[start..].iter_mut().zip(tone) {
                *sum += level;
            }
        }
        sum
    }
}

/// Reads and plays one line: its first frame, and its samples.
fn tone(line: &str) -> Option<(usize, Vec<f32>)> {
    let mut words = line.split_whitespace();
    let kind = words.next()?;
    let numbers: Vec<f32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let [start, length, peak, ref pitches @ ..] = numbers[..] else {
        return None;
    };
    let frames = frames_in(length / 1000.0);
    let course = (0..frames).map(|frame| {
        let share = frame as f32 / frames as f32;
        (share, along(pitches, share))
    });
    let mut samples: Vec<f32> = match kind {
        "sine" => course.map(sine()).collect(),
        "hiss" => course.map(noise(dying)).collect(),
        "swish" => course.map(noise(swelling)).collect(),
        "rasp" => course.map(buzz(vec![[520.0, 1350.0]])).collect(),
        _ if let Some(vowels) = kind.strip_prefix("say-") => {
            let mouths = vowels.chars().map(formants).collect::<Option<_>>()?;
            course.map(buzz(mouths)).collect()
        }
        _ => Instrument::named(kind)?.note(*pitches.first()?, length / 1000.0),
    };
    let gain = peak / 100.0 / loudest(&samples);
    samples.iter_mut().for_each(|level| *level *= gain);
    Some((frames_in(start / 1000.0), samples))
}

fn loudest(samples: &[f32]) -> f32 {
    let levels = samples.iter().map(|level| level.abs());
    levels.fold(f32::EPSILON, f32::max)
}

/// The value a share of the way along evenly spaced points.
fn along(points: &[f32], share: f32) -> f32 {
    let place = share * (points.len() - 1) as f32;
    let before = points[place as usize];
    before + (points.get(place as usize + 1).unwrap_or(&before) - before) * place.fract()
}

fn dying(share: f32) -> f32 {
    (share * 40.0).min(1.0) * (1.0 - share).powi(2)
}

fn swelling(share: f32) -> f32 {
    (share.powf(0.7) * PI).sin().max(0.0)
}

fn sine() -> impl FnMut((f32, f32)) -> f32 {
    let mut phase = 0.0_f32;
    move |(share, hertz)| {
        phase = (phase + hertz / RATE as f32).fract();
        (phase * TAU).sin() * dying(share)
    }
}

fn noise(envelope: fn(f32) -> f32) -> impl FnMut((f32, f32)) -> f32 {
    let mut seed = 1_u32;
    let mut band = BandPass::default();
    move |(share, hertz)| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        band.pass(seed as i32 as f32 / i32::MAX as f32, hertz, 1.6) * envelope(share)
    }
}

/// A throat's buzz, through a mouth that moves through these shapes.
fn buzz(mouths: Vec<[f32; 2]>) -> impl FnMut((f32, f32)) -> f32 {
    let formants = [0, 1].map(|i| mouths.iter().map(|mouth| mouth[i]).collect::<Vec<_>>());
    let mut phase = 0.0_f32;
    let mut low = BandPass::default();
    let mut high = BandPass::default();
    move |(share, hertz)| {
        phase = (phase + hertz / RATE as f32).fract();
        // A sawtooth built of its audible harmonics, since a plain one would alias.
        let harmonics = 1..=(5000.0 / hertz).min(24.0) as u32;
        let throat: f32 = harmonics
            .map(|n| (phase * TAU * n as f32).sin() / n as f32)
            .sum();
        let mouth = low.pass(throat, along(&formants[0], share), 4.0)
            + 0.6 * high.pass(throat, along(&formants[1], share), 6.0);
        (mouth + 0.25 * (phase * TAU).sin()) * swelling(share).sqrt()
    }
}

/// A band-pass filter whose frequency can move.
#[derive(Default)]
struct BandPass {
    band: f32,
    low: f32,
}

impl BandPass {
    fn pass(&mut self, input: f32, hertz: f32, sharpness: f32) -> f32 {
        let gain = (PI * hertz / RATE as f32).tan();
        let band =
            (self.band + gain * (input - self.low)) / (1.0 + gain * (gain + 1.0 / sharpness));
        self.band = 2.0 * band - self.band;
        self.low += 2.0 * gain * band;
        band / sharpness
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_effect_is_audible_unclipped_and_starts_and_ends_at_rest() {
        for effect in Effect::ALL {
            let samples = effect.samples();
            let peak = loudest(&samples);
            assert!((0.05..0.9).contains(&peak), "{effect:?} peaks at {peak}");
            let ends = [samples[0], samples[samples.len() - 1]];
            assert!(loudest(&ends) < 0.01, "{effect:?} {ends:?}");
        }
    }
}
