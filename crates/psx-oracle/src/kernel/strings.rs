//! The C library's functions on strings and blocks of memory. They refuse null pointers, and
//! three of them keep the console's mistakes, since a program's course can depend on those.

use super::Flow;
use super::firmware::label;
use super::guest::length;
use super::layout::TOKEN_BUFFER;
use crate::cpu::timing::Ticks;
use crate::machine::Machine;

/// What a byte costs a console, whose ROM is slow (psx-spx).
const COPY_BYTE: Ticks = Ticks(160);
const FILL_BYTE: Ticks = Ticks(105);

/// The address of the byte at `index`, or 0 for none.
fn pointer(base: u32, index: Option<usize>) -> u32 {
    match index {
        Some(index) if base != 0 => base.wrapping_add(index as u32),
        _ => 0,
    }
}

fn terminated(m: &mut Machine, address: u32) -> Vec<u8> {
    [m.string(address), vec![0]].concat()
}

pub(super) fn strlen(m: &mut Machine, string: u32) -> u32 {
    m.string(string).len() as u32
}

pub(super) fn toupper(_: &mut Machine, byte: u32) -> u32 {
    (byte as u8).to_ascii_uppercase().into()
}

pub(super) fn tolower(_: &mut Machine, byte: u32) -> u32 {
    (byte as u8).to_ascii_lowercase().into()
}

pub(super) fn strcpy(m: &mut Machine, to: u32, from: u32) -> u32 {
    if to == 0 || from == 0 {
        return 0;
    }
    let bytes = terminated(m, from);
    m.set_bytes(to, &bytes);
    to
}

pub(super) fn strncpy(m: &mut Machine, to: u32, from: u32, size: u32) -> u32 {
    if to == 0 || from == 0 {
        return 0;
    }
    let mut bytes = m.string(from);
    bytes.resize(length(size) as usize, 0);
    m.set_bytes(to, &bytes);
    to
}

pub(super) fn strcat(m: &mut Machine, to: u32, from: u32) -> u32 {
    strncat(m, to, from, i32::MAX as u32)
}

pub(super) fn strncat(m: &mut Machine, to: u32, from: u32, most: u32) -> u32 {
    if to == 0 || from == 0 {
        return 0;
    }
    let end = m.string(to).len();
    let mut bytes = m.string(from);
    bytes.truncate(length(most) as usize);
    bytes.push(0);
    m.set_bytes(pointer(to, Some(end)), &bytes);
    to
}

pub(super) fn strcmp(m: &mut Machine, first: u32, second: u32) -> u32 {
    strncmp(m, first, second, i32::MAX as u32)
}

pub(super) fn strncmp(m: &mut Machine, first: u32, second: u32, most: u32) -> u32 {
    if first == 0 || second == 0 {
        return u32::from(first != 0).wrapping_sub((second != 0).into());
    }
    let pairs = terminated(m, first).into_iter().zip(terminated(m, second));
    let differing = pairs.take(length(most) as usize).find(|(a, b)| a != b);
    differing.map_or(0, |(a, b)| (i32::from(a as i8) - i32::from(b as i8)) as u32)
}

pub(super) fn strchr(m: &mut Machine, string: u32, wanted: u32) -> u32 {
    let bytes = terminated(m, string);
    pointer(string, bytes.iter().position(|&byte| byte == wanted as u8))
}

pub(super) fn strrchr(m: &mut Machine, string: u32, wanted: u32) -> u32 {
    let bytes = terminated(m, string);
    pointer(string, bytes.iter().rposition(|&byte| byte == wanted as u8))
}

/// How many bytes at the start of `string` are all in `set`, or all outside it.
fn span(m: &mut Machine, string: u32, set: u32, inside: bool) -> u32 {
    let mut members = [false; 256];
    for byte in m.string(set) {
        members[usize::from(byte)] = true;
    }
    m.string(string)
        .into_iter()
        .take_while(|&byte| members[usize::from(byte)] == inside)
        .count() as u32
}

pub(super) fn strspn(m: &mut Machine, string: u32, set: u32) -> u32 {
    span(m, string, set, true)
}

pub(super) fn strcspn(m: &mut Machine, string: u32, set: u32) -> u32 {
    span(m, string, set, false)
}

/// The mistake: finding nothing in a string that is not empty gives the string.
pub(super) fn strpbrk(m: &mut Machine, string: u32, set: u32) -> u32 {
    let found = string.wrapping_add(span(m, string, set, false));
    match (m.byte(found), m.byte(string)) {
        (0, 0) => 0,
        (0, _) => string,
        _ => found,
    }
}

