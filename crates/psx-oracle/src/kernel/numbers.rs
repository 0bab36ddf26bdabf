//! Numbers from text, and the random generator.

use super::Arguments;
use crate::machine::Machine;

const NOT_A_DIGIT: u32 = 9_999_999;

fn digit(byte: u8) -> u32 {
    char::from(byte).to_digit(36).unwrap_or(NOT_A_DIGIT)
}

pub(super) fn todigit(_: &mut Machine, [byte, ..]: Arguments) -> u32 {
    digit(byte as u8)
}

/// How the three parsers differ.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Unsigned,
    Signed,
    /// A leading zero means octal; elsewhere that takes the letter `o`.
    Atoi,
}

/// The number at `address`, and the address after it. A prefix overrides `base`.
fn parse(m: &mut Machine, address: u32, base: u32, dialect: Dialect) -> (u32, u32) {
    let text = m.string(address).to_ascii_lowercase();
    let blanks = text
        .iter()
        .take_while(|byte| matches!(byte, 9..=13 | b' '))
        .count();
    let (negative, unsigned) = match &text[blanks..] {
        [b'-', rest @ ..] if dialect != Dialect::Unsigned => (true, rest),
        all => (false, all),
    };
    let (base, digits) = match unsigned {
        [b'0', b'x', rest @ ..] => (16, rest),
        [b'0', b'b', rest @ ..] => (2, rest),
        [b'0', rest @ ..] if dialect == Dialect::Atoi => (8, rest),
        [b'o', rest @ ..] if dialect != Dialect::Atoi => (8, rest),
        all => (if (2..=36).contains(&base) { base } else { 10 }, all),
    };
    let count = digits
        .iter()
        .take_while(|&&byte| digit(byte) < base)
        .count();
    let value = digits[..count].iter().fold(0_u32, |value, &byte| {
        value.wrapping_mul(base).wrapping_add(digit(byte))
    });
    let end = address.wrapping_add((text.len() - digits.len() + count) as u32);
    (
        if negative {
            value.wrapping_neg()
        } else {
            value
        },
        end,
    )
}

fn parse_reporting_end(
    m: &mut Machine,
    [text, end_pointer, base, _]: Arguments,
    dialect: Dialect,
) -> u32 {
    let (value, end) = parse(m, text, base, dialect);
    if text != 0 && end_pointer != 0 {
        m.set_field(end_pointer, 0, end);
    }
    value
}

pub(super) fn strtol(m: &mut Machine, arguments: Arguments) -> u32 {
    parse_reporting_end(m, arguments, Dialect::Signed)
}

pub(super) fn strtoul(m: &mut Machine, arguments: Arguments) -> u32 {
    parse_reporting_end(m, arguments, Dialect::Unsigned)
}

pub(super) fn atoi(m: &mut Machine, [text, ..]: Arguments) -> u32 {
    parse(m, text, 10, Dialect::Atoi).0
}

pub(super) fn atob(m: &mut Machine, [text, result, ..]: Arguments) -> u32 {
    let (value, end) = parse(m, text, 10, Dialect::Signed);
    m.set_field(result, 0, value);
    end
}

pub(super) fn rand(m: &mut Machine, _: Arguments) -> u32 {
    m.kernel.random = m
        .kernel
        .random
        .wrapping_mul(0x41c6_4e6d)
        .wrapping_add(12345);
    m.kernel.random >> 16 & 0x7fff
}

pub(super) fn srand(m: &mut Machine, [seed, ..]: Arguments) -> u32 {
    m.kernel.random = seed;
    0
}
