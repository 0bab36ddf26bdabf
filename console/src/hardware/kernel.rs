//! The kernel, of which the program needs only its text output.

use core::fmt;

// A function of the kernel's A table is called by jumping to 0xa0 with its number in $t1.
core::arch::global_asm!(
    ".global kernel_putchar",
    "kernel_putchar: li $t1, 0x3c",
    "li $t2, 0xa0",
    "jr $t2",
);

unsafe extern "C" {
    safe fn kernel_putchar(character: u32);
}

pub struct Terminal;

impl fmt::Write for Terminal {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| kernel_putchar(byte.into()));
        Ok(())
    }
}
