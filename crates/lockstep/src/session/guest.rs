//! The console, as far as scripts reach it.

use std::fmt;

use psx_disc::{Disc, Lba, MemoryCard};
use psx_files::{Error, ErrorKind, Result};
use psx_oracle::{Access, Call, Config, HookId, Image, Oracle, Reg, Snapshot, Stop, Symbols};
use serde::{Deserialize, Serialize};

use super::vsync;
use crate::limits;
use crate::profile::Rules;

/// Room left below the guest's `sp`, for code that keeps things there.
const STACK_GAP: u32 = 0x400;
/// The most watched accesses that are kept: the latest.
const ACCESSES: usize = 4096;

/// A place in the console's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Address(pub u32);

impl Address {
    /// The low 32 bits, so that a pointer read as `s32` will do.
    pub fn of(number: i64) -> Self {
        Self(number as u32)
    }

    /// Whether it is the same memory as `other`, cached or not.
    pub fn is(self, other: Self) -> bool {
        (self.0 ^ other.0) & 0x1fff_ffff == 0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010x}", self.0)
    }
}

/// [`Oracle::power_on`], or [`Oracle::boot_with`] to let a ROM start the program.
pub(crate) type Switch = fn(&Image, &Config) -> Oracle;

pub(crate) struct Guest {
    pub oracle: Oracle,
    disc: Option<Disc>,
    draws: bool,
    pub is_overclocked: bool,
    breakpoints: Vec<(Address, HookId)>,
    /// What watchpoints on the oracle have caught.
    pub accesses: Vec<Access>,
}

impl Guest {
    /// A console whose processor is `overclock` times as fast as a real one's.
    pub fn new(image: &Image, rules: &Rules, overclock: f64, switch: Switch) -> Result<Self> {
        let mut config = Config::default();
        config.overclock = overclock.try_into().unwrap_or(config.overclock);
        config.controllers = rules.machine.controllers;
        config.cards = rules
            .machine
            .cards
            .map(|is_in| is_in.then(MemoryCard::formatted));
        let mut oracle = switch(image, &config);
        oracle.add_symbols(Symbols::clone(&rules.symbols));
        let is_overclocked = overclock > 1.0;
        if is_overclocked {
            vsync::stretch_timeout(&mut oracle, image, overclock.ceil() as u32)?;
        }
        Ok(Self {
            oracle,
            disc: image.disc().cloned(),
            draws: config.draw,
            is_overclocked,
            breakpoints: Vec::new(),
            accesses: Vec::new(),
        })
    }

    /// Takes up the state in `bytes`, or changes nothing.
    pub fn load(&mut self, bytes: &[u8]) -> Option<()> {
        self.oracle.restore(&Snapshot::from_bytes(bytes).ok()?).ok()
    }

    pub fn draws(&self) -> bool {
        self.draws
    }

    pub fn set_drawing(&mut self, on: bool) {
        self.draws = on;
        self.oracle.set_drawing(on);
    }

    pub fn blanks(&self) -> u64 {
        self.oracle.blanks()
    }

    pub fn pc(&self) -> Address {
        Address(self.oracle.pc())
    }

    pub fn jump(&mut self, address: Address) {
        self.oracle.set_pc(address.0);
    }

    pub fn register(&self, register: Reg) -> u32 {
        self.oracle.reg(register)
    }

    pub fn set_register(&mut self, register: Reg, value: u32) {
        self.oracle.set_reg(register, value);
    }

    pub fn read(&self, address: Address, bytes: &mut [u8]) -> Result<()> {
        bytes.copy_from_slice(self.oracle.read_bytes(address.0, bytes.len())?);
        Ok(())
    }

    pub fn write(&mut self, address: Address, bytes: &[u8]) -> Result<()> {
        Ok(self.oracle.write_bytes(address.0, bytes)?)
    }

    pub fn read_disc(&mut self, address: Address, sector: u32, bytes: u32) -> Result<()> {
        let no_disc = || {
            Error::new(
                "the original is an executable with no disc",
                "give the disc's image",
            )
        };
        let data = self
            .disc
            .as_ref()
            .ok_or_else(no_disc)?
            .read(Lba(sector), bytes)?;
        self.write(address, &data)
    }

    pub fn describe(&self, address: Address) -> String {
        self.oracle.describe(address.0)
    }

    /// The top of the stack that the guest is not using.
    pub fn free_stack(&self) -> Address {
        Address(self.register(Reg::SP).wrapping_sub(STACK_GAP) & !7)
    }

    /// Calls a function, on the stack below `stack` if that is given.
    pub fn call(
        &mut self,
        function: Address,
        arguments: &[u32],
        gp: Option<Address>,
        stack: Option<Address>,
    ) -> Result<u32> {
        let mut call = Call::new(function.0, arguments).within_blanks(limits::CALL_BLANKS);
        for (register, value) in [(Reg::GP, gp), (Reg::SP, stack)] {
            if let Some(Address(value)) = value {
                call = call.with(register, value);
            }
        }
        Ok(self.oracle.call_with(&call)?)
    }

    /// Refuses an address at which no instruction can be.
    pub fn check_code(&mut self, address: Address) -> Result<()> {
        let trial = self.oracle.break_at(address.0)?;
        self.oracle.remove(trial);
        Ok(())
    }

    /// Makes runs stop at these addresses and no others.
    pub fn stop_at(&mut self, addresses: Vec<Address>) -> Result<()> {
        let unwanted =
            |(set, _): &mut (Address, HookId)| !addresses.iter().any(|address| address.is(*set));
        for (_, id) in self.breakpoints.extract_if(.., unwanted) {
            self.oracle.remove(id);
        }
        for address in addresses {
            if !self.breakpoints.iter().any(|(set, _)| set.is(address)) {
                self.breakpoints
                    .push((address, self.oracle.break_at(address.0)?));
            }
        }
        Ok(())
    }

    /// Runs until that blank, or else gives the address at which it stopped.
    pub fn run_to_blank(&mut self, blank: u64) -> Result<Option<Address>> {
        loop {
            match self.oracle.run_to_blank(blank)? {
                Stop::Breakpoint(_) => return Ok(Some(self.pc())),
                Stop::Watch(access) => {
                    if self.accesses.len() == ACCESSES {
                        self.accesses.drain(..ACCESSES / 2);
                    }
                    self.accesses.push(*access);
                }
                _ => return Ok(None),
            }
        }
    }

    /// Adds to the error of a wait that ran out what the program is waiting for, if that can be told.
    pub fn explain_stall(&self, error: Error) -> Error {
        let error = error.of_kind(ErrorKind::Original);
        match self.oracle.stall() {
            Some(stall) => error.noting(stall),
            None => error,
        }
    }

    /// Refuses a run in which the program has ended, and so can no longer differ from anything.
    pub fn check_running(&self) -> Result<()> {
        match self.oracle.exit_code() {
            Some(status) => Err(ErrorKind::Original.error(
                format!("the program has exited, with status {status}"),
                "check that it is the right image, and that the pad does not quit the game",
            )),
            None => Ok(()),
        }
    }

    /// Refuses a run that has depended on pixels which were not drawn.
    pub fn check_drawing(&self) -> Result<()> {
        if self.oracle.skipped_drawing_was_read() {
            return Err(Error::new(
                "the original reads back pixels, and drawing is skipped for speed",
                "set `draw = true` under `[machine]`",
            ));
        }
        Ok(())
    }
}
