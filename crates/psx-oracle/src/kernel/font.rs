//! The ROM's character sets.
//!
//! `font.bin` is the 14-pixel Shinonome font, by Yasuyuki Furukawa and the /efont/ project, who
//! have put it in the public domain. `cargo xtask font` makes it from Debian's `xfonts-shinonome`.

use super::FAILED;
use crate::machine::Machine;

/// The symbols and then the kanji, 16 by 15 pixels; then codes 0x21 to 0x7f, 8 by 15.
pub(super) const GLYPHS: &[u8] = include_bytes!("font.bin");
pub(super) const ADDRESS: u32 = 0xbfc6_6000;
const GLYPH_SIZE: u32 = 30;

/// The runs of Shift JIS codes that have a symbol, first and last. The ROM has no gaps between them.
#[rustfmt::skip]
const SYMBOL_RUNS: [(u16, u16); 19] = [
    (0x8140, 0x817e), (0x8180, 0x81ac), (0x81b8, 0x81bf), (0x81c8, 0x81ce), (0x81da, 0x81e8),
    (0x81f0, 0x81f7), (0x81fc, 0x81fc), (0x824f, 0x8258), (0x8260, 0x8279), (0x8281, 0x829a),
    (0x829f, 0x82f1), (0x8340, 0x837e), (0x8380, 0x8396), (0x839f, 0x83b6), (0x83bf, 0x83d6),
    (0x8440, 0x8460), (0x8470, 0x847e), (0x8480, 0x8491), (0x849f, 0x84be),
];
const SYMBOLS: u32 = 524;
const FIRST_KANJI: u16 = 0x889f;

enum Glyph {
    Symbol(u32),
    Kanji(u32),
}

fn glyph(code: u16) -> Option<Glyph> {
    match code {
        0x8140..=0x84be => Some(Glyph::Symbol(symbol_index(code))),
        FIRST_KANJI..=0x9872 => Some(Glyph::Kanji(ordinal(code) - ordinal(FIRST_KANJI))),
        _ => None,
    }
}

/// A code in a gap counts on from the run before it.
fn symbol_index(code: u16) -> u32 {
    let run = SYMBOL_RUNS.partition_point(|&(first, _)| first <= code) - 1;
    let earlier = SYMBOL_RUNS[..run]
        .iter()
        .map(|(first, last)| last - first + 1);
    let (first, _) = SYMBOL_RUNS[run];
    (earlier.sum::<u16>() + (code - first)).into()
}

/// A first byte has 188 codes: second bytes 0x40 to 0xfc, less 0x7f.
fn ordinal(code: u16) -> u32 {
    let [first, second] = code.to_be_bytes().map(u32::from);
    first * 188 + second - u32::from(second > 0x7f)
}

/// `Krom2RawAdd`.
pub(super) fn address_of(_: &mut Machine, code: u32) -> u32 {
    match glyph(code as u16) {
        Some(Glyph::Symbol(index)) => ADDRESS + GLYPH_SIZE * index,
        Some(Glyph::Kanji(index)) => ADDRESS + GLYPH_SIZE * (SYMBOLS + index),
        None => FAILED,
    }
}

/// `Krom2Offset`: the glyph's number in its own set.
pub(super) fn index_of(_: &mut Machine, code: u32) -> u32 {
    match glyph(code as u16) {
        Some(Glyph::Symbol(index) | Glyph::Kanji(index)) => index,
        None => 0,
    }
}
