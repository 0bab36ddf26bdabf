//! The geometry coprocessor. The assembler does not know its instructions, so they are given as words,
//! each on registers 8 and up, with the two idle cycles that a result takes to arrive.

use core::arch::asm;

use psx_math::{Matrix, Vec3};

use crate::format::Vertex;

/// A vertex on the screen.
#[derive(Clone, Copy)]
pub struct Projected {
    /// x in the low half and y in the high, as the GPU takes them.
    pub xy: u32,
    /// The distance ahead of the eye; 0 behind it.
    pub depth: u32,
}

macro_rules! set_control {
    ($($register:literal = $value:expr),*) => {$(
        let value = $value;
        // SAFETY: ctc2 changes nothing but the coprocessor.
        unsafe { asm!("nop", concat!(".word 0x48c80000 | ", $register, " << 11"), in("$8") value, options(nomem, nostack)) };
    )*};
}

pub fn start() {
    // SAFETY: this only sets the status register's bit that turns the coprocessor on.
    unsafe {
        asm!("mfc0 $8, $12", "lui $9, 0x4000", "or $8, $8, $9", "mtc0 $8, $12", "nop", out("$8") _, out("$9") _)
    }
}

pub fn set_screen([x, y]: [i32; 2], distance: i32) {
    set_control!(24 = x << 16, 25 = y << 16, 26 = distance);
}

/// Sets what takes a vertex into the view.
pub fn set_transform(Matrix([[a, b, c], [d, e, f], [g, h, i]]): Matrix, offset: Vec3) {
    let pair = |low: i16, high: i16| u32::from(low as u16) | u32::from(high as u16) << 16;
    set_control!(
        0 = pair(a, b),
        1 = pair(c, d),
        2 = pair(e, f),
        3 = pair(g, h),
        4 = pair(i, 0)
    );
    set_control!(5 = offset.x, 6 = offset.y, 7 = offset.z);
}

#[inline(always)]
pub fn project([xy, z]: Vertex) -> Projected {
    let (screen, depth);
    // SAFETY: these use nothing but the coprocessor and the two registers.
    unsafe {
        asm!(
            "nop",
            ".word 0x48880000", // mtc2 $8, VXY0
            ".word 0x48890800", // mtc2 $9, VZ0
            "nop", "nop",
            ".word 0x4a180001", // rtps
            ".word 0x48087000", // mfc2 $8, SXY2
            ".word 0x48099800", // mfc2 $9, SZ3
            "nop",
            inout("$8") xy => screen, inout("$9") z => depth, options(nomem, nostack),
        );
    }
    Projected { xy: screen, depth }
}

/// Whether three points on the screen run clockwise.
#[inline(always)]
pub fn is_clockwise(a: u32, b: u32, c: u32) -> bool {
    let area: i32;
    // SAFETY: these use nothing but the coprocessor and the three registers.
    unsafe {
        asm!(
            "nop",
            ".word 0x48886000", // mtc2 $8, SXY0
            ".word 0x48896800", // mtc2 $9, SXY1
            ".word 0x488a7000", // mtc2 $10, SXY2
            "nop", "nop",
            ".word 0x4b400006", // nclip
            ".word 0x4808c000", // mfc2 $8, MAC0
            "nop",
            inout("$8") a => area, in("$9") b, in("$10") c, options(nomem, nostack),
        );
    }
    area > 0
}
