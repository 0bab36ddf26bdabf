//! The CPU's way to memory and devices.

use crate::cpu::cop0::{Exception, Use, status};
use crate::cpu::icache::Fetch;
use crate::cpu::timing::Ticks;
use crate::io::Port;
use crate::isa::Instruction;
use crate::machine::Machine;
use crate::ram::{Agent, Place, low_bytes};

impl Machine {
    #[inline(always)]
    pub fn fetch(&mut self, address: u32) -> Result<Instruction, Exception> {
        if !address.is_multiple_of(4) {
            return Err(Exception::LoadAddress(address));
        }
        self.guard(address, Use::Fetch)?;
        match Place::of(address) {
            Some(place) if place.is_scratchpad() => Err(Exception::FetchBus),
            Some(place) => {
                let wait = match Fetch::of(address, place, self.rom_fetch_wait) {
                    Fetch::Cached => self.cpu.icache.fetch(address),
                    Fetch::Direct(wait) => wait,
                };
                self.cpu.ticks += Ticks(wait.into());
                Ok(Instruction(self.ram.word(place)))
            }
            None if Port::of(address).is_some_and(Port::can_hold_code) => {
                self.load_device(address, 4).map(Instruction)
            }
            None => Err(Exception::FetchBus),
        }
    }

    /// Loads one, two or four bytes.
    #[inline(always)]
    pub fn load(&mut self, address: u32, size: u32) -> Result<u32, Exception> {
        if address & (size - 1) != 0 {
            return Err(Exception::LoadAddress(address));
        }
        self.guard(address, Use::Read)?;
        let Some(place) = Place::of(address) else {
            return self.load_device(address, size);
        };
        if place.is_rom() {
            self.cpu.ticks += self.overclock.ticks(self.io.rom_wait(size));
        }
        Ok(self.ram.read(place, size))
    }

    /// Stores one, two or four bytes.
    #[inline(always)]
    pub fn store(&mut self, address: u32, size: u32, value: u32) -> Result<(), Exception> {
        if address & (size - 1) != 0 {
            return Err(Exception::StoreAddress(address));
        }
        self.store_within_word(address, size, value)
    }

    /// Stores the low `size` bytes of `value`, which need no alignment but must not cross a word.
    #[inline(always)]
    pub fn store_within_word(
        &mut self,
        address: u32,
        size: u32,
        value: u32,
    ) -> Result<(), Exception> {
        // A store that a debug register matches is still made.
        let guarded = self.guard(address, Use::Write);
        if guarded.is_err_and(|exception| exception != Exception::Debug) {
            return guarded;
        }
        // Programs isolate the cache to clear it. Its control port is beyond it.
        if self.cpu.cop0.status & status::CACHE_ISOLATED != 0 && address < 0xa000_0000 {
            self.cpu.icache.invalidate(address);
            return guarded;
        }
        match Place::of(address) {
            Some(place) => self.ram.write(place, size, value, Some(Agent::Cpu)),
            None => self.store_device(address, size, value)?,
        }
        guarded
    }

    #[inline(always)]
    fn guard(&mut self, address: u32, how: Use) -> Result<(), Exception> {
        if self.cpu.cop0.is_ordinary() {
            return Ok(());
        }
        self.cpu.cop0.guard(address, how)
    }

    #[inline(never)]
    fn load_device(&mut self, address: u32, size: u32) -> Result<u32, Exception> {
        let port = Port::of(address).ok_or(Exception::DataBus)?;

        self.catch_up();
        self.stall_until(self.io.readable_at(port));
        let value = self.io.read(port, size, self.now(), &mut self.ram);
        self.cpu.ticks += self.overclock.ticks(self.io.read_wait(port, size));
        self.request_check();
        Ok(value & low_bytes(size))
    }

    #[inline(never)]
    fn store_device(&mut self, address: u32, size: u32, value: u32) -> Result<(), Exception> {
        let port = Port::of(address).ok_or(Exception::DataBus)?;
        self.catch_up();
        self.stall_until(self.io.writable_at(port, value));
        match port {
            Port::Terminal => self.text.print(&[value as u8]),
            _ => self.io.write(port, size, value, self.now(), &mut self.ram),
        }
        self.request_check();
        Ok(())
    }
}
