//! The three root counters. Nothing ticks: a counter's value is worked out when it is wanted.

use serde::{Deserialize, Serialize};

use crate::device::Wires;
use crate::gpu::{Beam, Signal};
use crate::irq::{Interrupts, Irq};
use crate::time::Cycles;

/// Bits of the mode register.
mod mode {
    pub const GATED: u16 = 1;
    pub const WRAPS_AT_TARGET: u16 = 1 << 3;
    pub const INTERRUPT_AT_TARGET: u16 = 1 << 4;
    pub const INTERRUPT_AT_MAX: u16 = 1 << 5;
    pub const REPEATS: u16 = 1 << 6;
    pub const TOGGLES: u16 = 1 << 7;
    pub const WRITABLE: u16 = 0x3ff;
    pub const NO_INTERRUPT: u16 = 1 << 10;
    pub const REACHED_TARGET: u16 = 1 << 11;
    pub const REACHED_MAX: u16 = 1 << 12;
}

/// A counter keeps a value that is written, or the zero of a new mode, for this long.
const HOLD: Cycles = Cycles(2);

const VALUE: u32 = 0;
const MODE: u32 = 4;
const TARGET: u32 = 8;

#[derive(Clone, Copy)]
enum Clock {
    System,
    Eighth,
    Dots,
    Lines,
}

impl Clock {
    /// Its ticks since power-on.
    fn count(self, beam: &Beam, now: Cycles) -> u64 {
        match self {
            Self::System => now.0,
            Self::Eighth => now.0 / 8,
            Self::Dots => beam.dots.count(now),
            Self::Lines => beam.lines.count(now),
        }
    }

    fn time_of(self, beam: &Beam, count: u64) -> Cycles {
        match self {
            Self::System => Cycles(count),
            Self::Eighth => Cycles(count) * 8,
            Self::Dots => beam.dots.time_of(count),
            Self::Lines => beam.lines.time_of(count),
        }
    }
}

/// What a blank does to a counter: horizontal for counter 0, vertical for counter 1.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gate {
    Open,
    Shut,
    PausesInBlank,
    ResetsAtBlank,
    ResetsAndCountsOnlyInBlank,
    WaitsForBlank,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Counter {
    number: u8,
    /// It is −1, which reads as 0, in the first of the two cycles at zero after the target.
    value: i32,
    mode: u16,
    target: u16,
    /// When `value` was last brought up to date.
    updated_at: Cycles,
    /// Its clock's count then, or the count that it is held until.
    clock_count: u64,
    in_blank: bool,
    /// Since the mode was written.
    has_seen_blank: bool,
    has_interrupted: bool,
}

impl Counter {
    fn new(number: u8) -> Self {
        Self {
            number,
            value: 0,
            mode: mode::NO_INTERRUPT,
            target: 0,
            updated_at: Cycles::ZERO,
            clock_count: 0,
            in_blank: false,
            has_seen_blank: false,
            has_interrupted: false,
        }
    }

    fn has(&self, bits: u16) -> bool {
        self.mode & bits != 0
    }

    fn clock(&self) -> Clock {
        match (self.number, self.mode >> 8 & 3) {
            (0, 1 | 3) => Clock::Dots,
            (1, 1 | 3) => Clock::Lines,
            (2, 2 | 3) => Clock::Eighth,
            _ => Clock::System,
        }
    }

    fn gate(&self) -> Gate {
        match (self.number, self.mode >> 1 & 3) {
            _ if !self.has(mode::GATED) => Gate::Open,
            (2, 1 | 2) => Gate::Open,
            (2, _) => Gate::Shut,
            (_, 0) => Gate::PausesInBlank,
            (_, 1) => Gate::ResetsAtBlank,
            (_, 2) => Gate::ResetsAndCountsOnlyInBlank,
            _ if self.has_seen_blank => Gate::Open,
            _ => Gate::WaitsForBlank,
        }
    }

    /// The counter's blank; `None` if it is not heeded.
    fn blank(&self, beam: &Beam, now: Cycles) -> Option<Signal> {
        match (self.gate(), self.number) {
            (Gate::Open | Gate::Shut, _) => None,
            (_, 0) => Some(beam.hblank(now)),
            _ => Some(beam.vblank(now)),
        }
    }

