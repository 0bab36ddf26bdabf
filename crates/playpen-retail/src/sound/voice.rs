//! One sounding note of a bank.

use playpen_content::Result;
use playpen_content::soundtrack::{Frames, RATE};
use psx_media::envelope::Envelope;
use psx_media::spu::Sample;

use crate::disc::files::File;
use crate::disc::image::Image;
use crate::format::sound::{self, Bank, Mix, Program, Tone};

/// The game steps its music once in each vertical blank.
pub const BLANKS_A_SECOND: usize = 60;
const BLANK: usize = RATE as usize / BLANKS_A_SECOND;

/// The left and right levels of one vertical blank, in the units of samples.
pub type Blank = [[f32; 2]; BLANK];

/// The sound that `fill` adds to one silent blank after another, until it says that there is none.
pub fn by_blanks(mut fill: impl FnMut(&mut Blank) -> bool + Send + 'static) -> Frames {
    let blanks = std::iter::from_fn(move || {
        let mut blank = [[0.0; 2]; BLANK];
        fill(&mut blank).then(|| blank.map(|frame| frame.map(|level| level.round() as i16)))
    });
    Box::new(blanks.flatten())
}

/// A bank with its samples.
#[derive(Debug)]
pub struct Instruments {
    pub bank: Bank,
    pub samples: Vec<Sample>,
}

impl Instruments {
    pub fn read(image: &Image, body: File) -> Result<Self> {
        let bank = sound::bank(image.read(body.header())?.bytes())?;
        Ok(Self {
            samples: bank.decode(image.read(body)?.bytes())?,
            bank,
        })
    }

    pub fn sample(&self, tone: Tone) -> Option<&Sample> {
        let index = usize::from(tone.sample).checked_sub(1)?;
        self.samples
            .get(index)
            .filter(|sample| !sample.samples.is_empty())
    }
}

/// What can change while a note sounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modulation {
    pub gain: f32,
    /// From −64, the left, to 63.
    pub pan: i16,
    /// From −8192 to 8191.
    pub bend: i16,
}

impl Modulation {
    pub const PLAIN: Self = Self {
        gain: 1.0,
        pan: 0,
        bend: 0,
    };

    #[must_use]
    pub fn with(self, mix: Mix) -> Self {
        Self {
            gain: self.gain * f32::from(mix.volume) / 127.0,
            pan: self.pan + i16::from(mix.pan) - 64,
            ..self
        }
    }

    /// A sound that moves to one side grows fainter on the other.
    fn gains(self) -> [f32; 2] {
        let pan = f32::from(self.pan);
        [(63.0 - pan) / 63.0, (64.0 + pan) / 64.0].map(|side| self.gain * side.clamp(0.0, 1.0))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Voice {
    pub note: u8,
    tone: Tone,
    program: Mix,
    envelope: Envelope,
    /// How far into its sample it is.
    time: f64,
    /// It has been through its sample, and gone back.
    pub has_looped: bool,
}

impl Voice {
    pub fn new(program: &Program, tone: Tone, note: u8) -> Self {
        Self {
            note,
            tone,
            program: program.mix,
            envelope: Envelope::attack(),
            time: 0.0,
            has_looped: false,
        }
    }

    pub fn release(&mut self) {
        self.envelope.release();
    }

    pub fn is_over(&self) -> bool {
        self.envelope.is_off()
    }

    /// Adds its next blank to `out`.
    pub fn add_to(&mut self, out: &mut Blank, instruments: &Instruments, modulation: Modulation) {
        let Some(sample) = instruments.sample(self.tone) else {
            self.envelope = Envelope::default();
            return;
        };
        let mixes = [instruments.bank.mix, self.program, self.tone.mix];
        let [left, right] = mixes.into_iter().fold(modulation, Modulation::with).gains();
        let range = f64::from(self.tone.bend[usize::from(modulation.bend > 0)]);
        let bend = range * f64::from(modulation.bend) / 8192.0;
        let pitch_step = self.tone.pitch_step(f64::from(self.note) + bend);
        let mut levels = [0; BLANK];
        self.envelope.run(self.tone.adsr, &mut levels);
        let samples = &sample.samples[..];
        let end = sample.samples.len();
        let after_end = sample.loop_start.map_or(0, |start| samples[start]);
        for (frame, level) in out.iter_mut().zip(levels) {
            if self.time >= end as f64 {
                let Some(start) = sample.loop_start else {
                    self.envelope = Envelope::default();
                    return;
                };
                self.time -= (end - start) as f64;
                self.has_looped = true;
            }
            let index = self.time as usize;
            let before = f32::from(samples[index]);
            let after = f32::from(*samples.get(index + 1).unwrap_or(&after_end));
            let between = before + (after - before) * (self.time - index as f64) as f32;
            let value = between * f32::from(level) / 32768.0;
            *frame = [frame[0] + value * left, frame[1] + value * right];
            self.time += pitch_step;
        }
    }
}
