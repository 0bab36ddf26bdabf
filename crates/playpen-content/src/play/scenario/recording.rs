//! A scenario's `[recorded]` table: what happened when its pad was played.

use std::fmt::{self, Write};
use std::sync::Arc;

use playpen_sim::{Field, Level};
use psx_files::Result;
use psx_files::toml::{Table, Value};

use crate::{Detail, Library, Run, Scenario, Verdict};

/// The fields that are kept, after the number of the level.
const FIELDS: [&str; 9] = [
    "x", "y", "z", "heading", "state", "health", "clock", "tries", "stage",
];
/// Frames from one sample to the next: a second.
const PERIOD: usize = 30;
/// Samples stop after four hours, so that a longer run's file can still be read.
const MAX_SAMPLED_FRAMES: usize = 4 * 3600 * PERIOD;
/// The digits of a checksum. There is a prime number of them.
const DIGITS: &[u8; 61] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXY";

/// The level's number, and then [`FIELDS`].
type Values = [i64; 1 + FIELDS.len()];

/// What happened when a scenario was recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    /// The title of the library that it was played in.
    pub game: String,
    /// How it turned out.
    pub outcome: Verdict,
    /// How many frames it lasted.
    pub frames: usize,
    samples: Vec<Sample>,
    /// One digit a frame, which places a departure between two samples.
    checksums: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Sample {
    frame: usize,
    values: Values,
}

/// Where a replay first differs from its [`Recording`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Departure {
    /// The frame, counted from 1.
    pub frame: usize,
    /// The name of the level that the replay was in.
    pub level: String,
    /// What differs, if a sample or the outcome has shown it yet.
    pub difference: Option<String>,
}

impl fmt::Display for Departure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, level, .. } = self;
        write!(
            f,
            "the run departs from its recording at frame {frame}, in level `{level}`"
        )?;
        match &self.difference {
            Some(difference) => write!(f, ": {difference}"),
            None => Ok(()),
        }
    }
}

impl Recording {
    /// Plays a scenario's pad, and keeps what happens.
    ///
    /// # Errors
    /// If one of its levels cannot be built.
    pub fn of(scenario: &Scenario, library: &Arc<dyn Library>) -> Result<Self> {
        let mut run = Run::start(Arc::clone(library), scenario, Detail::Rules)?;
        let sampler = Sampler::new(run.level());
        let mut samples = Vec::new();
        let mut checksums = Vec::new();
        for frame in scenario.pad.frames() {
            run.step(frame)?;
            let frame = run.frames();
            if frame <= MAX_SAMPLED_FRAMES {
                let values = sampler.read(&run);
                checksums.push(checksum(&values));
                if frame.is_multiple_of(PERIOD) || frame == scenario.pad.len() || run.is_over() {
                    samples.push(Sample { frame, values });
                }
            }
            if run.is_over() {
                break;
            }
        }
        Ok(Self {
            game: library.title().to_owned(),
            outcome: run.verdict(),
            frames: run.frames(),
            samples,
            checksums,
        })
    }

    pub(super) fn read(keys: &mut Table<'_>) -> Result<Self> {
        const OUTCOMES: [(&str, Verdict); 3] = [
            ("won", Verdict::Won),
            ("lost", Verdict::Lost),
            ("unfinished", Verdict::Unfinished),
        ];
        let mut recording = Self {
            game: keys.or("game", String::new())?,
            outcome: keys
                .require::<&Value>("outcome")?
                .choose("outcome", &OUTCOMES)?,
            frames: keys.require("frames")?,
            samples: Vec::new(),
            checksums: Vec::new(),
        };
        if let Some(samples) = keys.value("samples") {
            recording.read_samples(samples)?;
        }
        Ok(recording)
    }

    fn read_samples(&mut self, source: &Value) -> Result<()> {
        let text: &str = source.read()?;
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        for (index, line) in lines.enumerate() {
            let is_sound = match index {
                0 => line.split_whitespace().eq(header().split(' ')),
                _ => self.add_sample(line).is_some(),
            };
            if !is_sound {
                let start = line.as_ptr().addr() - text.as_ptr().addr();
                return Err(source.origin_of(start..start + line.len()).error(
                    "this line of the recording is damaged",
                    "restore it, or remove the [recorded] table",
                ));
            }
        }
        Ok(())
    }

    /// None unless the line is whole, and follows on from the last.
    fn add_sample(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_whitespace();
        let frame: usize = words.next()?.parse().ok()?;
        let checksums = words.next_back()?;
        let values: Vec<i64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let values = values.try_into().ok()?;
        self.checksums.extend(checksums.bytes());
        self.samples.push(Sample { frame, values });
        (frame == self.checksums.len() && frame <= self.frames).then_some(())
    }

