//! Proving that a loop's next passes repeat this one.
//!
//! Suppose that at the start of the k-th pass from now, each register and stored word is its
//! present value plus k times its drift. Following one pass gives the drift of every value in
//! it, provided that drifting values are only added, moved and compared. If the pass ends with
//! everything moved on by its own drift, and drifting at the same rate, then by induction the
//! supposition holds until a comparison changes its answer or a device its register.

use crate::cpu::cost::Code;
use crate::cpu::timing::Ticks;
use crate::cpu::{Cpu, Slot};
use crate::io::Port;
use crate::isa::{Instruction, Op, Reg};
use crate::machine::Machine;
use crate::ram::Place;
use crate::time::Cycles;

/// How much each value moves in one pass.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Drift {
    pub regs: [u32; 32],
    /// Every word that the loop stores to.
    pub words: Vec<(Place, u32)>,
}

impl Drift {
    pub fn apply(&self, m: &mut Machine, passes: u32) {
        let after = |value: u32, drift: u32| value.wrapping_add(drift.wrapping_mul(passes));
        for (value, &drift) in m.cpu.regs.iter_mut().zip(&self.regs) {
            *value = after(*value, drift);
        }
        for &(place, drift) in &self.words {
            m.ram.write(place, 4, after(m.ram.word(place), drift), None);
        }
    }

    fn word_mut(&mut self, place: Place) -> Option<&mut u32> {
        let mut words = self.words.iter_mut();
        let (_, drift) = words.find(|(known, _)| *known == place.word())?;
        Some(drift)
    }
}

/// A value in this pass, and what each further pass adds to it.
#[derive(Clone, Copy)]
struct Value {
    now: u32,
    drift: u32,
}

impl Value {
    fn fixed(now: u32) -> Self {
        Self { now, drift: 0 }
    }

    fn rate(self) -> i64 {
        (self.drift as i32).into()
    }
}

#[derive(Clone, Copy)]
enum Order {
    Signed,
    Unsigned,
}

pub(super) fn can_follow(op: Op) -> bool {
    use Op::*;
    let uses_gte = matches!(op, FromGte | ToGte | GteCommand | Lwc2 | Swc2);
    !(uses_gte || op.is_system() || matches!(op, Lwl | Lwr | Swl | Swr))
}

pub(super) struct Proof<'a> {
    supposed: &'a Drift,
    start: Cpu,
    /// What the words of `supposed` held at the start.
    start_words: Vec<u32>,
    /// The drift of each value at this point of the pass.
    drift: Drift,
    /// How many further passes are sure to go the same way.
    passes: u64,
    /// Until when the devices that were read keep their values.
    steady_until: Cycles,
}

impl<'a> Proof<'a> {
    pub fn new(m: &Machine, supposed: &'a Drift) -> Self {
        let places = supposed.words.iter().map(|&(place, _)| place);
        Self {
            supposed,
            start: m.cpu.clone(),
            start_words: places.map(|place| m.ram.word(place)).collect(),
            drift: supposed.clone(),
            passes: u32::MAX.into(),
            steady_until: Cycles::NEVER,
        }
    }

    /// Takes in the instruction that is about to run. `None` if the proof cannot go on.
    pub fn follow(&mut self, m: &Machine, i: Instruction) -> Option<()> {
        // Loads are taken to land at once, so no instruction may be able to tell otherwise.
        let loading = m.cpu.load.reg;
        require(loading == Reg::ZERO || !i.sees_load_to(loading))?;
        require(self.drift.word_mut(Place::of(m.cpu.pc)?).is_none())?;

        self.require_steady_cost(m, i)?;

        let value = |reg: Reg| Value {
            now: m.cpu.reg(reg),
            drift: self.drift.regs[if i.reads(reg) { reg.index() } else { 0 }],
        };
        let (s, t) = (value(i.rs()), value(i.rt()));
        let constant = Value::fixed(i.signed());
        let address = s.now.wrapping_add(i.signed());
        let result = match i.op() {
            Op::Addu => s.drift.wrapping_add(t.drift),
            Op::Subu => s.drift.wrapping_sub(t.drift),
            Op::Addiu => s.drift,
            Op::Sll => t.drift << i.shift(),
            Op::Or if i.rt() == Reg::ZERO => s.drift,
            Op::Add => self.trapping_sum(s, t, 1),
            Op::Sub => self.trapping_sum(s, t, -1),
            Op::Addi => self.trapping_sum(s, constant, 1),
            Op::Slt | Op::Beq | Op::Bne => self.compare(s, t, Order::Signed),
            Op::Sltu => self.compare(s, t, Order::Unsigned),
            Op::Slti => self.compare(s, constant, Order::Signed),
            Op::Sltiu => self.compare(s, constant, Order::Unsigned),
            Op::Blez | Op::Bgtz | Op::BranchOnSign => {
                self.compare(s, Value::fixed(0), Order::Signed)
            }
            op @ (Op::Lb | Op::Lbu | Op::Lh | Op::Lhu | Op::Lw) if s.drift == 0 => {
                self.load(m, address, op.width())?
            }
            op @ (Op::Sb | Op::Sh | Op::Sw) if s.drift == 0 => {
                let place = Place::of(address).filter(|place| !place.is_rom())?;
                let word = self.drift.word_mut(place)?;
                require(op == Op::Sw || *word | t.drift == 0)?;
                *word = t.drift;
                0
            }
            _ => require(s.drift | t.drift == 0).map(|()| 0)?,
        };
        self.drift.regs[i.destination().index()] = result;
        self.drift.regs[0] = 0;
        Some(())
    }

