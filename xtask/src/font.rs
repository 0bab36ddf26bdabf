//! Makes the glyphs of the oracle's ROM from the Shinonome font.

use std::io::Read;
use std::path::{Path, PathBuf};

use miette::{Result, miette};

use crate::files;

const OUTPUT: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../crates/psx-oracle/src/kernel/font.bin"
);

/// The font has 14 rows, and a glyph of the ROM has one more, which is left blank.
const ROWS: usize = 14;
/// The rows of JIS X 0208 that the ROM has: the symbols, and the first level of kanji.
const JIS_CODES: std::ops::RangeInclusive<u16> = 0x2121..=0x4f53;

// Kinds of table in a PCF file.
const BITMAPS: u32 = 8;
const ENCODINGS: u32 = 32;
/// The format of both tables: big-endian, with each row of a glyph padded to four bytes.
const FORMAT: u32 = 0xe;

/// Makes the oracle's font.bin from Debian's xfonts-shinonome
#[derive(Debug, clap::Args)]
pub struct Command {
    /// The folder that holds shnmk14.pcf.gz and shnm7x14r.pcf.gz
    #[arg(long, value_name = "DIR", default_value = "/usr/share/fonts/X11/misc")]
    fonts: PathBuf,
    /// Only checks that the committed file is what the font gives
    #[arg(long)]
    check: bool,
}

impl Command {
    pub fn run(self) -> Result<bool> {
        let wide = Font::open(&self.fonts.join("shnmk14.pcf.gz"))?;
        let narrow = Font::open(&self.fonts.join("shnm7x14r.pcf.gz"))?;
        let mut glyphs: Vec<u8> = JIS_CODES
            .filter_map(|code| wide.glyph(code, 2))
            .flatten()
            .collect();
        for code in 0x21..=0x7f {
            glyphs.extend(narrow.glyph(code, 1).unwrap_or(vec![0; ROWS + 1]));
        }
        if self.check {
            return Ok(files::read(OUTPUT.as_ref())? == glyphs);
        }
        files::save(OUTPUT.as_ref(), &glyphs)?;
        Ok(true)
    }
}

/// Two tables of a PCF file, each from after its format.
struct Font {
    bitmaps: Vec<u8>,
    encodings: Vec<u8>,
}

fn big_endian(table: &[u8], at: usize, size: usize) -> Option<usize> {
    let bytes = table.get(at..)?.get(..size)?;
    Some(
        bytes
            .iter()
            .fold(0, |value, &byte| value << 8 | usize::from(byte)),
    )
}

impl Font {
    fn open(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(&files::read(path)?[..])
            .read_to_end(&mut bytes)
            .map_err(|error| files::unreadable(path, error))?;
        let help = "install xfonts-shinonome";
        Self::parse(&bytes)
            .ok_or_else(|| miette!(help = help, "{} is not the font", path.display()))
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (words, _) = bytes.strip_prefix(b"\x01fcp")?.as_chunks();
        let words: Vec<u32> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let (&count, contents) = words.split_first()?;
        let table = |wanted: u32| {
            let (entries, _) = contents.as_chunks();
            let mut entries = entries.iter().take(count as usize);
            let [.., offset] =
                entries.find(|&&[kind, format, _, _]| kind == wanted && format == FORMAT)?;
            Some(bytes.get(*offset as usize + 4..)?.to_vec())
        };
        Some(Self {
            bitmaps: table(BITMAPS)?,
            encodings: table(ENCODINGS)?,
        })
    }

    /// The glyph's rows, each `width` bytes.
    fn glyph(&self, code: u16, width: usize) -> Option<Vec<u8>> {
        let half = |index: usize| big_endian(&self.encodings, 2 * index, 2);
        let [high, low] = code.to_be_bytes().map(usize::from);
        let lows = half(0)?..half(1)? + 1;
        let highs = half(2)?..half(3)? + 1;
        if !lows.contains(&low) || !highs.contains(&high) {
            return None;
        }
        let number = half(5 + (high - highs.start) * lows.len() + (low - lows.start))?;
        let count = big_endian(&self.bitmaps, 0, 4).filter(|&count| number < count)?;
        // The glyphs' offsets and four sizes come before their rows.
        let start = 4 * (1 + count + 4) + big_endian(&self.bitmaps, 4 * (1 + number), 4)?;
        let rows = self.bitmaps.get(start..)?.get(..4 * ROWS)?.chunks(4);
        let mut glyph: Vec<u8> = rows.flat_map(|row| &row[..width]).copied().collect();
        glyph.resize(width * (ROWS + 1), 0);
        Some(glyph)
    }
}