    fn is_counting(&self) -> bool {
        match self.gate() {
            Gate::Open | Gate::ResetsAtBlank => true,
            Gate::Shut | Gate::WaitsForBlank => false,
            Gate::PausesInBlank => !self.in_blank,
            Gate::ResetsAndCountsOnlyInBlank => self.in_blank,
        }
    }

    /// The highest value that the counter reaches, once it has wrapped.
    fn top(&self) -> u16 {
        if self.has(mode::WRAPS_AT_TARGET) {
            self.target
        } else {
            u16::MAX
        }
    }

    /// The value that it wraps to. Wrapping at the target takes a cycle, which only the system clock shows.
    fn bottom(&self) -> i32 {
        -i32::from(self.has(mode::WRAPS_AT_TARGET) && matches!(self.clock(), Clock::System))
    }

    fn period(&self) -> u64 {
        (i32::from(self.top()) + 1 - self.bottom()) as u64
    }

    /// Ticks until the counter next wraps. One that is past its target goes the long way round.
    fn ticks_to_wrap(&self) -> u64 {
        let last = if self.value <= self.top().into() {
            self.top()
        } else {
            u16::MAX
        };
        (i32::from(last) + 1 - self.value) as u64
    }

    /// Ticks until the counter next becomes `wanted`, if it ever does.
    fn ticks_to(&self, wanted: u16) -> Option<u64> {
        let ahead = (i32::from(wanted) - self.value).max(0) as u64;
        if (1..self.ticks_to_wrap()).contains(&ahead) {
            return Some(ahead);
        }
        let after_wrap = (i32::from(wanted) - self.bottom()) as u64;
        (wanted <= self.top()).then(|| self.ticks_to_wrap() + after_wrap)
    }

    /// The two values that can raise a flag, with that flag and its interrupt's enable.
    fn goals(&self) -> [(u16, u16, u16); 2] {
        [
            (self.target, mode::REACHED_TARGET, mode::INTERRUPT_AT_TARGET),
            (u16::MAX, mode::REACHED_MAX, mode::INTERRUPT_AT_MAX),
        ]
    }

    fn may_interrupt(&self) -> bool {
        self.has(mode::REPEATS) || !self.has_interrupted
    }

    /// When the counter next reaches one of the goals whose enable is in `enables`.
    fn time_of_goal(&self, beam: &Beam, enables: u16) -> Cycles {
        let goals = self.goals().into_iter();
        let enabled = goals.filter(|(_, _, enable)| enables & enable != 0);
        match enabled.filter_map(|(value, ..)| self.ticks_to(value)).min() {
            Some(ticks) if self.is_counting() => {
                self.clock().time_of(beam, self.clock_count + ticks)
            }
            _ => Cycles::NEVER,
        }
    }

    fn irq(&self) -> Irq {
        [Irq::Timer0, Irq::Timer1, Irq::Timer2][usize::from(self.number)]
    }

    /// An interrupt that is already latched needs no event, however often it comes.
    fn next_event(&self, beam: &Beam, interrupts: &Interrupts) -> Cycles {
        let matters = self.may_interrupt() && !interrupts.is_raised(self.irq());
        let goal = self.time_of_goal(beam, if matters { self.mode } else { 0 });
        let blank = self.blank(beam, self.updated_at);
        blank.map_or(goal, |blank| blank.until.min(goal))
    }

    /// Counts up to `now`, and says whether the interrupt line rose on the way.
    fn count(&mut self, beam: &Beam, now: Cycles) -> bool {
        let count = self.clock().count(beam, now);
        let ticks = if self.is_counting() {
            count.saturating_sub(self.clock_count)
        } else {
            0
        };
        self.updated_at = now;
        self.clock_count = self.clock_count.max(count);
        let mut hits = 0;
        for (wanted, flag, enable) in self.goals() {
            let first = self.ticks_to(wanted);
            let Some(later) = first.and_then(|first| ticks.checked_sub(first)) else {
                continue;
            };
            self.mode |= flag;
            if self.has(enable) {
                let recurs = wanted <= self.top();
                let again = if recurs { later / self.period() } else { 0 };
                // Two goals at one value are met together.
                hits = 1 + again + if self.target == u16::MAX { 0 } else { hits };
            }
        }
        self.value = match ticks.checked_sub(self.ticks_to_wrap()) {
            Some(after_wrap) => self.bottom() + (after_wrap % self.period()) as i32,
            None => self.value + ticks as i32,
        };
        if hits == 0 || !self.may_interrupt() {
            return false;
        }
        self.signal(if self.has(mode::REPEATS) { hits } else { 1 })
    }

