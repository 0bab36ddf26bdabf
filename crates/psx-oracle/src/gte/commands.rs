//! The 22 commands.

use super::register::{
    BACKGROUND, COLOURS, FAR_COLOUR, IR0, LIGHTS, MAC0, MAC1, Matrix, RGB0, RGBC, ROTATION, SXY0,
    TRANSLATION, ZSF3, ZSF4, each,
};
use super::stages::Pipeline;
use super::{Gte, Handler};

/// Every command's handler, by `sf * 2 + lm` and then by opcode.
pub static HANDLERS: [[Handler; 64]; 4] = [
    handlers::<false, false>(),
    handlers::<false, true>(),
    handlers::<true, false>(),
    handlers::<true, true>(),
];

/// Makes the handlers and the timings from one list: `opcode, cycles => call`.
macro_rules! commands {
    ($word:ident; $($opcode:literal, $cycles:literal => $name:ident($($argument:expr)?);)*) => {
        const fn handlers<const SF: bool, const LM: bool>() -> [Handler; 64] {
            let mut table: [Handler; 64] = [undefined; 64];
            $({
                extern "C" fn $name<const SF: bool, const LM: bool>(gte: &mut Gte, $word: u32) {
                    let mut pipeline = Pipeline::<SF, LM> { gte, flags: 0 };
                    pipeline.$name($($argument)?);
                    pipeline.gte.set_flags(pipeline.flags);
                }
                table[$opcode] = $name::<SF, LM>;
            })*
            table
        }

        pub const fn cycles(opcode: u32) -> u32 {
            match opcode {
                $($opcode => $cycles,)*
                _ => 1,
            }
        }
    };
}

commands! {
    _word;
    0x01, 15 => rtps();
    0x06, 8 => nclip();
    0x0c, 6 => op();
    0x10, 8 => dpcs(RGBC);
    0x11, 8 => intpl();
    0x12, 8 => mvmva(_word);
    0x13, 19 => ncds(0);
    0x14, 13 => cdp();
    0x16, 44 => ncdt();
    0x1b, 17 => nccs(0);
    0x1c, 11 => cc();
    0x1e, 14 => ncs(0);
    0x20, 30 => nct();
    0x28, 5 => sqr();
    0x29, 8 => dcpl();
    0x2a, 17 => dpct();
    0x2d, 5 => avsz3();
    0x2e, 6 => avsz4();
    0x30, 23 => rtpt();
    0x3d, 5 => gpf();
    0x3e, 5 => gpl();
    0x3f, 39 => ncct();
}

extern "C" fn undefined(gte: &mut Gte, _word: u32) {
    gte.set_flags(0);
}

