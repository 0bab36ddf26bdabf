//! A small MIPS assembler and disassembler, for patches, stand-in programs and listings.
//!
//! ```
//! let program = psx_oracle::asm::assemble(0x8001_0000, "
//!     double: jr ra
//!             addu v0, a0, a0     # delay slots are yours to fill
//!     table:  .word double, 7
//! ")?;
//! assert_eq!(program.label("table"), Some(0x8001_0008));
//! assert_eq!(program.bytes().len(), 16);
//! # Ok::<(), psx_oracle::asm::AsmError>(())
//! ```
//!
//! | Part | Syntax |
//! |---|---|
//! | Statements | One a line, or parted by `;`. `#` starts a comment. Nothing is reordered and no `nop` is added |
//! | Names | `label:`, `NAME = value`, and numbered labels (`1:`, used as `1f` or `1b`) |
//! | Values | Sums and differences of numbers (`12`, `0xc`, `'c'`) and names; `%hi(value)`, `%lo(value)` |
//! | Aliases | `nop move li la b bal beqz bnez not negu`. `la` is two words; `li` is one if its value is known by then and fits |
//! | Coprocessors | `mfc0 t0, $12`, `ctc2 t0, $24`, `lwc2 $0, 4(a0)`, `cop2 0x0180001` |
//! | Data | `.word .half .byte .ascii .asciz .space BYTES .align BYTES .org ADDRESS` |

mod disassemble;
mod encode;
mod names;
mod source;

use std::collections::BTreeMap;

use psx_disc::Exe;

pub use disassemble::{Line, disassemble};

use crate::symbols::Symbols;
use names::Names;
use source::Statement;

/// The most that a program may assemble to: the console's RAM.
const MAX_BYTES: usize = 2 << 20;

/// A statement that cannot be assembled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
#[error("line {line}, `{statement}`: {cause}")]
#[non_exhaustive]
pub struct AsmError {
    /// The line of the source, from 1.
    pub line: usize,
    /// The statement.
    pub statement: String,
    /// What is wrong with it, and what would be right.
    pub cause: String,
}

/// Assembled code and data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    origin: u32,
    bytes: Vec<u8>,
    labels: BTreeMap<String, u32>,
}

impl Program {
    /// The address of the first byte.
    pub fn origin(&self) -> u32 {
        self.origin
    }

    /// The code and data.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The address of a label.
    pub fn label(&self, name: &str) -> Option<u32> {
        self.labels.get(name).copied()
    }

    /// Every label, as symbols.
    pub fn symbols(&self) -> Symbols {
        let labels = self.labels.iter();
        labels.map(|(name, &at)| (name.as_str(), at)).collect()
    }

    /// The program as an executable. It starts at the label `start`, or else at its first byte.
    pub fn to_exe(&self) -> Exe {
        let entry = self.label("start").unwrap_or(self.origin);
        Exe::new(self.origin, entry, self.bytes.clone())
    }
}

/// Assembles `source` to run at `origin`. The result may be 2 MB at most.
pub fn assemble(origin: u32, source: &str) -> Result<Program, AsmError> {
    assemble_with(origin, source, &Symbols::default())
}

/// As [`assemble`], with `symbols` for the names that the source does not define.
pub fn assemble_with(origin: u32, source: &str, symbols: &Symbols) -> Result<Program, AsmError> {
    let statements = source::statements(source);
    let mut names = Names::new(symbols);
    // The first pass places the labels; the second, knowing them all, writes the real words.
    pass(origin, &statements, &mut names)?;
    names.complete();
    let bytes = pass(origin, &statements, &mut names)?;
    Ok(Program {
        origin,
        bytes,
        labels: names.into_labels(),
    })
}

fn pass(
    origin: u32,
    statements: &[Statement<'_>],
    names: &mut Names<'_>,
) -> Result<Vec<u8>, AsmError> {
    let mut bytes = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        names.move_to(index);
        let address = origin.wrapping_add(bytes.len() as u32);
        let mut add = || {
            let more = encode::statement(statement.text, address, names)?;
            if bytes.len() + more.len() > MAX_BYTES {
                return Err("the program outgrows the console's 2 MB; make it smaller".to_owned());
            }
            bytes.extend(more);
            Ok(())
        };
        add().map_err(|cause| AsmError {
            line: statement.line,
            statement: statement.text.to_owned(),
            cause,
        })?;
    }
    Ok(bytes)
}
