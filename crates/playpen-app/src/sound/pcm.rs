//! Sampled sound.

use std::sync::Arc;

/// The samples a second at which sound is synthesised and mixed.
pub const RATE: u32 = playpen_content::soundtrack::RATE;

/// A sound as left and right samples. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pcm {
    frames: Arc<[[i16; 2]]>,
    rate: u32,
    loop_start: Option<usize>,
}

impl Pcm {
    /// A sound of `rate` frames a second that plays once.
    pub fn new(frames: impl IntoIterator<Item = [i16; 2]>, rate: u32) -> Self {
        Self {
            frames: frames.into_iter().collect(),
            rate: rate.max(1),
            loop_start: None,
        }
    }

    /// The same sound going back to frame `start` whenever it ends.
    #[must_use]
    pub fn looping_from(mut self, start: usize) -> Self {
        self.loop_start = Some(start).filter(|start| *start < self.frames.len());
        self
    }

    /// Its frames.
    pub fn frames(&self) -> &[[i16; 2]] {
        &self.frames
    }

    /// Its frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub(super) fn from_levels(frames: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let sample = |level: f32| (level * f32::from(i16::MAX)) as i16;
        Self::new(frames.into_iter().map(|frame| frame.map(sample)), RATE)
    }

    /// The levels at a time between frames; none after the end.
    pub(super) fn at(&self, time: f64) -> Option<[f32; 2]> {
        let frame = |index: usize| match self.loop_start {
            Some(start) if index >= self.frames.len() => self
                .frames
                .get(start + (index - start) % (self.frames.len() - start)),
            _ => self.frames.get(index),
        };
        let before = frame(time as usize)?;
        let share = time.fract() as f32;
        let after = frame(time as usize + 1).unwrap_or(&[0; 2]);
        let level =
            |side: usize| f32::from(before[side]) * (1.0 - share) + f32::from(after[side]) * share;
        Some([level(0) / 32768.0, level(1) / 32768.0])
    }
}

/// The frames in a length of time.
pub(super) fn frames_in(seconds: f32) -> usize {
    (seconds * RATE as f32) as usize
}

/// The gains of left and right for a place from −1, the left, to 1. Both are 1 in the middle.
pub(super) fn panned(pan: f32) -> [f32; 2] {
    let pan = pan.clamp(-1.0, 1.0);
    [(1.0 - pan).sqrt(), (1.0 + pan).sqrt()]
}
