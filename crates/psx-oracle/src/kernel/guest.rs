//! The program's memory, as the kernel's functions use it. Where there is no memory, reads give
//! zero and writes are lost.

use super::Flow;
use super::firmware::label;
use crate::cpu::timing::Ticks;
use crate::isa::Reg;
use crate::machine::Machine;
use crate::ram::{Agent, Place, RAM_SIZE};

/// What a function pays for each byte that it works through.
const BYTE: Ticks = Ticks(8);

/// The most time that passes in one step.
const LONGEST_SLICE: Ticks = Ticks(0x4000);

/// A length as the kernel takes it: negative is nothing, and more than all of RAM does no more.
pub(super) fn length(value: u32) -> u32 {
    (value as i32).clamp(0, RAM_SIZE as i32) as u32
}

/// Each byte as the character of its number, which is how cards and discs name their files.
pub(super) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

impl Machine {
    pub(super) fn byte(&self, address: u32) -> u8 {
        Place::of(address).map_or(0, |place| self.ram.peek(place, 1) as u8)
    }

    /// The word at `base + offset`.
    pub(super) fn field(&self, base: u32, offset: u32) -> u32 {
        Place::of(base.wrapping_add(offset)).map_or(0, |place| self.ram.word(place))
    }

    pub(super) fn set_byte(&mut self, address: u32, value: u8) {
        if let Some(place) = Place::of(address) {
            self.ram.write(place, 1, value.into(), Some(Agent::Kernel));
        }
    }

    pub(super) fn set_field(&mut self, base: u32, offset: u32, value: u32) {
        if let Some(place) = Place::of(base.wrapping_add(offset)) {
            self.ram.write(place.word(), 4, value, Some(Agent::Kernel));
        }
    }

    pub(super) fn bytes(&mut self, address: u32, count: u32) -> Vec<u8> {
        self.pay_for(length(count) as usize);
        (0..length(count))
            .map(|index| self.byte(address.wrapping_add(index)))
            .collect()
    }

    pub(super) fn set_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.pay_for(bytes.len());
        self.place_bytes(address, bytes);
    }

    /// As [`set_bytes`](Self::set_bytes), in no time.
    pub(super) fn place_bytes(&mut self, address: u32, bytes: &[u8]) {
        let (words, rest) = match address % 4 {
            0 => bytes.as_chunks::<4>(),
            _ => (&[][..], bytes),
        };
        for (offset, word) in (0..).step_by(4).zip(words) {
            self.set_field(address, offset, u32::from_le_bytes(*word));
        }
        for (offset, &byte) in (4 * words.len() as u32..).zip(rest) {
            self.set_byte(address.wrapping_add(offset), byte);
        }
    }

    /// The string at `address`, less its terminator. A null pointer is an empty string.
    pub(super) fn string(&mut self, address: u32) -> Vec<u8> {
        let most = if address == 0 { 0 } else { RAM_SIZE };
        let bytes = (0..most).map(|index| self.byte(address.wrapping_add(index)));
        let string: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
        self.pay_for(string.len());
        string
    }

    /// The argument numbered from 0. Those after the fourth are on the stack.
    pub(super) fn argument(&self, index: u32) -> u32 {
        match Reg::ARGUMENTS.get(index as usize) {
            Some(&reg) => self.cpu.reg(reg),
            None => self.field(self.cpu.reg(Reg::SP), 4 * index),
        }
    }

    pub(super) fn set_arguments(&mut self, arguments: &[u32]) {
        for (reg, &value) in Reg::ARGUMENTS.into_iter().zip(arguments) {
            self.cpu.set_reg(reg, value);
        }
    }

    /// Calls `function`, which may be the program's. The code labelled `then` is given its result
    /// and `context`, and returns for the present call.
    pub(super) fn call_then(
        &mut self,
        function: u32,
        arguments: &[u32],
        then: &str,
        context: u32,
    ) -> Flow {
        self.set_arguments(arguments);
        self.cpu.set_reg(Reg::T9, function);
        self.cpu.set_reg(Reg::T8, label(then));
        self.cpu.set_reg(Reg::V1, context);
        Flow::Jump(label("call_then"))
    }

    /// How long a function may work before a device needs attention.
    pub(super) fn time_slice(&self) -> Ticks {
        (self.overclock.ticks(self.io.next_event()) - self.cpu.ticks).min(LONGEST_SLICE)
    }

    /// The addresses of the blocks in one of the kernel's tables.
    pub(super) fn blocks(&self, table: u32, size: u32) -> impl Iterator<Item = u32> + use<> {
        // The tables are the program's to overwrite, so their sizes are not trusted.
        let first = self.field(table, 0);
        let count = self.field(table, 4).min(0x1_0000) / size;
        (0..count).map(move |index| first.wrapping_add(index * size))
    }

    /// Charges for work on `bytes` bytes, which keeps the host's time in step with the console's.
    pub(super) fn pay_for(&mut self, bytes: usize) {
        self.kernel.spent += Ticks(BYTE.0 * bytes as u64);
    }

    /// Reads a device's register.
    pub(super) fn input(&mut self, address: u32) -> u32 {
        self.load(address, 4).unwrap_or(0)
    }

    pub(super) fn input_byte(&mut self, address: u32) -> u8 {
        self.load(address, 1).unwrap_or(0) as u8
    }

    pub(super) fn output_byte(&mut self, address: u32, value: u8) {
        let _ = self.store(address, 1, value.into());
    }

    /// Writes a device's register. It can fail only in user mode, and is then lost.
    pub(super) fn output(&mut self, address: u32, value: u32) {
        let _ = self.store(address, 4, value);
    }
}
