//! Consoles for the tests to run, and short ways to work them.

use psx_disc::DiscBuilder;
use psx_oracle::asm::assemble;
use psx_oracle::{Call, Config, Cpu, Cycles, Error, Fault, Image, Oracle, Stop, Table};

pub const CPUS: [Cpu; 2] = [Cpu::Interpreter, Cpu::Jit];

/// Free memory.
pub const BUFFER: u32 = 0x8010_0000;
pub const FAILED: u32 = u32::MAX;

/// Names that every test's program may use. It starts with every DMA channel on, and with `IO` in
/// `s7` to reach the devices from.
const PRELUDE: &str = "
    A = 0xa0; B = 0xb0; C = 0xc0; BUFFER = 0x80100000; IO = 0x1f801000
    I_STAT = 0x70; I_MASK = 0x74; DICR = 0xf4; CD = 0x800; GP0 = 0x810; GP1 = 0x814
    li s7, IO; li k0, 0x0fedcba9; sw k0, 0xf0(s7)";

/// What follows it: the place where it ends, and a way to the devices for [`Rig`].
const ENDING: &str = "
    done: b done; nop
    input: lw v0, 0(a0); jr ra; nop
    output: jr ra; sw a1, 0(a0)";

fn source(main: &str, rest: &str) -> String {
    [PRELUDE, main, ENDING, rest].join("\n")
}

/// A program that runs `main` and stays at `done`. `rest` is its functions and data.
pub fn image(main: &str, rest: &str) -> Image {
    Image::from_asm(&source(main, rest)).unwrap()
}

/// The same, booted from a disc.
pub fn disc_image(disc: DiscBuilder, main: &str, rest: &str) -> Image {
    let program = assemble(0x8001_0000, &source(main, rest)).unwrap();
    let disc = disc.boot("MAIN.EXE", &program.to_exe()).build().unwrap();
    Image::from_disc(disc)
        .unwrap()
        .with_symbols(program.symbols())
}

pub fn boot_on(cpu: Cpu, image: &Image) -> Oracle {
    let mut config = Config::default();
    config.cpu = cpu;
    Oracle::boot_with(image, &config)
}

/// Runs to `done` on both CPUs, which must agree.
pub fn run_image(image: &Image) -> Oracle {
    let [reference, fast] = CPUS.map(|cpu| {
        let mut psx = boot_on(cpu, image);
        psx.finish();
        psx
    });
    assert_eq!(reference.state_hash(), fast.state_hash());
    fast
}

pub fn run(main: &str, rest: &str) -> Oracle {
    run_image(&image(main, rest))
}

/// A console whose program does nothing.
pub fn idle() -> Oracle {
    let mut psx = Oracle::boot(&image("", ""));
    psx.finish();
    psx
}

pub trait Rig {
    fn at(&self, label: &str) -> u32;
    fn word(&self, label: &str) -> u32;
    fn finish(&mut self);
    fn crash(&mut self) -> Fault;
    fn wait(&mut self, cycles: u64);
    fn kernel(&mut self, table: Table, number: u32, arguments: &[u32]) -> u32;
    /// Puts a string in one of several places that are kept for them, and gives its address.
    fn text(&mut self, place: u32, text: &str) -> u32;
    /// The string at `address`, up to its zero.
    fn read_string(&self, address: u32) -> Option<String>;
    /// Reads or writes the register at this offset from 0x1f801000.
    fn input(&mut self, offset: u32) -> u32;
    fn output(&mut self, offset: u32, value: u32);
}

impl Rig for Oracle {
    fn at(&self, label: &str) -> u32 {
        self.symbol(label).unwrap()
    }

    fn word(&self, label: &str) -> u32 {
        self.read(self.at(label)).unwrap()
    }

    fn finish(&mut self) {
        assert_eq!(self.run_to(self.at("done"), 120).unwrap(), Stop::Done);
    }

    fn crash(&mut self) -> Fault {
        match self.run_blanks(2) {
            Err(Error::Fault(fault)) => *fault,
            other => panic!("expected a crash, not {other:?}"),
        }
    }

    fn wait(&mut self, cycles: u64) {
        assert_eq!(self.run_for(Cycles(cycles)).unwrap(), Stop::Done);
    }

    fn kernel(&mut self, table: Table, number: u32, arguments: &[u32]) -> u32 {
        self.call_with(&Call::kernel(table, number, arguments))
            .unwrap()
    }

    fn text(&mut self, place: u32, text: &str) -> u32 {
        let address = 0x8018_0000 + 0x100 * place;
        self.write_bytes(address, format!("{text}\0").as_bytes())
            .unwrap();
        address
    }

    fn read_string(&self, address: u32) -> Option<String> {
        let bytes = (address..).map_while(|at| self.read::<u8>(at).ok());
        String::from_utf8(bytes.take_while(|&byte| byte != 0).collect()).ok()
    }

    fn input(&mut self, offset: u32) -> u32 {
        self.call(self.at("input"), &[0x1f80_1000 + offset])
            .unwrap()
    }

    fn output(&mut self, offset: u32, value: u32) {
        self.call(self.at("output"), &[0x1f80_1000 + offset, value])
            .unwrap();
    }
}