/// Cuts a copy of the string, of 255 bytes at most. Separators at its start give an empty token.
pub(super) fn strtok(m: &mut Machine, string: u32, separators: u32) -> u32 {
    if string != 0 {
        m.set_byte(TOKEN_BUFFER, 0);
        m.kernel.next_token = strncat(m, TOKEN_BUFFER, string, 255);
    }
    let token = m.kernel.next_token;
    if token == 0 || m.byte(token) == 0 {
        return 0;
    }
    let end = token.wrapping_add(span(m, token, separators, false));
    m.kernel.next_token = end.wrapping_add(span(m, end, separators, true));
    m.set_byte(end, 0);
    token
}

/// The mistake: a partial match is never backed out of, so `aab` is not found in `aaab`.
pub(super) fn strstr(m: &mut Machine, string: u32, part: u32) -> u32 {
    let whole = m.string(string);
    let part = m.string(part);
    let mut at = 0;
    while at < whole.len() {
        let matched = whole[at..]
            .iter()
            .zip(&part)
            .take_while(|(a, b)| a == b)
            .count();
        if matched == part.len() {
            return pointer(string, Some(at));
        }
        at += matched.max(1);
    }
    0
}

/// How many of `size` bytes are done before a device next needs attention, at `each` a byte.
fn work_on(m: &mut Machine, size: u32, each: Ticks) -> u32 {
    let count = length(size).min((m.time_slice().0 / each.0) as u32 + 1);
    m.kernel.spent += Ticks(each.0 * u64::from(count));
    count
}

/// A byte at a time from the front, so an overlap repeats its first bytes. It goes in steps, since
/// a program can race it against DMA.
pub(super) fn copy_forwards(m: &mut Machine, to: u32, from: u32, size: u32, result: u32) -> Flow {
    let count = work_on(m, size, COPY_BYTE);
    for offset in 0..count {
        m.set_byte(to.wrapping_add(offset), m.byte(from.wrapping_add(offset)));
    }
    let left = length(size) - count;
    if left == 0 {
        return Flow::Return(result);
    }
    m.set_arguments(&[
        to.wrapping_add(count),
        from.wrapping_add(count),
        left,
        result,
    ]);
    Flow::Jump(label("copy_forwards"))
}

pub(super) fn fill(m: &mut Machine, to: u32, byte: u32, size: u32, result: u32) -> Flow {
    let count = work_on(m, size, FILL_BYTE);
    m.place_bytes(to, &vec![byte as u8; count as usize]);
    let left = length(size) - count;
    if left == 0 {
        return Flow::Return(result);
    }
    m.set_arguments(&[to.wrapping_add(count), byte, left, result]);
    Flow::Jump(label("fill"))
}

pub(super) fn memcpy(m: &mut Machine, to: u32, from: u32, size: u32) -> Flow {
    if to == 0 {
        return Flow::Return(0);
    }
    copy_forwards(m, to, from, size, to)
}

pub(super) fn bcopy(m: &mut Machine, from: u32, to: u32, size: u32) -> Flow {
    if from == 0 {
        return Flow::Return(0);
    }
    copy_forwards(m, to, from, size, from)
}

pub(super) fn memmove(m: &mut Machine, to: u32, from: u32, size: u32) -> u32 {
    if to != 0 {
        let bytes: Vec<u8> = (0..length(size))
            .map(|offset| m.byte(from.wrapping_add(offset)))
            .collect();
        m.place_bytes(to, &bytes);
        m.kernel.spent += Ticks(COPY_BYTE.0 * bytes.len() as u64);
    }
    to
}

pub(super) fn memset(m: &mut Machine, to: u32, byte: u32, size: u32) -> Flow {
    if to == 0 || length(size) == 0 {
        return Flow::Return(0);
    }
    fill(m, to, byte, size, to)
}

pub(super) fn bzero(m: &mut Machine, to: u32, size: u32) -> Flow {
    memset(m, to, 0, size)
}

/// The mistake: the result compares the bytes after the first pair that differs.
pub(super) fn memcmp(m: &mut Machine, first: u32, second: u32, size: u32) -> u32 {
    if first == 0 || second == 0 {
        return 0;
    }
    let mut pairs = m.bytes(first, size).into_iter().zip(m.bytes(second, size));
    pairs.position(|(a, b)| a != b).map_or(0, |index| {
        let after = |base: u32| u32::from(m.byte(pointer(base, Some(index + 1))));
        after(first).wrapping_sub(after(second))
    })
}

pub(super) fn memchr(m: &mut Machine, block: u32, wanted: u32, size: u32) -> u32 {
    let bytes = m.bytes(block, size);
    pointer(block, bytes.iter().position(|&byte| byte == wanted as u8))
}

/// Exchanges two elements, for `qsort`.
pub(super) fn swap(m: &mut Machine, first: u32, second: u32, size: u32) {
    let was_first = m.bytes(first, size);
    let was_second = m.bytes(second, size);
    m.set_bytes(first, &was_second);
    m.set_bytes(second, &was_first);
}
