//! A whole run's input, and its text form.

use std::fmt;
use std::ops::RangeInclusive;

use crate::{Buttons, Pad, Stick};

/// The input of one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// What is held.
    pub pad: Pad,
    /// The frame's length in 1/300 s.
    pub dt: u8,
}

impl Frame {
    /// The length of a frame whose line gives none: two vertical blanks.
    pub const DEFAULT_DT: u8 = 10;
    /// The lengths that a script may give: one to eight vertical blanks.
    pub const DT_RANGE: RangeInclusive<u8> = 5..=40;
    /// Nothing held, for the default length.
    pub const IDLE: Self = Self {
        pad: Pad::IDLE,
        dt: Self::DEFAULT_DT,
    };
}

impl<P: Into<Pad>> From<P> for Frame {
    fn from(pad: P) -> Self {
        Self {
            pad: pad.into(),
            dt: Self::DEFAULT_DT,
        }
    }
}

/// Writes what follows the count on a script's line, such as `up+cross`.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        for (name, stick) in [("stick", self.pad.stick), ("rstick", self.pad.right_stick)] {
            if stick != Stick::CENTRE {
                let (x, y) = stick.offset();
                parts.push(format!("{name}={x},{y}"));
            }
        }
        let held = Buttons::NAMED
            .iter()
            .filter(|(_, button)| self.pad.buttons.contains(*button));
        parts.extend(held.map(|(name, _)| (*name).to_owned()));
        if parts.is_empty() {
            parts.push("none".to_owned());
        }
        if self.dt != Self::DEFAULT_DT {
            parts.push(format!("dt={}", self.dt));
        }
        f.write_str(&parts.join("+"))
    }
}

/// One line of a script: the same input for some frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// How many frames; never 0.
    pub count: usize,
    /// Their input.
    pub frame: Frame,
}

/// A sequence of frames. It parses from and displays as a pad script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Script {
    runs: Vec<Run>,
    len: usize,
}

impl Script {
    /// The most frames that a parsed script may hold: 92 hours at 30 frames a second.
    pub const MAX_FRAMES: usize = 10_000_000;

    /// Appends `count` frames of the same input.
    pub fn push(&mut self, count: usize, frame: impl Into<Frame>) {
        let frame = frame.into();
        self.len += count;
        match self.runs.last_mut() {
            Some(last) if last.frame == frame => last.count += count,
            _ if count > 0 => self.runs.push(Run { count, frame }),
            _ => {}
        }
    }

    /// Keeps only the first `len` frames.
    pub fn truncate(&mut self, len: usize) {
        while let Some(last) = self.runs.last_mut().filter(|_| self.len > len) {
            let dropped = last.count.min(self.len - len);
            last.count -= dropped;
            self.len -= dropped;
            if last.count == 0 {
                self.runs.pop();
            }
        }
    }

    /// The number of frames.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no frames.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The script's lines. Neighbours always differ.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Every frame in order.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + '_ {
        self.runs
            .iter()
            .flat_map(|run| std::iter::repeat_n(run.frame, run.count))
    }
}

impl<F: Into<Frame>> Extend<F> for Script {
    fn extend<I: IntoIterator<Item = F>>(&mut self, frames: I) {
        frames.into_iter().for_each(|frame| self.push(1, frame));
    }
}

impl<F: Into<Frame>> FromIterator<F> for Script {
    fn from_iter<I: IntoIterator<Item = F>>(frames: I) -> Self {
        let mut script = Self::default();
        script.extend(frames);
        script
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.runs
            .iter()
            .try_for_each(|run| writeln!(f, "{} {}", run.count, run.frame))
    }
}