    /// A cost depends on the words around the instruction, and on the rows of a run of stores.
    fn require_steady_cost(&self, m: &Machine, i: Instruction) -> Option<()> {
        let mut words_stay = true;
        let mut code = Code {
            pc: m.cpu.pc,
            in_delay_slot: m.cpu.slot != Slot::None,
            word_at: |address| {
                let place = Place::of(address)?;
                words_stay &= self.drift.words.iter().all(|&(stored, _)| stored != place);
                m.ram.instruction(address)
            },
        };
        let cost = code.cost(i.op(), i);
        let base_stays = |store: Instruction| self.drift.regs[store.rs().index()] == 0;
        let rows_stay = code.store_pairs(cost).flatten().all(base_stays);
        require(rows_stay && words_stay)
    }

    fn load(&mut self, m: &Machine, address: u32, size: u32) -> Option<u32> {
        let Some(place) = Place::of(address) else {
            require(address.is_multiple_of(size))?;
            let until = m.io.steady_until(Port::of(address)?, size, m.now());
            self.steady_until = self.steady_until.min(until);
            return Some(0);
        };
        let drift = self.drift.word_mut(place).map_or(0, |drift| *drift);
        require(size == 4 || drift == 0).map(|()| drift)
    }

    /// The number that `value` stands for, with the passes limited so that it does not wrap.
    fn unwrapped(&mut self, value: Value, order: Order) -> i64 {
        let number = match order {
            Order::Signed => (value.now as i32).into(),
            Order::Unsigned => value.now.into(),
        };
        self.keep_in_range(number, value.rate(), order);
        number
    }

    fn keep_in_range(&mut self, number: i64, rate: i64, order: Order) {
        let (lowest, highest): (i64, i64) = match order {
            Order::Signed => (i32::MIN.into(), i32::MAX.into()),
            Order::Unsigned => (0, u32::MAX.into()),
        };
        let end = if rate < 0 { lowest } else { highest };
        self.allow((end - number) * rate.signum(), rate);
    }

    /// Limits the passes so that something moving at `rate` covers no more than `distance`.
    fn allow(&mut self, distance: i64, rate: i64) {
        let passes = (distance.max(0) as u64).checked_div(rate.unsigned_abs());
        self.passes = self.passes.min(passes.unwrap_or(u64::MAX));
    }

    /// Limits the passes so that `a` stays below, at or above `b`. The answer then has no drift.
    fn compare(&mut self, a: Value, b: Value, order: Order) -> u32 {
        let gap = self.unwrapped(a, order) - self.unwrapped(b, order);
        let rate = a.rate() - b.rate();
        if gap.signum() != rate.signum() {
            self.allow(gap.abs() - 1, rate);
        }
        0
    }

    /// Limits the passes so that `a + sign * b` does not overflow, and gives its drift.
    fn trapping_sum(&mut self, a: Value, b: Value, sign: i64) -> u32 {
        let sum = self.unwrapped(a, Order::Signed) + sign * self.unwrapped(b, Order::Signed);
        let rate = a.rate() + sign * b.rate();
        self.keep_in_range(sum, rate, Order::Signed);
        rate as u32
    }

    /// After the pass: how many more may be skipped, events apart, and how long each takes.
    pub fn conclude(self, m: &Machine) -> Option<(u64, Ticks)> {
        let mut expected = Cpu {
            ticks: m.cpu.ticks,
            ..self.start.clone()
        };
        for (value, drift) in expected.regs.iter_mut().zip(self.supposed.regs) {
            *value = value.wrapping_add(drift);
        }
        let mut words = self.supposed.words.iter().zip(&self.start_words);
        let words_moved =
            words.all(|(&(place, drift), start)| m.ram.word(place) == start.wrapping_add(drift));
        require(m.cpu == expected && words_moved && self.drift == *self.supposed)?;
        let period = m.cpu.ticks - self.start.ticks;
        let steady_for = m.overclock.ticks(self.steady_until) - m.cpu.ticks - Ticks(1);
        Some((self.passes.min(steady_for.0.checked_div(period.0)?), period))
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
