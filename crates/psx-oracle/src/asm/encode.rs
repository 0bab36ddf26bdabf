//! One statement to bytes. An error here is only the cause; the caller adds the place.

use std::ops::RangeInclusive;

use super::MAX_BYTES;
use super::names::Names;
use super::source::{is_name, literal, split};
use crate::isa::Reg;
use crate::isa::syntax::{FORMS, Operand};

const ADDIU: u32 = 9;
const ORI: u32 = 13;
const LUI: u32 = 15;
const DIRECTIVES: &str = ".word, .half, .byte, .ascii, .asciz, .space, .align or .org";

pub(super) fn statement(
    text: &str,
    address: u32,
    names: &mut Names<'_>,
) -> Result<Vec<u8>, String> {
    if let Some(label) = text.strip_suffix(':').filter(|label| is_name(label)) {
        names.define(label, address, true)?;
        return Ok(Vec::new());
    }
    if let [name, value] = split(text, '=')[..]
        && is_name(name)
    {
        names.define(name, names.early_value(value)?, false)?;
        return Ok(Vec::new());
    }
    let (mnemonic, operands) = match text.split_once(char::is_whitespace) {
        Some((mnemonic, rest)) => (mnemonic, split(rest, ',')),
        None => (text, Vec::new()),
    };
    let mnemonic = mnemonic.to_ascii_lowercase();
    let encoder = Encoder { address, names };
    if mnemonic.starts_with('.') {
        return encoder.directive(&mnemonic, &operands);
    }
    if !address.is_multiple_of(4) {
        return Err("an instruction must start on a word; put `.align 4` before it".to_owned());
    }
    let words = match (mnemonic.as_str(), &operands[..]) {
        ("li" | "la", &[reg, value]) => encoder.load_constant(reg, value, mnemonic == "li")?,
        ("li" | "la", _) => return Err(format!("`{mnemonic}` takes a register and a value")),
        _ => vec![encoder.instruction(&mnemonic, &operands)?],
    };
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

struct Encoder<'a> {
    address: u32,
    names: &'a Names<'a>,
}

