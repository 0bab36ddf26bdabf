//! The geometry transformation engine, coprocessor 2.
//!
//! The registers are kept in the form in which the CPU reads them, so a recompiler can move most
//! of them with one load or store, and can call each command through a pointer chosen once.

mod commands;
mod divide;
mod register;
mod stages;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use register::{FLAG, H, IR0, IR1, IR3, IRGB, LZCR, LZCS, ORGB, OTZ, SXY2, SXYP, SZ0, SZ3};

/// What a write does to a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WriteKind {
    /// Stores all 32 bits.
    Plain,
    /// Stores the low 16 bits, sign-extended.
    SignExtend16,
    /// Stores the low 16 bits.
    ZeroExtend16,
    /// Has an effect that only [`Gte::write`] knows.
    Special,
}

/// One command, with its shift and limit bits built in. It takes the command word.
pub(crate) type Handler = extern "C" fn(&mut Gte, u32);

/// The coprocessor's whole state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Banks", into = "Banks")]
#[repr(C)]
pub(crate) struct Gte {
    /// The data registers, then the control registers.
    pub regs: [u32; 64],
}

/// The registers in arrays short enough for serde.
type Banks = [[u32; 32]; 2];

impl From<Banks> for Gte {
    fn from(banks: Banks) -> Self {
        let regs = bytemuck::cast(banks);
        Self { regs }
    }
}

impl From<Gte> for Banks {
    fn from(gte: Gte) -> Self {
        bytemuck::cast(gte.regs)
    }
}

impl Default for Gte {
    fn default() -> Self {
        let mut gte = Self { regs: [0; 64] };
        gte.write(LZCS as u32, 0);
        gte
    }
}

impl Gte {
    /// Whether reading `reg` gives `regs[reg]`. The three others are views of other registers.
    pub const fn reads_plainly(reg: u32) -> bool {
        !matches!(reg as usize % 64, SXYP | IRGB | ORGB)
    }

    /// Reads a register; the control registers are 32 to 63.
    #[inline]
    pub fn read(&self, reg: u32) -> u32 {
        match reg as usize % 64 {
            SXYP => self.regs[SXY2],
            IRGB | ORGB => {
                let [r, g, b] = self.ir().map(|ir| (ir >> 7).clamp(0, 0x1f) as u32);
                r | g << 5 | b << 10
            }
            reg => self.regs[reg],
        }
    }

    /// What [`Gte::write`] does to `reg`.
    pub const fn write_kind(reg: u32) -> WriteKind {
        use register::{COLOURS_33, DQA, LIGHTS_33, ROTATION_33, VZ0, VZ1, VZ2, ZSF3, ZSF4};
        match reg as usize % 64 {
            VZ0 | VZ1 | VZ2 | IR0..=IR3 | ROTATION_33 | LIGHTS_33 | COLOURS_33 => {
                WriteKind::SignExtend16
            }
            // H is unsigned in calculations, but reads back as if it were signed.
            H | DQA | ZSF3 | ZSF4 => WriteKind::SignExtend16,
            OTZ | SZ0..=SZ3 => WriteKind::ZeroExtend16,
            SXYP | IRGB | ORGB | LZCS | LZCR | FLAG => WriteKind::Special,
            _ => WriteKind::Plain,
        }
    }

    /// Writes a register; the control registers are 32 to 63.
    #[inline]
    pub fn write(&mut self, reg: u32, value: u32) {
        let index = reg as usize % 64;
        match Self::write_kind(reg) {
            WriteKind::Plain => self.regs[index] = value,
            WriteKind::SignExtend16 => self.regs[index] = value as i16 as u32,
            WriteKind::ZeroExtend16 => self.regs[index] = value & 0xffff,
            WriteKind::Special => self.write_special(index, value),
        }
    }

    fn write_special(&mut self, reg: usize, value: u32) {
        match reg {
            SXYP => self.push_screen_point(value),
            IRGB => {
                for i in 0..3 {
                    self.regs[IR1 + i] = (value >> (5 * i) & 0x1f) << 7;
                }
            }
            LZCS => {
                self.regs[LZCS] = value;
                self.regs[LZCR] = value.leading_zeros().max(value.leading_ones());
            }
            FLAG => self.set_flags(value & 0x7fff_f000),
            _read_only => {}
        }
    }

    /// Carries out a command at once. An undefined one only clears the flags.
    #[inline]
    pub fn execute(&mut self, command: u32) {
        Self::handler(command)(self, command);
    }

    /// The function that [`Gte::execute`] would call for `command`.
    #[inline]
    pub fn handler(command: u32) -> Handler {
        let variant = (command >> 18 & 2) | (command >> 10 & 1);
        commands::HANDLERS[variant as usize][command as usize % 64]
    }

    /// The cycles for which `command` keeps the coprocessor busy.
    pub const fn cycles(command: u32) -> u32 {
        commands::cycles(command % 64)
    }
}