    /// Pulses or toggles the interrupt line, and says whether it rose.
    fn signal(&mut self, times: u64) -> bool {
        let was_quiet = self.has(mode::NO_INTERRUPT);
        self.has_interrupted = true;
        if self.has(mode::TOGGLES) && times % 2 == 1 {
            self.mode ^= mode::NO_INTERRUPT;
        }
        was_quiet || times > 1
    }

    fn update(&mut self, beam: &Beam, wires: &mut Wires<'_>) {
        if self.count(beam, wires.now) {
            wires.raise(self.irq());
        }
        if let Some(blank) = self.blank(beam, wires.now) {
            let begins = blank.is_on && !self.in_blank;
            let ends = !blank.is_on && self.in_blank;
            let resets = match self.gate() {
                // Counter 0 counts from the end of its blank, as `TimerHBlank` of RobertPeip/PSX shows.
                Gate::ResetsAtBlank if self.number == 0 => ends,
                Gate::ResetsAtBlank | Gate::ResetsAndCountsOnlyInBlank => begins,
                _ => false,
            };
            if resets {
                self.value = 0;
            }
            self.has_seen_blank |= begins;
            self.in_blank = blank.is_on;
        }
    }

    /// The counter as it is at `now`, with no event due before then.
    fn at(mut self, beam: &Beam, now: Cycles) -> Self {
        self.count(beam, now);
        self
    }

    fn set_value(&mut self, value: u16, beam: &Beam, now: Cycles) {
        self.value = value.into();
        self.clock_count = self.clock().count(beam, now + HOLD);
    }

    fn set_mode(&mut self, value: u16, beam: &Beam, now: Cycles) {
        let flags = self.mode & (mode::REACHED_TARGET | mode::REACHED_MAX);
        *self = Self {
            mode: value & mode::WRITABLE | mode::NO_INTERRUPT | flags,
            target: self.target,
            ..Self::new(self.number)
        };
        self.updated_at = now;
        self.set_value(0, beam, now);
        self.in_blank = self.blank(beam, now).is_some_and(|blank| blank.is_on);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Timers([Counter; 3]);

impl Default for Timers {
    fn default() -> Self {
        Self([0, 1, 2].map(Counter::new))
    }
}

impl Timers {
    pub fn read(&mut self, offset: u32, beam: &Beam, wires: &mut Wires<'_>) -> u32 {
        let counter = &mut self.0[offset as usize / 16];
        let current = counter.at(beam, wires.now);
        u32::from(match offset % 16 {
            VALUE => current.value.max(0) as u16,
            MODE => {
                let flags = mode::REACHED_TARGET | mode::REACHED_MAX;
                if current.has(flags) {
                    *counter = current;
                    counter.mode &= !flags;
                }
                current.mode
            }
            TARGET => current.target,
            _ => 0,
        })
    }

    pub fn write(&mut self, offset: u32, value: u16, beam: &Beam, wires: &mut Wires<'_>) {
        let counter = &mut self.0[offset as usize / 16];
        counter.update(beam, wires);
        match offset % 16 {
            VALUE => counter.set_value(value, beam, wires.now),
            MODE => counter.set_mode(value, beam, wires.now),
            TARGET => counter.target = value,
            _ => {}
        }
    }

    pub fn steady_until(&self, offset: u32, beam: &Beam, now: Cycles) -> Cycles {
        let current = self.0[offset as usize / 16].at(beam, now);
        match offset % 16 {
            VALUE if current.is_counting() => {
                current.clock().time_of(beam, current.clock_count + 1)
            }
            MODE if current.has(mode::REACHED_TARGET | mode::REACHED_MAX) => now,
            MODE => current.time_of_goal(beam, u16::MAX),
            _ => Cycles::NEVER,
        }
    }

    pub fn next_event(&self, beam: &Beam, interrupts: &Interrupts) -> Cycles {
        let counters = self.0.iter();
        let events = counters.map(|counter| counter.next_event(beam, interrupts));
        events.fold(Cycles::NEVER, Cycles::min)
    }

    /// Brings all three up to date. It may be called when no event is due.
    pub fn run_event(&mut self, beam: &Beam, wires: &mut Wires<'_>) {
        for counter in &mut self.0 {
            counter.update(beam, wires);
        }
    }
}
