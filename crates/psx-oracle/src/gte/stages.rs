//! The steps of which the commands are made, and the flags that each can raise.

use super::register::{
    BACKGROUND, COLOURS, DQA, DQB, FAR_COLOUR, H, IR0, IR1, IR3, LIGHTS, MAC0, MAC1, Matrix, OFX,
    OFY, OTZ, RGB0, RGBC, ROTATION, SZ0, TRANSLATION, Vector, each,
};
use super::{Gte, divide};

// Where a flag has three components, this is the first one's, and the others follow downwards.
const SUM_TOO_HIGH: u32 = 1 << 30;
const SUM_TOO_LOW: u32 = 1 << 27;
const IR_LIMITED: u32 = 1 << 24;
const COLOUR_LIMITED: u32 = 1 << 21;
const DEPTH_LIMITED: u32 = 1 << 18;
const DIVIDE_OVERFLOW: u32 = 1 << 17;
const SCALAR_TOO_HIGH: u32 = 1 << 16;
const SCALAR_TOO_LOW: u32 = 1 << 15;
const SCREEN_LIMITED: u32 = 1 << 14;
const FACTOR_LIMITED: u32 = 1 << 12;

/// One command in progress.
///
/// With `SF`, results are shifted down by 12 bits. With `LM`, `IR1` to `IR3` stop at zero.
pub struct Pipeline<'a, const SF: bool, const LM: bool> {
    pub gte: &'a mut Gte,
    pub flags: u32,
}