impl Encoder<'_> {
    fn directive(&self, name: &str, operands: &[&str]) -> Result<Vec<u8>, String> {
        let zeros = |count: u32| match count as usize {
            count @ ..=MAX_BYTES => Ok(vec![0; count]),
            _ => Err("this goes backwards or skips more than 2 MB; check the value".to_owned()),
        };
        match (name, operands) {
            (".word", [_, ..]) => self.integers(operands, 4, i32::MIN..=i32::MAX),
            (".half", [_, ..]) => self.integers(operands, 2, -0x8000..=0xffff),
            (".byte", [_, ..]) => self.integers(operands, 1, -0x80..=0xff),
            (".ascii", [text]) => literal(text, '"'),
            (".asciz", [text]) => Ok([literal(text, '"')?, vec![0]].concat()),
            (".space", [count]) => zeros(self.names.early_value(count)?),
            (".org", [to]) => zeros(self.names.early_value(to)?.wrapping_sub(self.address)),
            (".align", [to]) => match self.names.early_value(to)? {
                to if to.is_power_of_two() => zeros(self.address.wrapping_neg() & (to - 1)),
                _ => Err("the alignment is in bytes, and must be a power of two".to_owned()),
            },
            _ => Err(format!("expected {DIRECTIVES}, with its operand")),
        }
    }

    fn integers(
        &self,
        operands: &[&str],
        size: usize,
        range: RangeInclusive<i32>,
    ) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        for text in operands {
            bytes.extend(&self.within(text, range.clone())?.to_le_bytes()[..size]);
        }
        Ok(bytes)
    }

    fn load_constant(&self, reg: &str, value: &str, shorten: bool) -> Result<Vec<u32>, String> {
        let reg = register(reg)?;
        let value = self.names.value(value)?;
        let high = value.bits >> 16;
        let low = value.bits & 0xffff;
        let word = |opcode: u32, rs: u32, half: u32| opcode << 26 | rs << 21 | reg << 16 | half;

        let short = shorten && value.known_early;
        Ok(match value.bits as i32 {
            -0x8000..=0x7fff if short => vec![word(ADDIU, 0, low)],
            0..=0xffff if short => vec![word(ORI, 0, low)],
            _ if short && low == 0 => vec![word(LUI, 0, high)],
            _ => vec![word(LUI, 0, high), word(ORI, reg, low)],
        })
    }

    fn instruction(&self, mnemonic: &str, operands: &[&str]) -> Result<u32, String> {
        let mut forms = FORMS.iter().filter(|&&(name, ..)| name == mnemonic);
        let Some((_, _, usual)) = forms.clone().next_back() else {
            let remedy = psx_files::suggest(mnemonic, FORMS.iter().map(|&(name, ..)| name));
            return Err(format!("no such instruction; {remedy}"));
        };
        let (_, pattern, kinds) = forms
            .find(|(.., kinds)| kinds.len() == operands.len())
            .ok_or_else(|| format!("`{mnemonic}` takes {} operands", usual.len()))?;
        let mut fields = kinds.iter().zip(operands);
        fields.try_fold(*pattern, |word, (&kind, text)| {
            let mask = kind.mask();
            Ok(word | self.operand(kind, text)? << mask.trailing_zeros() & mask)
        })
    }

    /// The operand's bits, before they are shifted into place.
    fn operand(&self, kind: Operand, text: &str) -> Result<u32, String> {
        match kind {
            Operand::Rs | Operand::Rt | Operand::Rd => register(text),
            Operand::CopRd | Operand::CopRt => self.within(text.trim_start_matches('$'), 0..=31),
            Operand::Shift => self.within(text, 0..=31),
            Operand::Signed => self.within(text, -0x8000..=0x7fff),
            Operand::Unsigned => self.within(text, 0..=0xffff),
            Operand::Code => self.within(text, 0..=0xf_ffff),
            Operand::Command => self.within(text, 0..=0x01ff_ffff),
            Operand::Memory => {
                let (offset, base) = text
                    .strip_suffix(')')
                    .and_then(|rest| rest.rsplit_once('('))
                    .ok_or_else(|| format!("`{text}` must be written `offset(register)`"))?;
                let offset = match offset.trim() {
                    "" => 0,
                    offset => self.operand(Operand::Signed, offset)?,
                };
                Ok(register(base)? << 21 | offset & 0xffff)
            }
            Operand::Branch | Operand::Jump => self.target(kind, text),
        }
    }

    fn target(&self, kind: Operand, text: &str) -> Result<u32, String> {
        let target = self.names.value(text)?.bits;
        let slot = self.address.wrapping_add(4);
        let distance = target.wrapping_sub(slot) as i32 >> 2;
        let (bits, in_reach) = match kind {
            Operand::Branch => (distance as u32, i16::try_from(distance).is_ok()),
            // A jump keeps the segment that it runs in, so any mirror of the target will do.
            _ => (target >> 2, (target ^ slot) & 1 << 28 == 0),
        };
        if self.names.is_complete() && !(in_reach && target.is_multiple_of(4)) {
            return Err(format!(
                "{target:#x} is unaligned or out of reach; go there through a register"
            ));
        }
        Ok(bits)
    }

    fn within(&self, text: &str, range: RangeInclusive<i32>) -> Result<u32, String> {
        let bits = self.names.value(text)?.bits;
        if self.names.is_complete() && !range.contains(&(bits as i32)) {
            let (low, high) = range.into_inner();
            return Err(format!("`{text}` does not fit; use {low} to {high}"));
        }
        Ok(bits)
    }
}

fn register(text: &str) -> Result<u32, String> {
    let reg = text.parse::<Reg>().map_err(|error| error.to_string())?;
    Ok(reg.index() as u32)
}
