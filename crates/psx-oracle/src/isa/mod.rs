//! The R3000A's instruction set: what a word means, with no machine to run it on.

mod register;
pub(crate) mod syntax;

pub use register::{Reg, UnknownRegister};

/// The primary opcode, reserved on the real CPU, by which the kernel's ROM calls into Rust.
pub(crate) const HOST_OPCODE: u32 = 0x3f;

/// What an instruction does, apart from its operands.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Sll, Srl, Sra, Sllv, Srlv, Srav,
    Add, Addu, Sub, Subu, And, Or, Xor, Nor, Slt, Sltu,
    Addi, Addiu, Slti, Sltiu, Andi, Ori, Xori, Lui,
    Mfhi, Mthi, Mflo, Mtlo, Mult, Multu, Div, Divu,
    J, Jal, Jr, Jalr, Beq, Bne, Blez, Bgtz,
    /// `bltz`, `bgez` and their linking forms.
    BranchOnSign,
    Lb, Lh, Lwl, Lw, Lbu, Lhu, Lwr, Sb, Sh, Swl, Sw, Swr,
    /// `mfc2` and `cfc2`.
    FromGte,
    /// `mtc2` and `ctc2`.
    ToGte,
    GteCommand, Lwc2, Swc2,
    /// Any other coprocessor instruction.
    Coprocessor,
    Syscall, Break, Host, Reserved,
}

#[rustfmt::skip]
const PRIMARY: [Op; 64] = {
    use Op::{Coprocessor as Cop, Reserved as No, *};
    [
        No,   BranchOnSign, J,    Jal,   Beq,  Bne, Blez, Bgtz,
        Addi, Addiu,        Slti, Sltiu, Andi, Ori, Xori, Lui,
        Cop,  Cop,          Cop,  Cop,   No,   No,  No,   No,
        No,   No,           No,   No,    No,   No,  No,   No,
        Lb,   Lh,           Lwl,  Lw,    Lbu,  Lhu, Lwr,  No,
        Sb,   Sh,           Swl,  Sw,    No,   No,  Swr,  No,
        Cop,  Cop,          Lwc2, Cop,   No,   No,  No,   No,
        Cop,  Cop,          Swc2, Cop,   No,   No,  No,   Host,
    ]
};

#[rustfmt::skip]
const SECONDARY: [Op; 64] = {
    use Op::{Reserved as No, *};
    [
        Sll,  No,    Srl,  Sra,  Sllv,    No,    Srlv, Srav,
        Jr,   Jalr,  No,   No,   Syscall, Break, No,   No,
        Mfhi, Mthi,  Mflo, Mtlo, No,      No,    No,   No,
        Mult, Multu, Div,  Divu, No,      No,    No,   No,
        Add,  Addu,  Sub,  Subu, And,     Or,    Xor,  Nor,
        No,   No,    Slt,  Sltu, No,      No,    No,   No,
        No,   No,    No,   No,   No,      No,    No,   No,
        No,   No,    No,   No,   No,      No,    No,   No,
    ]
};

impl Op {
    /// Whether a delay slot follows.
    pub fn is_branch(self) -> bool {
        use Op::*;
        matches!(
            self,
            J | Jal | Jr | Jalr | Beq | Bne | Blez | Bgtz | BranchOnSign
        )
    }

    /// Whether the result reaches its register one instruction late.
    pub fn is_delayed(self) -> bool {
        use Op::*;
        matches!(self, Lb | Lh | Lwl | Lw | Lbu | Lhu | Lwr | FromGte)
    }

    pub fn is_load(self) -> bool {
        use Op::*;
        matches!(self, Lb | Lh | Lwl | Lw | Lbu | Lhu | Lwr | Lwc2)
    }

    pub fn is_store(self) -> bool {
        use Op::*;
        matches!(self, Sb | Sh | Swl | Sw | Swr | Swc2)
    }

    /// Whether it traps, calls the kernel or works the system's coprocessor.
    pub fn is_system(self) -> bool {
        use Op::*;
        matches!(self, Coprocessor | Syscall | Break | Host | Reserved)
    }

    /// The bytes that an aligned load or store moves.
    pub fn width(self) -> u32 {
        match self {
            Op::Lb | Op::Lbu | Op::Sb => 1,
            Op::Lh | Op::Lhu | Op::Sh => 2,
            _ => 4,
        }
    }
}

/// One word of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instruction(pub u32);

impl Instruction {
    /// `jr ra`.
    pub const RETURN: Self = Self(0x03e0_0008);

