//! Numbers from text, and the random generator.

use super::layout::RANDOM_SEED;
use crate::machine::Machine;

const NOT_A_DIGIT: u32 = 9_999_999;

fn digit(byte: u8) -> u32 {
    char::from(byte).to_digit(36).unwrap_or(NOT_A_DIGIT)
}

pub(super) fn todigit(_: &mut Machine, byte: u32) -> u32 {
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

struct Number {
    value: u32,
    /// The address after its last digit.
    end: u32,
}

/// The number at `address`. A prefix overrides `base`.
fn parse(m: &mut Machine, address: u32, base: u32, dialect: Dialect) -> Number {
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
    let sign = if negative { -1 } else { 1 };
    let value = value.wrapping_mul(sign as u32);
    Number { value, end }
}

fn parse_reporting_end(m: &mut Machine, text: u32, end: u32, base: u32, dialect: Dialect) -> u32 {
    let number = parse(m, text, base, dialect);
    if text != 0 && end != 0 {
        m.set_field(end, 0, number.end);
    }
    number.value
}

pub(super) fn strtol(m: &mut Machine, text: u32, end: u32, base: u32) -> u32 {
    parse_reporting_end(m, text, end, base, Dialect::Signed)
}

pub(super) fn strtoul(m: &mut Machine, text: u32, end: u32, base: u32) -> u32 {
    parse_reporting_end(m, text, end, base, Dialect::Unsigned)
}

pub(super) fn atoi(m: &mut Machine, text: u32) -> u32 {
    parse(m, text, 10, Dialect::Atoi).value
}

pub(super) fn atob(m: &mut Machine, text: u32, result: u32) -> u32 {
    let number = parse(m, text, 10, Dialect::Signed);
    m.set_field(result, 0, number.value);
    number.end
}

pub(super) fn abs(_: &mut Machine, value: u32) -> u32 {
    (value as i32).unsigned_abs()
}

pub(super) fn rand(m: &mut Machine) -> u32 {
    let seed = m
        .field(RANDOM_SEED, 0)
        .wrapping_mul(0x41c6_4e6d)
        .wrapping_add(12345);
    srand(m, seed);
    seed >> 16 & 0x7fff
}

pub(super) fn srand(m: &mut Machine, seed: u32) {
    m.set_field(RANDOM_SEED, 0, seed);
}
