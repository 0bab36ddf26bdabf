//! The expressions of a linker's assignments: numbers, names, brackets and C's operators on integers.

const MAX_DEPTH: usize = 64;
const MALFORMED: &str = "write a value from numbers, names, brackets and + - * / % & | ^ ~ << >>";
/// The binary operators, from those that bind least.
const LEVELS: [&[&str]; 6] = [
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// A value, or none if it has a name in it that is not known. An error is its remedy.
type Value<T> = Result<Option<T>, &'static str>;

fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_.$".contains(letter)
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|letter: char| !letter.is_ascii_digit())
        && text.chars().all(is_in_a_word)
        && text != "."
}

pub(super) fn evaluate(text: &str, look_up: &dyn Fn(&str) -> Option<u32>) -> Value<u32> {
    // Nearly every value is a plain address.
    if let Some(address) = text
        .strip_prefix("0x")
        .and_then(|digits| u32::from_str_radix(digits, 16).ok())
    {
        return Ok(Some(address));
    }
    let mut parser = Parser {
        rest: text,
        look_up,
    };
    let value = parser.binary(0, 0)?;
    if !parser.rest.trim().is_empty() {
        return Err(MALFORMED);
    }
    match value {
        Some(value) if !matches!(value >> 32, 0 | 0xffff_ffff) => Err("an address has 32 bits"),
        _ => Ok(value.map(|value| value as u32)),
    }
}

struct Parser<'a> {
    rest: &'a str,
    look_up: &'a dyn Fn(&str) -> Option<u32>,
}

impl Parser<'_> {
    fn eat(&mut self, sign: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(sign);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn binary(&mut self, level: usize, depth: usize) -> Value<u64> {
        let Some(signs) = LEVELS.get(level) else {
            return self.operand(depth);
        };
        let mut value = self.binary(level + 1, depth)?;
        while !self.rest.is_empty()
            && let Some(sign) = signs.iter().find(|sign| self.eat(sign))
        {
            value = match value.zip(self.binary(level + 1, depth)?) {
                Some((left, right)) => Some(
                    apply(sign, left, right).ok_or("do not divide by 0, or shift by over 63")?,
                ),
                None => None,
            };
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Value<u64> {
        if depth > MAX_DEPTH {
            return Err("use fewer brackets");
        }
        if self.eat("-") {
            return Ok(self.operand(depth + 1)?.map(u64::wrapping_neg));
        }
        if self.eat("~") {
            return Ok(self.operand(depth + 1)?.map(|value| !value));
        }
        if self.eat("(") || self.eat("ABSOLUTE(") || self.eat("ABSOLUTE (") {
            let value = self.binary(0, depth + 1)?;
            return if self.eat(")") {
                Ok(value)
            } else {
                Err(MALFORMED)
            };
        }
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(
            text.find(|letter| !is_in_a_word(letter))
                .unwrap_or(text.len()),
        );
        self.rest = rest;
        if is_name(word) && !is_bare_address(word) {
            return Ok((self.look_up)(word).map(u64::from));
        }
        number(word).map(Some)
    }
}

fn apply(sign: &str, left: u64, right: u64) -> Option<u64> {
    match sign {
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&" => Some(left & right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "+" => Some(left.wrapping_add(right)),
        "-" => Some(left.wrapping_sub(right)),
        "*" => Some(left.wrapping_mul(right)),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    }
}

/// Whether `word` is an address of the console's without its `0x`. As a decimal number it would be none.
fn is_bare_address(word: &str) -> bool {
    let top = u32::from_str_radix(word, 16).map(|address| address >> 24);
    word.len() == 8 && matches!(top, Ok(0x1f | 0x80 | 0xa0 | 0xbf))
}

/// Digits alone are decimal, as they are to the linker.
fn number(word: &str) -> Result<u64, &'static str> {
    const PREFIX: &str =
        "write a hexadecimal number with `0x`, and a decimal one with no zero before it";
    let parsed = match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16),
        None if word.is_empty() || word == "." => return Err(MALFORMED),
        None if is_bare_address(word) => u64::from_str_radix(word, 16),
        // The linker would read this as octal, which is seldom meant.
        None if word.starts_with('0') && !word.trim_start_matches('0').is_empty() => {
            return Err(PREFIX);
        }
        None => word.parse(),
    };
    parsed.or(Err(PREFIX))
}
