//! Mutating text by its numbers, words and lines. A changed byte is nearly always a syntax error,
//! which tests nothing behind the parser.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use fastrand::Rng;

use crate::seeds;

const NUMBERS: &str = "0 1 -1 2 3 0.01 0.5 -0.5 7 8 15 16 31 32 60 63 64 100 127 128 -128 255 256 \
    1000 1023 1024 4095 4096 -4096 16384 30000 32767 -32767 -32768 65535 65536 131071 262144 \
    1048576 -1048576 16777216 2147483647 -2147483648 4294967295 9223372036854775807 \
    -9223372036854775808 1e30";

static VOCABULARY: OnceLock<Vocabulary> = OnceLock::new();

struct Vocabulary {
    numbers: Vec<String>,
    words: Vec<String>,
    /// Such as `rate = 512` and `sides=5`.
    settings: Vec<String>,
    lines: Vec<String>,
}

/// Seeds a target with `samples`, and learns their words and those that `pages` set as code.
pub fn sow(target: &str, samples: &[String], pages: &[&str]) {
    seeds::sow(target, samples);
    let pages: Vec<String> = pages.iter().map(|page| seeds::text(page)).collect();
    let code = pages.iter().flat_map(|it| it.split('`').skip(1).step_by(2));
    let all = samples.iter().map(String::as_str).chain(code);
    let lines = all.flat_map(str::lines).filter(|it| !it.starts_with('#'));
    let words = (lines.clone()).flat_map(|line| spans(line, is_letter).map(|at| &line[at]));
    let spaced = lines.clone().flat_map(|it| it.split(['{', '}', ',']));
    let settings = (spaced.filter(|it| it.contains(" = "))).chain(
        lines
            .clone()
            .flat_map(|it| it.split(' '))
            .filter(|it| it.len() > 2 && it.contains('=')),
    );
    VOCABULARY.get_or_init(|| Vocabulary {
        numbers: distinct(NUMBERS.split(' ')),
        words: distinct(words),
        settings: distinct(settings.map(str::trim).chain(["dt=5"])),
        lines: distinct(lines),
    });
}

fn distinct<'t>(texts: impl Iterator<Item = &'t str>) -> Vec<String> {
    let set: BTreeSet<&str> = texts.collect();
    set.into_iter().map(str::to_owned).collect()
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || b"_-".contains(&byte)
}

/// The runs of ASCII bytes of one kind.
fn spans(text: &str, is_of_kind: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let runs = (text.as_bytes()).chunk_by(move |a, b| is_of_kind(*a) == is_of_kind(*b));
    runs.scan(0, move |end, run| {
        *end += run.len();
        Some(is_of_kind(run[0]).then(|| *end - run.len()..*end))
    })
    .flatten()
}

/// A stretch of `text`, and what to put in its place. None leaves the mutation to libFuzzer.
fn edit(text: &str, rng: &mut Rng) -> Option<(Range<usize>, String)> {
    let known = VOCABULARY.get()?;
    let mut dice = rng.fork();
    let mut any = |kind: fn(u8) -> bool| dice.choice(spans(text, kind).collect::<Vec<_>>());
    let is_in_line = |byte| byte != b'\n' && byte != 0;
    Some(match rng.u8(..16) {
        0..5 => {
            let at = any(|byte| byte.is_ascii_digit())?;
            let sign = usize::from(text[..at.start].ends_with('-'));
            (at.start - sign..at.end, rng.choice(&known.numbers)?.clone())
        }
        5 | 6 => (any(is_letter)?, rng.choice(&known.words)?.clone()),
        7 => (any(is_letter)?, text[any(is_letter)?].to_owned()),
        8 => {
            let at = any(is_in_line)?.end;
            (at..at, format!("\n{}", rng.choice(&known.lines)?))
        }
        9 => (any(is_in_line)?, String::new()),
        10 => {
            let at = any(is_in_line)?.end;
            (at..at, format!("\n{}", &text[any(is_in_line)?]))
        }
        11 | 12 => {
            let setting = rng.choice(&known.settings)?;
            let (at, end) = match any(|byte| byte == b'{') {
                Some(brace) => (brace.end, ","),
                None => (any(is_in_line)?.end, ""),
            };
            (at..at, format!(" {setting}{end}"))
        }
        13 => {
            // One cell of a map.
            let at = any(|byte| b"#.~".contains(&byte))?.start;
            (
                at..at + 1,
                rng.choice(r"#.19^>v</\~_+:O".as_bytes())
                    .map(|it| char::from(*it))?
                    .into(),
            )
        }
        _ => return None,
    })
}

/// The body of a `fuzz_mutator!`.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut text = String::from_utf8_lossy(&data[..size]).into_owned();
    match edit(&text, &mut Rng::with_seed(seed.into())) {
        Some((at, new)) if text.len() - at.len() + new.len() <= most => {
            text.replace_range(at, &new);
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}

/// Makes [`mutate`] the target's mutator.
#[macro_export]
macro_rules! text_mutator {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::text::mutate(data, size, most, seed)
        });
    };
}
