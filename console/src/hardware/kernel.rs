//! The few kernel calls that the program makes.

use core::ffi::{CStr, c_char};
use core::fmt;

use super::{Port, port};

const INTERRUPT_MASK: Port<u32> = port(0x74);
const DRIVE_AND_DMA: u32 = 0b1100;
const READ_ONLY: u32 = 1;

// A function of the kernel's A table is called by jumping to 0xa0 with its number in $t1.
core::arch::global_asm!(
    ".macro kernel name, number",
    ".global \\name",
    "\\name: li $t1, \\number",
    "li $t2, 0xa0",
    "jr $t2",
    ".endm",
    "kernel kernel_open, 0x00",
    "kernel kernel_read, 0x02",
    "kernel kernel_close, 0x04",
    "kernel kernel_putchar, 0x3c",
    ".global kernel_syscall",
    "kernel_syscall: syscall",
    "jr $ra",
);

unsafe extern "C" {
    fn kernel_open(path: *const c_char, mode: u32) -> i32;
    fn kernel_read(descriptor: i32, into: *mut u8, len: usize) -> i32;
    safe fn kernel_close(descriptor: i32);
    safe fn kernel_putchar(character: u32);
    /// 1 enters a critical section, and 2 leaves it.
    fn kernel_syscall(number: u32);
}

pub fn allow_interrupts(allowed: bool) {
    INTERRUPT_MASK.set(DRIVE_AND_DMA);
    // SAFETY: the only handlers are the kernel's own.
    unsafe { kernel_syscall(1 + u32::from(allowed)) }
}

/// A file on the disc. While one is open the kernel's interrupts run.
pub struct File(i32);

impl File {
    pub fn open(path: &CStr) -> Option<Self> {
        allow_interrupts(true);
        // SAFETY: the path is a C string.
        let descriptor = unsafe { kernel_open(path.as_ptr(), READ_ONLY) };
        allow_interrupts(descriptor >= 0);
        (descriptor >= 0).then(|| Self(descriptor))
    }

    /// Reads the next whole sectors.
    pub fn read(&mut self, into: &mut [u8]) {
        if !into.is_empty() {
            // SAFETY: the buffer is as long as is said.
            let read = unsafe { kernel_read(self.0, into.as_mut_ptr(), into.len()) };
            assert!(read == into.len() as i32, "the disc cannot be read");
        }
    }
}

impl Drop for File {
    fn drop(&mut self) {
        kernel_close(self.0);
        allow_interrupts(false);
    }
}

/// The kernel's text output.
pub struct Terminal;

impl fmt::Write for Terminal {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| kernel_putchar(byte.into()));
        Ok(())
    }
}