impl<const SF: bool, const LM: bool> Pipeline<'_, SF, LM> {
    pub const SHIFT: u32 = if SF { 12 } else { 0 };
    const IR_FLOOR: i64 = if LM { 0 } else { -0x8000 };

    /// Limits a value that often needs it, without a branch.
    #[inline(always)]
    fn limit(&mut self, value: i64, low: i64, high: i64, flag: u32) -> i64 {
        let limited = value.max(low).min(high);
        self.flags |= u32::from(limited != value) * flag;
        limited
    }

    /// Limits a value that seldom needs it.
    #[inline(always)]
    fn limit_rarely(&mut self, value: i64, low: i64, high: i64, flag: u32) -> i64 {
        if (low..=high).contains(&value) {
            return value;
        }
        std::hint::cold_path();
        self.limit(value, low, high, flag)
    }

    /// Passes a partial sum through the 44-bit accumulator `i`, which wraps.
    #[inline(always)]
    pub fn accumulate(&mut self, i: usize, sum: i64) -> i64 {
        let wrapped = sum << 20 >> 20;
        if wrapped != sum {
            std::hint::cold_path();
            self.flags |= if sum < 0 { SUM_TOO_LOW } else { SUM_TOO_HIGH } >> i;
        }
        wrapped
    }

    /// Notes whether a scalar result fits in 32 bits. Later steps still see all of it.
    #[inline(always)]
    pub fn check_scalar(&mut self, value: i64) -> i64 {
        if i32::try_from(value).is_err() {
            std::hint::cold_path();
            self.flags |= if value < 0 {
                SCALAR_TOO_LOW
            } else {
                SCALAR_TOO_HIGH
            };
        }
        value
    }

    /// `offset * 4096 + matrix * vector`.
    #[inline(always)]
    pub fn transform(&mut self, offset: Vector, matrix: Matrix, vector: Vector) -> Vector {
        // Three 16-bit products cannot carry an offset under 2^30 out of the accumulator.
        let raised = each(|i| offset[i] + (1 << 30));
        if (raised[0] | raised[1] | raised[2]) >> 31 == 0 {
            let [x, y, z] = vector;
            return each(|i| {
                (offset[i] << 12) + matrix[i][0] * x + matrix[i][1] * y + matrix[i][2] * z
            });
        }
        std::hint::cold_path();
        let mut sums = each(|i| offset[i] << 12);
        for (i, sum) in sums.iter_mut().enumerate() {
            for (element, component) in matrix[i].into_iter().zip(vector) {
                *sum = self.accumulate(i, *sum + element * component);
            }
        }
        sums
    }

    /// Shifts sums into `MAC1` to `MAC3`, and returns what those now hold.
    #[inline(always)]
    fn store_sums(&mut self, sums: Vector) -> Vector {
        each(|i| {
            self.gte.regs[MAC1 + i] = (sums[i] >> Self::SHIFT) as u32;
            self.gte.word(MAC1 + i)
        })
    }

    #[inline(always)]
    fn store_limited(&mut self, i: usize, value: i64) -> i64 {
        let limited = if LM {
            self.limit(value, 0, 0x7fff, IR_LIMITED >> i)
        } else {
            self.limit_rarely(value, -0x8000, 0x7fff, IR_LIMITED >> i)
        };
        self.gte.regs[IR1 + i] = limited as u32;
        limited
    }

    /// Makes `sums` the result, in `MAC1` to `MAC3` and in `IR1` to `IR3`.
    #[inline(always)]
    pub fn store(&mut self, sums: Vector) {
        let shifted = self.store_sums(sums);
        each(|i| self.store_limited(i, shifted[i]));
    }

    /// Makes `sums` the result, and also pushes it as a colour.
    #[inline(always)]
    pub fn store_colour(&mut self, sums: Vector) {
        self.store(sums);
        let shifted = self.gte.words(MAC1);
        let [r, g, b] = each(|i| self.limit(shifted[i] >> 4, 0, 0xff, COLOUR_LIMITED >> i));
        let code = self.gte.regs[RGBC] & 0xff00_0000;
        self.gte
            .push::<3>(RGB0, (r | g << 8 | b << 16) as u32 | code);
    }

    /// A partial sum as the hardware takes it round again: shifted, and limited as if `LM` were off.
    #[inline(always)]
    pub fn intermediate(&mut self, i: usize, sum: i64) -> i64 {
        let shifted = (self.accumulate(i, sum) >> Self::SHIFT) as i32;
        self.limit_rarely(shifted.into(), -0x8000, 0x7fff, IR_LIMITED >> i)
    }

    /// Takes the input vector `n` to the screen, and returns its perspective scale.
    #[inline(always)]
    pub fn project(&mut self, n: usize) -> i64 {
        let gte = &*self.gte;
        let sums = self.transform(gte.words(TRANSLATION), gte.matrix(ROTATION), gte.input(n));
        let [x, y, z] = self.store_sums(sums);
        let x = self.store_limited(0, x);
        let y = self.store_limited(1, y);

        // IR3's flag is judged on the depth, whatever SF and LM do to IR3 itself.
        let depth = sums[2] >> 12;
        self.limit_rarely(depth, -0x8000, 0x7fff, IR_LIMITED >> 2);
        self.gte.regs[IR3] = z.clamp(Self::IR_FLOOR, 0x7fff) as u32;
        let depth = self.limit_rarely(depth, 0, 0xffff, DEPTH_LIMITED) as u16;
        self.gte.push::<4>(SZ0, depth.into());

        let scale = divide::perspective(self.gte.regs[H] as u16, depth);
        let scale = i64::from(scale.unwrap_or_else(|| {
            self.flags |= DIVIDE_OVERFLOW;
            divide::LARGEST
        }));
        let x = self.screen_coordinate(x * scale + self.gte.word(OFX), SCREEN_LIMITED);
        let y = self.screen_coordinate(y * scale + self.gte.word(OFY), SCREEN_LIMITED >> 1);
        self.gte.push_screen_point(x | y << 16);
        scale
    }

    #[inline(always)]
    fn screen_coordinate(&mut self, fixed: i64, flag: u32) -> u32 {
        let mut whole = fixed >> 16;
        if !(-0x400..=0x3ff).contains(&whole) {
            std::hint::cold_path();
            self.check_scalar(fixed);
            whole = self.limit(whole, -0x400, 0x3ff, flag);
        }
        whole as u32 & 0xffff
    }

    /// Sets `IR0` to the amount of fog at a perspective scale.
    #[inline(always)]
    pub fn fog_factor(&mut self, scale: i64) {
        let factor = self.check_scalar(scale * self.gte.half(DQA, 0) + self.gte.word(DQB));
        self.gte.regs[MAC0] = factor as u32;
        self.gte.regs[IR0] = self.limit(factor >> 12, 0, 0x1000, FACTOR_LIMITED) as u32;
    }

    /// Sets `OTZ` to the sum of the newest `count` depths, times the register `scale`.
    #[inline(always)]
    pub fn average_depth(&mut self, count: usize, scale: usize) {
        let depths = &self.gte.regs[SZ0 + 4 - count..SZ0 + 4];
        let sum: i64 = depths.iter().map(|&depth| i64::from(depth as u16)).sum();
        let average = self.check_scalar(sum * self.gte.half(scale, 0));
        self.gte.regs[MAC0] = average as u32;
        self.gte.regs[OTZ] = self.limit_rarely(average >> 12, 0, 0xffff, DEPTH_LIMITED) as u32;
    }

    /// The colour of the light that falls on the normal `n`, as sums.
    #[inline(always)]
    pub fn light(&mut self, n: usize) -> Vector {
        let strengths = self.transform([0; 3], self.gte.matrix(LIGHTS), self.gte.input(n));
        self.store(strengths);
        self.mix_lights()
    }

    /// The colour of the three lights at the strengths in `IR1` to `IR3`, as sums.
    #[inline(always)]
    pub fn mix_lights(&mut self) -> Vector {
        let gte = &*self.gte;
        self.transform(gte.words(BACKGROUND), gte.matrix(COLOURS), gte.ir())
    }

    /// The material's colour under the light in `IR1` to `IR3`, as sums.
    #[inline(always)]
    pub fn material(&self) -> Vector {
        let colour = self.gte.colour(RGBC);
        let light = self.gte.ir();
        each(|i| (colour[i] * light[i]) << 4)
    }

    /// The material's colour under `light`, as sums.
    #[inline(always)]
    pub fn material_under(&mut self, light: Vector) -> Vector {
        self.store(light);
        self.material()
    }

    /// Moves `sums` toward the far colour by `IR0`.
    #[inline(always)]
    pub fn fog(&mut self, sums: Vector) -> Vector {
        let far = self.gte.words(FAR_COLOUR);
        let factor = self.gte.half(IR0, 0);
        each(|i| sums[i] + factor * self.intermediate(i, (far[i] << 12) - sums[i]))
    }
}
