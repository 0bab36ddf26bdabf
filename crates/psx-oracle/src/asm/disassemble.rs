//! Words to text.

use std::fmt;

use crate::isa::syntax::{FORMS, Operand, gte_command_name};
use crate::isa::{Instruction, Op};

/// One disassembled instruction. It displays as `address  word  text`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Where the instruction is.
    pub address: u32,
    /// The instruction as it is stored.
    pub word: u32,
    /// Its text, which [`assemble`](super::assemble) turns back into the same word.
    pub text: String,
    /// Where it branches or jumps to, if the word alone says.
    pub target: Option<u32>,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}  {:08x}  {}", self.address, self.word, self.text)
    }
}

/// Disassembles `word` as the instruction at `address`.
///
/// ```
/// let line = psx_oracle::asm::disassemble(0x8001_0000, 0x8fbf_0014);
/// assert_eq!(line.text, "lw      ra, 0x14(sp)");
/// ```
pub fn disassemble(address: u32, word: u32) -> Line {
    let instruction = Instruction(word);
    let form = FORMS.iter().find(|(_, pattern, operands)| {
        let free = operands
            .iter()
            .fold(0, |bits, operand| bits | operand.mask());
        word & !free == *pattern
    });
    let mut line = Line {
        address,
        word,
        text: format!(".word   {word:#010x}"),
        target: None,
    };
    let Some((mnemonic, _, operands)) = form else {
        return line;
    };
    let target = instruction.target(address.wrapping_add(4));
    let written: Vec<String> = operands
        .iter()
        .map(|&operand| operand_text(operand, instruction, target))
        .collect();
    line.text = format!("{mnemonic:7} {}", written.join(", "));
    line.text.truncate(line.text.trim_end().len());
    if let (Op::GteCommand, Some(name)) = (instruction.op(), gte_command_name(word)) {
        line.text += &format!("  # {name}");
    }
    if matches!(operands.last(), Some(Operand::Branch | Operand::Jump)) {
        line.target = Some(target);
    }
    line
}

fn operand_text(operand: Operand, instruction: Instruction, target: u32) -> String {
    let signed = || number(i64::from(instruction.signed() as i32));
    match operand {
        Operand::Rs => instruction.rs().to_string(),
        Operand::Rt => instruction.rt().to_string(),
        Operand::Rd => instruction.rd().to_string(),
        Operand::Shift => instruction.shift().to_string(),
        Operand::Signed => signed(),
        Operand::Unsigned => number(instruction.unsigned().into()),
        Operand::Memory => format!("{}({})", signed(), instruction.rs()),
        Operand::Branch | Operand::Jump => format!("{target:#010x}"),
        Operand::CopRd => format!("${}", instruction.rd().index()),
        Operand::CopRt => format!("${}", instruction.rt().index()),
        Operand::Code => number((instruction.0 >> 6 & 0xf_ffff).into()),
        Operand::Command => format!("{:#09x}", instruction.gte_command()),
    }
}

fn number(value: i64) -> String {
    match value {
        -9..=9 => value.to_string(),
        ..-9 => format!("-{:#x}", -value),
        _ => format!("{value:#x}"),
    }
}
