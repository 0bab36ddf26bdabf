//! The R3000A as gdb is told of it.

use std::fmt::Write;
use std::sync::LazyLock;

use gdbstub::arch::{self, Arch};

use crate::{Oracle, Reg};

// gdb's own numbers, after the 32 general registers. It insists on a floating-point unit, which reads as 0.
const STATUS: usize = 32;
const LO: usize = 33;
const HI: usize = 34;
const BAD_ADDRESS: usize = 35;
const CAUSE: usize = 36;
pub(super) const PC: usize = 37;
const FLOATS: usize = 38;
const EPC: usize = 72;
const GTE: usize = 73;
const COUNT: usize = GTE + 64;

/// The GTE's data registers and then its control registers, as psx-spx names them.
const GTE_NAMES: &str = "vxy0 vz0 vxy1 vz1 vxy2 vz2 rgbc otz ir0 ir1 ir2 ir3 sxy0 sxy1 sxy2 sxyp \
    sz0 sz1 sz2 sz3 rgb0 rgb1 rgb2 res1 mac0 mac1 mac2 mac3 irgb orgb lzcs lzcr \
    rt11rt12 rt13rt21 rt22rt23 rt31rt32 rt33 trx try trz l11l12 l13l21 l22l23 l31l32 l33 rbk gbk bbk \
    lr1lr2 lr3lg1 lg2lg3 lb1lb2 lb3 rfc gfc bfc ofx ofy h dqa dqb zsf3 zsf4 flag";

/// With no operating system named, gdb steps by asking us, and not by guessing the next address.
static DESCRIPTION: LazyLock<String> = LazyLock::new(|| {
    let mut xml = String::from("<target><architecture>mips:3000</architecture><osabi>none</osabi>");
    let mut feature = |name: &str, attributes: &str, registers: &[(String, usize)]| {
        let _ = write!(xml, r#"<feature name="{name}">"#);
        for (name, number) in registers {
            let _ = write!(
                xml,
                r#"<reg name="{name}" bitsize="32" regnum="{number}"{attributes}/>"#
            );
        }
        xml += "</feature>";
    };
    let numbered = |prefix: &str, first: usize| -> Vec<_> {
        (0..32)
            .map(|index| (format!("{prefix}{index}"), first + index))
            .collect()
    };
    let named = |names: &str, numbers: &[usize]| -> Vec<_> {
        names
            .split(' ')
            .map(String::from)
            .zip(numbers.iter().copied())
            .collect()
    };
    let cpu = [numbered("r", 0), named("lo hi pc", &[LO, HI, PC])];
    feature("org.gnu.gdb.mips.cpu", "", &cpu.concat());
    let cop0 = named(
        "status badvaddr cause epc",
        &[STATUS, BAD_ADDRESS, CAUSE, EPC],
    );
    feature("org.gnu.gdb.mips.cp0", "", &cop0);
    let fpu = [
        numbered("f", FLOATS),
        named("fcsr fir", &[FLOATS + 32, FLOATS + 33]),
    ];
    feature("org.gnu.gdb.mips.fpu", r#" group="float""#, &fpu.concat());
    feature(
        "psx.gte",
        r#" group="gte""#,
        &named(GTE_NAMES, &Vec::from_iter(GTE..COUNT)),
    );
    xml + "</target>"
});

pub(super) enum R3000A {}

impl Arch for R3000A {
    /// gdb sends some addresses sign-extended. Only the low half of one is used.
    type Usize = u64;
    type Registers = Registers;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(&DESCRIPTION)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Registers(pub [u32; COUNT]);

impl Default for Registers {
    fn default() -> Self {
        Self([0; COUNT])
    }
}

impl Registers {
    pub fn of(oracle: &Oracle) -> Self {
        let cpu = &oracle.machine.cpu;
        let mut values = [0; COUNT];
        for reg in Reg::all() {
            values[reg.index()] = oracle.reg(reg);
        }
        values[STATUS] = cpu.cop0.status;
        values[LO] = cpu.lo;
        values[HI] = cpu.hi;
        values[BAD_ADDRESS] = cpu.cop0.bad_address;
        values[CAUSE] = cpu.cop0.cause_with(oracle.machine.io.interrupts.line());
        values[PC] = cpu.pc;
        values[EPC] = cpu.cop0.return_address;
        values[GTE..].copy_from_slice(&oracle.gte_registers());
        Self(values)
    }

    /// Sets only what differs, so that a load or a branch under way is left alone.
    pub fn store(&self, oracle: &mut Oracle) {
        let old = Self::of(oracle);
        for reg in Reg::all().filter(|reg| self.0[reg.index()] != old.0[reg.index()]) {
            oracle.set_reg(reg, self.0[reg.index()]);
        }
        for number in (STATUS..COUNT).filter(|&number| self.0[number] != old.0[number]) {
            let value = self.0[number];
            let cpu = &mut oracle.machine.cpu;
            match number {
                STATUS => cpu.cop0.write(12, value),
                LO => cpu.lo = value,
                HI => cpu.hi = value,
                BAD_ADDRESS => cpu.cop0.bad_address = value,
                CAUSE => cpu.cop0.cause = value & !crate::cpu::cop0::status::HARDWARE_LINE,
                PC => oracle.set_pc(value),
                EPC => cpu.cop0.return_address = value,
                GTE.. => oracle.machine.gte.write((number - GTE) as u32, value),
                _ => {}
            }
        }
    }
}

impl arch::Registers for Registers {
    type ProgramCounter = u64;

    fn pc(&self) -> u64 {
        self.0[PC].into()
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        let bytes = self.0.iter().flat_map(|value| value.to_le_bytes());
        bytes.map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let (words, _) = bytes.as_chunks();
        let words: [[u8; 4]; COUNT] = words.try_into().map_err(drop)?;
        self.0 = words.map(u32::from_le_bytes);
        Ok(())
    }
}