    /// The keys of its table.
    pub(super) fn entries(&self) -> [(&'static str, toml_edit::Value); 4] {
        let mut samples = header() + "\n";
        let mut start = 0;
        for &Sample { frame, values } in &self.samples {
            let values = values.map(|value| value.to_string()).join(" ");
            let checksums = String::from_utf8_lossy(&self.checksums[start..frame]);
            let _ = writeln!(samples, "{frame} {values} {checksums}");
            start = frame;
        }
        [
            ("game", self.game.as_str().into()),
            ("outcome", self.outcome.to_string().into()),
            ("frames", (self.frames as i64).into()),
            ("samples", samples.into()),
        ]
    }
}

fn header() -> String {
    format!("frame level {} checksums", FIELDS.join(" "))
}

/// This is part of the file's format, and so may never change.
fn checksum(values: &Values) -> u8 {
    let sum = values.iter().fold(0_i64, |sum, value| {
        sum.wrapping_mul(31).wrapping_add(*value)
    });
    DIGITS[sum.rem_euclid(DIGITS.len() as i64) as usize]
}

/// Reads [`Values`] from a run. The player's and the game's fields are the same in every level.
#[derive(Clone)]
struct Sampler([Option<Field>; FIELDS.len()]);

impl Sampler {
    fn new(level: &Level) -> Self {
        Self(FIELDS.map(|name| Field::find(level, name)))
    }

    fn read(&self, run: &Run) -> Values {
        std::array::from_fn(|index| match index.checked_sub(1) {
            None => run.level().number.0.into(),
            Some(index) => self.0[index].map_or(0, |field| field.get(run.game())),
        })
    }
}

/// Holds a replay against its recording.
#[derive(Clone)]
pub(crate) struct Checker {
    recording: Arc<Recording>,
    sampler: Sampler,
}

impl Checker {
    pub fn new(recording: &Arc<Recording>, level: &Level) -> Self {
        Self {
            recording: Arc::clone(recording),
            sampler: Sampler::new(level),
        }
    }

    /// What is known of the departure after the frame just played, if that is more than before.
    pub fn after_frame(&self, run: &Run) -> Option<Departure> {
        let known = run.departure();
        if run.frames() > self.recording.frames
            || known.is_some_and(|known| known.difference.is_some())
        {
            return None;
        }
        let values = self.sampler.read(run);
        let difference = self
            .in_outcome(run)
            .or_else(|| self.in_sample(run.frames(), &values));
        let recorded = self.recording.checksums.get(run.frames() - 1);
        if difference.is_none() && recorded.is_none_or(|digit| *digit == checksum(&values)) {
            return None;
        }
        Some(Self::departure(run, run.frames(), difference))
    }

    /// The departure of a run whose pad has ended.
    pub fn after_pad(&self, run: &Run) -> Option<Departure> {
        let Recording {
            outcome, frames, ..
        } = *self.recording;
        let played = run.frames();
        if run.departure().is_some() || played >= frames {
            return run.departure().cloned();
        }
        let difference = format!("the pad ends, but it was {outcome} after {frames} frames");
        Some(Self::departure(run, played + 1, Some(difference)))
    }

    fn departure(run: &Run, frame: usize, difference: Option<String>) -> Departure {
        match run.departure() {
            Some(first) => Departure {
                difference,
                ..first.clone()
            },
            None => Departure {
                frame,
                level: run.level().name.clone(),
                difference,
            },
        }
    }

    fn in_outcome(&self, run: &Run) -> Option<String> {
        let Recording {
            outcome, frames, ..
        } = *self.recording;
        let differs = if run.frames() == frames {
            run.verdict() != outcome
        } else {
            run.is_over()
        };
        differs.then(|| {
            format!(
                "it is {} after {} frames, but was {outcome} after {frames}",
                run.verdict(),
                run.frames()
            )
        })
    }

    fn in_sample(&self, frame: usize, values: &Values) -> Option<String> {
        let samples = &self.recording.samples;
        let index = samples
            .binary_search_by_key(&frame, |sample| sample.frame)
            .ok()?;
        let names = ["level"].into_iter().chain(FIELDS);
        let differences: Vec<String> = (names.zip(values).zip(&samples[index].values))
            .filter(|((_, now), then)| now != then)
            .map(|((name, now), then)| format!("{name} is {now} but was {then}"))
            .collect();
        (!differences.is_empty()).then(|| format!("at frame {frame}, {}", differences.join(", ")))
    }
}
