//! Consoles for the tests to run.

use psx_oracle::{Config, Cpu, Image, Oracle};

pub const CPUS: [Cpu; 2] = [Cpu::Interpreter, Cpu::Jit];

pub fn boot_on(cpu: Cpu, image: &Image) -> Oracle {
    let mut config = Config::default();
    config.cpu = cpu;
    Oracle::boot_with(image, &config)
}
