//! The registers' numbers, and their contents as vectors and matrices.

use std::sync::atomic::{Ordering, compiler_fence};

use super::Gte;

pub const VXY0: usize = 0;
pub const VZ0: usize = 1;
pub const VZ1: usize = 3;
pub const VZ2: usize = 5;
/// The material's colour, and in its top byte a GPU command that colour results inherit.
pub const RGBC: usize = 6;
/// The average depth, for the ordering table.
pub const OTZ: usize = 7;
/// The interpolation factor.
pub const IR0: usize = 8;
/// `IR1` to `IR3`: the last result, limited to 16 bits.
pub const IR1: usize = 9;
pub const IR3: usize = 11;
/// `SXY0` to `SXY2`: the last three screen points, oldest first.
pub const SXY0: usize = 12;
pub const SXY2: usize = 14;
/// Reads as `SXY2`; a write pushes a point.
pub const SXYP: usize = 15;
/// `SZ0` to `SZ3`: the last four depths, oldest first.
pub const SZ0: usize = 16;
pub const SZ3: usize = 19;
/// `RGB0` to `RGB2`: the last three colours, oldest first.
pub const RGB0: usize = 20;
/// The last scalar result.
pub const MAC0: usize = 24;
/// `MAC1` to `MAC3`: the last vector result, in 32 bits.
pub const MAC1: usize = 25;
/// `IR1` to `IR3` as a 15-bit colour.
pub const IRGB: usize = 28;
pub const ORGB: usize = 29;
/// The input of the counter of leading sign bits, and its result.
pub const LZCS: usize = 30;
pub const LZCR: usize = 31;
pub const ROTATION: usize = 32;
pub const ROTATION_33: usize = 36;
pub const TRANSLATION: usize = 37;
/// The lights' directions, one a row.
pub const LIGHTS: usize = 40;
pub const LIGHTS_33: usize = 44;
/// The ambient colour.
pub const BACKGROUND: usize = 45;
/// The lights' colours, one a column.
pub const COLOURS: usize = 48;
pub const COLOURS_33: usize = 52;
/// The colour of fog.
pub const FAR_COLOUR: usize = 53;
/// The screen's centre, in 16.16.
pub const OFX: usize = 56;
pub const OFY: usize = 57;
/// The distance to the plane of projection.
pub const H: usize = 58;
/// The slope and offset of fog against inverse depth.
pub const DQA: usize = 59;
pub const DQB: usize = 60;
/// The scales of the sums of three and of four depths.
pub const ZSF3: usize = 61;
pub const ZSF4: usize = 62;
/// What overflowed or was limited in the last command.
pub const FLAG: usize = 63;

/// Three values of at most 32 bits, widened for arithmetic.
pub type Vector = [i64; 3];
/// Three rows of 16-bit values.
pub type Matrix = [Vector; 3];

impl Gte {
    /// A whole register, signed.
    #[inline(always)]
    pub(super) fn word(&self, reg: usize) -> i64 {
        i64::from(self.regs[reg] as i32)
    }

    /// The `n`th signed halfword counted from the low half of `reg`.
    #[inline(always)]
    pub(super) fn half(&self, reg: usize, n: usize) -> i64 {
        let halves: &[i16; 128] = bytemuck::cast_ref(&self.regs);
        halves[(2 * reg + n) ^ usize::from(cfg!(target_endian = "big"))].into()
    }

    /// Three whole registers from `first`.
    #[inline(always)]
    pub(super) fn words(&self, first: usize) -> Vector {
        each(|i| self.word(first + i))
    }

    #[inline(always)]
    fn halves(&self, reg: usize, n: usize) -> Vector {
        each(|i| self.half(reg, n + i))
    }

    /// The input vector `V0`, `V1` or `V2`.
    #[inline(always)]
    pub(super) fn input(&self, n: usize) -> Vector {
        self.halves(VXY0 + 2 * n, 0)
    }

    #[inline(always)]
    pub(super) fn ir(&self) -> Vector {
        [self.half(IR1, 0), self.half(IR1, 2), self.half(IR1, 4)]
    }

    #[inline(always)]
    pub(super) fn matrix(&self, first: usize) -> Matrix {
        [
            self.halves(first, 0),
            self.halves(first, 3),
            self.halves(first, 6),
        ]
    }

    /// The red, green and blue bytes of `reg`.
    #[inline(always)]
    pub(super) fn colour(&self, reg: usize) -> Vector {
        let [r, g, b, _] = self.regs[reg].to_le_bytes();
        [r.into(), g.into(), b.into()]
    }

    /// Appends `value` to the `N` registers from `first`, and drops the oldest.
    #[inline(always)]
    pub(super) fn push<const N: usize>(&mut self, first: usize, value: u32) {
        for reg in first..first + N - 1 {
            self.regs[reg] = self.regs[reg + 1];
            // Merged into one wide load, the moves would stall on the last push's narrow stores.
            compiler_fence(Ordering::SeqCst);
        }
        self.regs[first + N - 1] = value;
    }

    #[inline(always)]
    pub(super) fn push_screen_point(&mut self, point: u32) {
        self.push::<3>(SXY0, point);
    }

    /// Stores the flags, with the top bit summing up those that count as errors.
    #[inline(always)]
    pub(super) fn set_flags(&mut self, flags: u32) {
        self.regs[FLAG] = flags | u32::from(flags & 0x7f87_e000 != 0) << 31;
    }
}

/// A vector made component by component. Unlike `array::from_fn`, it is always inlined.
#[inline(always)]
pub fn each(mut component: impl FnMut(usize) -> i64) -> Vector {
    [component(0), component(1), component(2)]
}
