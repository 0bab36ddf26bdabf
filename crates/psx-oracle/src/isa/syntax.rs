//! How instructions are written: one table for the assembler and the disassembler.

/// A place in an instruction's text, and the bits that it fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Rs,
    Rt,
    Rd,
    Shift,
    Signed,
    Unsigned,
    /// `offset(base)`.
    Memory,
    /// An address within 128 KB.
    Branch,
    /// An address within the same 256 MB.
    Jump,
    /// A coprocessor's register, in the `rd` field.
    CopRd,
    /// A coprocessor's register, in the `rt` field.
    CopRt,
    /// The 20 bits that `syscall` and `break` leave to software.
    Code,
    /// The 25 bits of a coprocessor's command.
    Command,
}

impl Operand {
    /// The bits of the word that the operand fills.
    pub fn mask(self) -> u32 {
        match self {
            Self::Rs => 31 << 21,
            Self::Rt | Self::CopRt => 31 << 16,
            Self::Rd | Self::CopRd => 31 << 11,
            Self::Shift => 31 << 6,
            Self::Signed | Self::Unsigned | Self::Branch => 0xffff,
            Self::Memory => 31 << 21 | 0xffff,
            Self::Jump => 0x03ff_ffff,
            Self::Code => 0xf_ffff << 6,
            Self::Command => 0x01ff_ffff,
        }
    }
}

/// A mnemonic, its word with every operand zero, and its operands.
type Form = (&'static str, u32, &'static [Operand]);

/// Every form. An alias comes before the instruction that it is a case of.
#[rustfmt::skip]
pub(crate) const FORMS: &[Form] = {
    use Operand::*;
    const fn op(opcode: u32) -> u32 { opcode << 26 }
    const fn cop(number: u32, rs: u32) -> u32 { op(0x10 + number) | rs << 21 }
    &[
        ("nop", 0, &[]), ("move", 0x21, &[Rd, Rs]), ("negu", 0x23, &[Rd, Rt]), ("not", 0x27, &[Rd, Rs]),
        ("b", op(4), &[Branch]), ("bal", op(1) | 0x11 << 16, &[Branch]),
        ("beqz", op(4), &[Rs, Branch]), ("bnez", op(5), &[Rs, Branch]),
        ("jalr", 31 << 11 | 9, &[Rs]), ("syscall", 0x0c, &[]), ("break", 0x0d, &[]),

        ("sll", 0, &[Rd, Rt, Shift]), ("srl", 2, &[Rd, Rt, Shift]), ("sra", 3, &[Rd, Rt, Shift]),
        ("sllv", 4, &[Rd, Rt, Rs]), ("srlv", 6, &[Rd, Rt, Rs]), ("srav", 7, &[Rd, Rt, Rs]),
        ("jr", 8, &[Rs]), ("jalr", 9, &[Rd, Rs]), ("syscall", 0x0c, &[Code]), ("break", 0x0d, &[Code]),
        ("mfhi", 0x10, &[Rd]), ("mthi", 0x11, &[Rs]), ("mflo", 0x12, &[Rd]), ("mtlo", 0x13, &[Rs]),
        ("mult", 0x18, &[Rs, Rt]), ("multu", 0x19, &[Rs, Rt]),
        ("div", 0x1a, &[Rs, Rt]), ("divu", 0x1b, &[Rs, Rt]),
        ("add", 0x20, &[Rd, Rs, Rt]), ("addu", 0x21, &[Rd, Rs, Rt]),
        ("sub", 0x22, &[Rd, Rs, Rt]), ("subu", 0x23, &[Rd, Rs, Rt]),
        ("and", 0x24, &[Rd, Rs, Rt]), ("or", 0x25, &[Rd, Rs, Rt]),
        ("xor", 0x26, &[Rd, Rs, Rt]), ("nor", 0x27, &[Rd, Rs, Rt]),
        ("slt", 0x2a, &[Rd, Rs, Rt]), ("sltu", 0x2b, &[Rd, Rs, Rt]),

        ("bltz", op(1), &[Rs, Branch]), ("bgez", op(1) | 1 << 16, &[Rs, Branch]),
        ("bltzal", op(1) | 0x10 << 16, &[Rs, Branch]), ("bgezal", op(1) | 0x11 << 16, &[Rs, Branch]),
        ("j", op(2), &[Jump]), ("jal", op(3), &[Jump]),
        ("beq", op(4), &[Rs, Rt, Branch]), ("bne", op(5), &[Rs, Rt, Branch]),
        ("blez", op(6), &[Rs, Branch]), ("bgtz", op(7), &[Rs, Branch]),
        ("addi", op(8), &[Rt, Rs, Signed]), ("addiu", op(9), &[Rt, Rs, Signed]),
        ("slti", op(10), &[Rt, Rs, Signed]), ("sltiu", op(11), &[Rt, Rs, Signed]),
        ("andi", op(12), &[Rt, Rs, Unsigned]), ("ori", op(13), &[Rt, Rs, Unsigned]),
        ("xori", op(14), &[Rt, Rs, Unsigned]), ("lui", op(15), &[Rt, Unsigned]),

        ("lb", op(0x20), &[Rt, Memory]), ("lh", op(0x21), &[Rt, Memory]),
        ("lwl", op(0x22), &[Rt, Memory]), ("lw", op(0x23), &[Rt, Memory]),
        ("lbu", op(0x24), &[Rt, Memory]), ("lhu", op(0x25), &[Rt, Memory]),
        ("lwr", op(0x26), &[Rt, Memory]), ("sb", op(0x28), &[Rt, Memory]),
        ("sh", op(0x29), &[Rt, Memory]), ("swl", op(0x2a), &[Rt, Memory]),
        ("sw", op(0x2b), &[Rt, Memory]), ("swr", op(0x2e), &[Rt, Memory]),

        ("mfc0", cop(0, 0), &[Rt, CopRd]), ("mtc0", cop(0, 4), &[Rt, CopRd]),
        ("rfe", cop(0, 16) | 0x10, &[]),
        ("mfc2", cop(2, 0), &[Rt, CopRd]), ("cfc2", cop(2, 2), &[Rt, CopRd]),
        ("mtc2", cop(2, 4), &[Rt, CopRd]), ("ctc2", cop(2, 6), &[Rt, CopRd]),
        ("cop2", cop(2, 16), &[Command]),
        ("lwc2", op(0x32), &[CopRt, Memory]), ("swc2", op(0x3a), &[CopRt, Memory]),
    ]
};

/// The name of the GTE command in the low six bits of `command`.
pub(crate) fn gte_command_name(command: u32) -> Option<&'static str> {
    #[rustfmt::skip]
    const NAMES: [(u32, &str); 22] = [
        (0x01, "rtps"), (0x06, "nclip"), (0x0c, "op"), (0x10, "dpcs"), (0x11, "intpl"),
        (0x12, "mvmva"), (0x13, "ncds"), (0x14, "cdp"), (0x16, "ncdt"), (0x1b, "nccs"),
        (0x1c, "cc"), (0x1e, "ncs"), (0x20, "nct"), (0x28, "sqr"), (0x29, "dcpl"),
        (0x2a, "dpct"), (0x2d, "avsz3"), (0x2e, "avsz4"), (0x30, "rtpt"), (0x3d, "gpf"),
        (0x3e, "gpl"), (0x3f, "ncct"),
    ];
    let found = NAMES.iter().find(|&&(code, _)| code == command & 63);
    found.map(|&(_, name)| name)
}