impl<const SF: bool, const LM: bool> Pipeline<'_, SF, LM> {
    /// Rotates, translates and projects one vertex.
    #[inline(always)]
    fn rtps(&mut self) {
        let scale = self.project(0);
        self.fog_factor(scale);
    }

    /// Rotates, translates and projects three vertices. Only the last one sets the fog.
    #[inline(always)]
    fn rtpt(&mut self) {
        self.project(0);
        self.project(1);
        let scale = self.project(2);
        self.fog_factor(scale);
    }

    /// Twice the signed area of the three screen points.
    #[inline(always)]
    fn nclip(&mut self) {
        let x = each(|i| self.gte.half(SXY0 + i, 0));
        let y = each(|i| self.gte.half(SXY0 + i, 1));
        let area = x[0] * (y[1] - y[2]) + x[1] * (y[2] - y[0]) + x[2] * (y[0] - y[1]);
        self.gte.regs[MAC0] = self.check_scalar(area) as u32;
    }

    #[inline(always)]
    fn avsz3(&mut self) {
        self.average_depth(3, ZSF3);
    }

    #[inline(always)]
    fn avsz4(&mut self) {
        self.average_depth(4, ZSF4);
    }

    /// The cross product of the rotation's diagonal and `IR`.
    #[inline(always)]
    fn op(&mut self) {
        let d = each(|i| self.gte.half(ROTATION, 4 * i));
        let ir = self.gte.ir();
        self.store([
            ir[2] * d[1] - ir[1] * d[2],
            ir[0] * d[2] - ir[2] * d[0],
            ir[1] * d[0] - ir[0] * d[1],
        ]);
    }

    /// Squares each component of `IR`.
    #[inline(always)]
    fn sqr(&mut self) {
        let ir = self.gte.ir();
        self.store(each(|i| ir[i] * ir[i]));
    }

    /// Any matrix times any vector, plus any offset.
    #[inline(always)]
    fn mvmva(&mut self, word: u32) {
        let matrix = match word >> 17 & 3 {
            0 => self.gte.matrix(ROTATION),
            1 => self.gte.matrix(LIGHTS),
            2 => self.gte.matrix(COLOURS),
            _ => self.reserved_matrix(),
        };
        let mut vector = match word >> 15 & 3 {
            3 => self.gte.ir(),
            n => self.gte.input(n as usize),
        };
        let offset = match word >> 13 & 3 {
            0 => self.gte.words(TRANSLATION),
            1 => self.gte.words(BACKGROUND),
            2 => {
                // The far colour and the first column raise their flags, and are then lost.
                let far = self.gte.words(FAR_COLOUR);
                each(|i| self.intermediate(i, (far[i] << 12) + matrix[i][0] * vector[0]));
                vector[0] = 0;
                [0; 3]
            }
            _ => [0; 3],
        };
        let sums = self.transform(offset, matrix, vector);
        self.store(sums);
    }

    /// What the hardware multiplies by when asked for the fourth of its three matrices.
    #[inline(always)]
    fn reserved_matrix(&self) -> Matrix {
        let red = self.gte.colour(RGBC)[0] << 4;
        let rotation = self.gte.matrix(ROTATION);
        let first = [-red, red, self.gte.half(IR0, 0)];
        [first, [rotation[0][2]; 3], [rotation[1][1]; 3]]
    }

    /// Lights a normal.
    #[inline(always)]
    fn ncs(&mut self, n: usize) {
        let light = self.light(n);
        self.store_colour(light);
    }

    #[inline(always)]
    fn nct(&mut self) {
        (0..3).for_each(|n| self.ncs(n));
    }

    /// Lights the material at a normal.
    #[inline(always)]
    fn nccs(&mut self, n: usize) {
        let light = self.light(n);
        let lit = self.material_under(light);
        self.store_colour(lit);
    }

    #[inline(always)]
    fn ncct(&mut self) {
        (0..3).for_each(|n| self.nccs(n));
    }

    /// Lights the material at a normal, and fogs it.
    #[inline(always)]
    fn ncds(&mut self, n: usize) {
        let light = self.light(n);
        self.store(light);
        self.dcpl();
    }

    #[inline(always)]
    fn ncdt(&mut self) {
        (0..3).for_each(|n| self.ncds(n));
    }

    /// Lights the material, given the lights' strengths.
    #[inline(always)]
    fn cc(&mut self) {
        let light = self.mix_lights();
        let lit = self.material_under(light);
        self.store_colour(lit);
    }

    /// Lights the material, given the lights' strengths, and fogs it.
    #[inline(always)]
    fn cdp(&mut self) {
        let light = self.mix_lights();
        self.store(light);
        self.dcpl();
    }

    /// Lights the material, given the light's colour, and fogs it.
    #[inline(always)]
    fn dcpl(&mut self) {
        let fogged = self.fog(self.material());
        self.store_colour(fogged);
    }

    /// Fogs the colour in `reg`.
    #[inline(always)]
    fn dpcs(&mut self, reg: usize) {
        let colour = self.gte.colour(reg);
        let fogged = self.fog(each(|i| colour[i] << 16));
        self.store_colour(fogged);
    }

    /// Fogs the three queued colours, each in its turn at the queue's head.
    #[inline(always)]
    fn dpct(&mut self) {
        (0..3).for_each(|_| self.dpcs(RGB0));
    }

    /// Moves `IR` toward the far colour.
    #[inline(always)]
    fn intpl(&mut self) {
        let ir = self.gte.ir();
        let fogged = self.fog(each(|i| ir[i] << 12));
        self.store_colour(fogged);
    }

    /// Scales `IR` by `IR0`.
    #[inline(always)]
    fn gpf(&mut self) {
        let ir = self.gte.ir();
        let factor = self.gte.half(IR0, 0);
        self.store_colour(each(|i| ir[i] * factor));
    }

    /// Scales `IR` by `IR0`, and adds the last result.
    #[inline(always)]
    fn gpl(&mut self) {
        let ir = self.gte.ir();
        let factor = self.gte.half(IR0, 0);
        let last = self.gte.words(MAC1);
        let sums = each(|i| self.accumulate(i, (last[i] << Self::SHIFT) + ir[i] * factor));
        self.store_colour(sums);
    }
}
