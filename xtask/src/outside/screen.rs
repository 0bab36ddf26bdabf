//! Reading the tables that test programs draw.

use std::collections::HashMap;

const SIDE: usize = 8;
/// The corner of video memory that is read. Some rows run off the right of the screen.
const WIDTH: usize = 384;
const HEIGHT: usize = 240;
/// A pixel without its mask bit, which the font sets on its background.
const COLOUR: u16 = 0x7fff;

/// The letters and digits at the top left of video memory, a line for each row of them. `font` has
/// 8 by 8 halfwords for each ASCII code.
pub fn text(vram: &[u16], font: &[u8]) -> String {
    let bits = |lit: &dyn Fn(usize) -> bool| {
        (0..SIDE * SIDE).fold(0_u64, |bits, n| bits << 1 | u64::from(lit(n)))
    };
    let letters: HashMap<u64, char> = (font.chunks_exact(2 * SIDE * SIDE).zip('\0'..='z'))
        .filter(|(_, letter)| letter.is_ascii_alphanumeric())
        .map(|(glyph, letter)| (bits(&|n| glyph[2 * n] != 0), letter))
        .collect();

    let mut text = String::new();
    for y in 0..HEIGHT {
        let mut line = String::new();
        let mut word_end = 0;
        for x in 0..WIDTH {
            let cell = bits(&|n| vram[(y + n / SIDE) * 1024 + x + n % SIDE] & COLOUR != 0);
            if let Some(&letter) = letters.get(&cell) {
                line.extend((x != word_end).then_some(' '));
                line.push(letter);
                word_end = x + SIDE;
            }
        }
        if !line.is_empty() {
            text += line.trim();
            text.push('\n');
        }
    }
    text
}

/// One of the oracle's figures, and a console's.
#[derive(Debug, PartialEq, Eq)]
pub struct Figure {
    pub row: String,
    pub ours: u32,
    pub console: u32,
}

/// The figures in the rows of `text` that end in as many decimal numbers as `columns` has words.
/// Those words are `ours`, `console`, and any other for a column to pass over.
pub fn figures(text: &str, columns: &str) -> Vec<Figure> {
    let columns: Vec<&str> = columns.split(' ').collect();
    // Eight digits are a register, in hexadecimal.
    let decimal = |word: &&str| {
        if word.len() < 8 {
            word.parse::<u32>().ok()
        } else {
            None
        }
    };
    let mut figures = Vec::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let (name, numbers) = words.split_at(words.len().saturating_sub(columns.len()));
        let numbers: Vec<u32> = numbers.iter().filter_map(decimal).collect();
        if numbers.len() < columns.len() {
            continue;
        }
        let under = |heading: &'static str| {
            let cells = columns.iter().zip(&numbers);
            cells
                .filter(move |(column, _)| **column == heading)
                .map(|(_, &number)| number)
        };
        for (ours, console) in under("ours").zip(under("console")) {
            figures.push(Figure {
                row: name.join(" "),
                ours,
                console,
            });
        }
    }
    figures
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rows_that_end_in_decimal_numbers_have_figures() {
        let text =
            "TEST CYCLES PS1\nDELAY 00020843 00020943 00000000\nLEN 16 0105 02 0111\n1 OUT OF 1";
        let expected = Figure {
            row: "LEN 16".into(),
            ours: 105,
            console: 111,
        };
        assert_eq!(figures(text, "ours runs console"), [expected]);
    }
}