    #[inline(always)]
    pub fn op(self) -> Op {
        match self.opcode() {
            0 => SECONDARY[self.0 as usize & 63],
            0x12 => match self.rs().index() {
                0 | 2 => Op::FromGte,
                4 | 6 => Op::ToGte,
                16.. => Op::GteCommand,
                _ => Op::Coprocessor,
            },
            opcode => PRIMARY[opcode as usize],
        }
    }

    pub fn opcode(self) -> u32 {
        self.0 >> 26
    }

    pub fn rs(self) -> Reg {
        Reg::from_field(self.0 >> 21)
    }

    pub fn rt(self) -> Reg {
        Reg::from_field(self.0 >> 16)
    }

    pub fn rd(self) -> Reg {
        Reg::from_field(self.0 >> 11)
    }

    pub fn shift(self) -> u32 {
        self.0 >> 6 & 31
    }

    /// The immediate, zero-extended.
    pub fn unsigned(self) -> u32 {
        self.0 & 0xffff
    }

    /// The immediate, sign-extended.
    pub fn signed(self) -> u32 {
        self.0 as i16 as u32
    }

    /// The GTE register of a move, with the control registers numbered from 32.
    pub fn gte_register(self) -> u32 {
        (self.0 >> 11 & 31) | (self.0 >> 17 & 32)
    }

    /// The low 25 bits, which the GTE decodes.
    pub fn gte_command(self) -> u32 {
        self.0 & 0x01ff_ffff
    }

    /// Where a branch or a direct jump goes, given the address of its delay slot.
    pub fn target(self, slot: u32) -> u32 {
        match self.op() {
            Op::J | Op::Jal => (slot & 0xf000_0000) | (self.0 & 0x03ff_ffff) << 2,
            _ => slot.wrapping_add(self.signed() << 2),
        }
    }

    /// Whether a conditional branch is taken, given `rs` and `rt`.
    #[inline(always)]
    pub fn is_taken(self, s: u32, t: u32) -> bool {
        match self.op() {
            Op::Beq => s == t,
            Op::Bne => s != t,
            Op::Blez => s as i32 <= 0,
            Op::Bgtz => s as i32 > 0,
            _ => (s as i32 >= 0) == self.branches_if_positive(),
        }
    }

    /// Whether an [`Op::BranchOnSign`] is taken for zero and above. Only one bit is decoded.
    pub fn branches_if_positive(self) -> bool {
        self.0 & 1 << 16 != 0
    }

    /// The register that receives a return address, taken or not.
    pub fn link(self) -> Option<Reg> {
        match self.op() {
            Op::Jal => Some(Reg::RA),
            Op::Jalr => Some(self.rd()),
            Op::BranchOnSign if self.rt().index() & 0x1e == 0x10 => Some(Reg::RA),
            _ => None,
        }
    }

    /// Whether the instruction may depend on `reg`.
    pub fn reads(self, reg: Reg) -> bool {
        use Op::*;
        let rs = self.rs() == reg;
        let rt = self.rt() == reg;
        match self.op() {
            Lui | Mfhi | Mflo | J | Jal | FromGte | GteCommand => false,
            Sll | Srl | Sra | ToGte => rt,
            Addi | Addiu | Slti | Sltiu | Andi | Ori | Xori | Mthi | Mtlo | Jr | Jalr | Blez
            | Bgtz | BranchOnSign | Lb | Lh | Lw | Lbu | Lhu | Lwc2 | Swc2 => rs,
            Sllv | Srlv | Srav | Add | Addu | Sub | Subu | And | Or | Xor | Nor | Slt | Sltu
            | Mult | Multu | Div | Divu | Beq | Bne | Lwl | Lwr | Sb | Sh | Swl | Sw | Swr => {
                rs || rt
            }
            Coprocessor | Syscall | Break | Host | Reserved => true,
        }
    }

    /// Whether, just after a load to `reg`, the instruction is affected by its delay: it reads the
    /// old value, or is another load to `reg`, which cancels the first.
    pub fn sees_load_to(self, reg: Reg) -> bool {
        self.reads(reg) || self.op().is_delayed() && self.rt() == reg
    }

    /// The general register that the instruction writes, at once or late; `zero` for none.
    /// [`Op::Coprocessor`] and [`Op::Host`] are not covered.
    pub fn destination(self) -> Reg {
        use Op::*;
        match self.op() {
            Sll | Srl | Sra | Sllv | Srlv | Srav | Add | Addu | Sub | Subu | And | Or | Xor
            | Nor | Slt | Sltu | Mfhi | Mflo => self.rd(),
            Addi | Addiu | Slti | Sltiu | Andi | Ori | Xori | Lui => self.rt(),
            op if op.is_delayed() => self.rt(),
            _ => self.link().unwrap_or(Reg::ZERO),
        }
    }
}
