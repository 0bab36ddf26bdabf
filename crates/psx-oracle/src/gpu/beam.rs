//! Where the television's beam is, worked out from the time.
//!
//! A field is counted from the start of its vertical blank, and a line from the start of its
//! horizontal one. A field keeps the number of lines and the ranges with which it began. Each standard
//! runs on its own region's video clock.

use serde::{Deserialize, Serialize};

use super::display::Display;
use crate::time::Cycles;

/// A television standard, as the console makes it.
struct Standard {
    /// The video clock, in hertz.
    clock: u64,
    half_ticks_per_line: u64,
    lines: u64,
    /// The lines in two interlaced fields.
    interlaced_lines: u64,
}

impl Standard {
    const NTSC: Self = Self {
        clock: 53_693_175,
        half_ticks_per_line: 6825,
        lines: 263,
        interlaced_lines: 525,
    };
    const PAL: Self = Self {
        clock: 53_203_425,
        half_ticks_per_line: 6810,
        lines: 314,
        interlaced_lines: 625,
    };

    fn of(pal: bool) -> &'static Self {
        if pal { &Self::PAL } else { &Self::NTSC }
    }

    /// A count that stands at `first` at `start`, and gains `per_line` in each line.
    fn counter(&self, start: Cycles, first: u64, per_line: u64) -> Counter {
        // 75 divides the system clock and both video clocks, and keeps products within 64 bits.
        Counter {
            start,
            first,
            gain: 2 * self.clock / 75 * per_line,
            period: self.half_ticks_per_line * Cycles::SECOND.0 / 75,
        }
    }

    /// The dot clock drops the part of a dot that is left at the end of a line.
    fn dots_per_line(&self, ticks_per_dot: u16) -> u64 {
        self.half_ticks_per_line / (2 * u64::from(ticks_per_dot).max(1))
    }
}

/// A count that gains `gain` in every `period` cycles.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counter {
    start: Cycles,
    first: u64,
    gain: u64,
    period: u64,
}

impl Counter {
    pub fn count(&self, now: Cycles) -> u64 {
        self.first + (now - self.start).0.saturating_mul(self.gain) / self.period.max(1)
    }

    /// The first moment at which the count is at least `count`.
    pub fn time_of(&self, count: u64) -> Cycles {
        match count.saturating_sub(self.first).checked_mul(self.period) {
            Some(scaled) => self.start + Cycles(scaled.div_ceil(self.gain.max(1))),
            None => Cycles::NEVER,
        }
    }
}

/// A signal's level, and the first moment at which that may change.
#[derive(Clone, Copy)]
pub struct Signal {
    pub is_on: bool,
    pub until: Cycles,
}

impl Signal {
    /// A signal that is on until `end`, and again from `next`.
    fn pulse(now: Cycles, end: Cycles, next: Cycles) -> Self {
        let is_on = now < end;
        let until = if is_on { end } else { next };
        Self { is_on, until }
    }
}

/// The present field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Beam {
    /// The fields that came before it.
    pub fields: u64,
    is_pal: bool,
    /// The horizontal blanks begun since power-on.
    pub lines: Counter,
    /// The ticks of the dot clock since power-on.
    pub dots: Counter,
    ticks_per_dot: u16,
    hblank_length: Cycles,
    field_start: Cycles,
    first_shown_line: u64,
    vblank_end: Cycles,
    pub field_end: Cycles,
}

impl Beam {
    pub fn new(display: &Display) -> Self {
        Self::field(display, 0, Cycles::ZERO, 0, 0)
    }

    fn field(display: &Display, fields: u64, start: Cycles, line: u64, dot: u64) -> Self {
        let standard = Standard::of(display.is_pal());
        let height = if display.is_interlaced() {
            (standard.interlaced_lines + fields % 2) / 2
        } else {
            standard.lines
        };
        let lines = standard.counter(start, line, 1);
        let first_shown_line = line + height - u64::from(display.shown_lines());
        let ticks_per_dot = display.ticks_per_dot();
        let blank_ticks = standard.half_ticks_per_line / 2 - u64::from(display.shown_ticks());
        Self {
            fields,
            is_pal: display.is_pal(),
            dots: standard.counter(start, dot, standard.dots_per_line(ticks_per_dot)),
            ticks_per_dot,
            hblank_length: Cycles(blank_ticks * Cycles::SECOND.0 / standard.clock),
            field_start: start,
            first_shown_line,
            vblank_end: lines.time_of(first_shown_line),
            field_end: lines.time_of(line + height),
            lines,
        }
    }

    /// Moves on to the field that starts at [`Beam::field_end`].
    pub fn start_field(&mut self, display: &Display) {
        let now = self.field_end;
        let (line, dot) = (self.lines.count(now), self.dots.count(now));
        *self = Self::field(display, self.fields + 1, now, line, dot);
    }

    /// Changes the clocks from `now` on, if the display's mode asks for others.
    pub fn follow_mode(&mut self, display: &Display, now: Cycles) {
        let is_pal = display.is_pal();
        let ticks_per_dot = display.ticks_per_dot();
        if is_pal == self.is_pal && ticks_per_dot == self.ticks_per_dot {
            return;
        }
        let standard = Standard::of(is_pal);
        if is_pal != self.is_pal {
            // The line in progress starts again, at the new length.
            let lines = standard.counter(now, self.lines.count(now), 1);
            for moment in [&mut self.vblank_end, &mut self.field_end] {
                if *moment > now {
                    *moment = lines.time_of(self.lines.count(*moment));
                }
            }
            self.lines = lines;
        }
        let dots_per_line = standard.dots_per_line(ticks_per_dot);
        self.dots = standard.counter(now, self.dots.count(now), dots_per_line);
        self.is_pal = is_pal;
        self.ticks_per_dot = ticks_per_dot;
    }

    pub fn is_odd_field(&self) -> bool {
        self.fields % 2 == 1
    }

    /// Whether `time` is in this field's vertical blank, or within about a line before it.
    pub fn is_at_the_blank(&self, time: Cycles) -> bool {
        time.0 + Cycles::from_micros(64).0 > self.field_start.0 && time < self.vblank_end
    }

    pub fn vblank(&self, now: Cycles) -> Signal {
        Signal::pulse(now, self.vblank_end, self.field_end)
    }

    pub fn hblank(&self, now: Cycles) -> Signal {
        let line = self.lines.count(now);
        let end = self.lines.time_of(line) + self.hblank_length;
        Signal::pulse(now, end, self.lines.time_of(line + 1))
    }

    /// Whether a tall display shows the odd rows of video memory in this field.
    pub fn shows_odd_rows(&self, display: &Display) -> bool {
        self.is_odd_field() != display.starts_on_odd_row()
    }

    /// Whether an odd row is being shown.
    pub fn odd_line(&self, display: &Display, now: Cycles) -> Signal {
        let (is_on, until) = if now < self.vblank_end {
            (false, self.vblank_end)
        } else if display.is_tall() {
            (self.shows_odd_rows(display), self.field_end)
        } else {
            let line = self.lines.count(now);
            let is_odd_line = (line ^ self.first_shown_line) % 2 == 1;
            let is_odd_row = is_odd_line != display.starts_on_odd_row();
            (is_odd_row, self.lines.time_of(line + 1))
        };
        Signal { is_on, until }
    }
}
