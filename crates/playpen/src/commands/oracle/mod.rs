//! The oracle commands.

mod console;
mod disasm;
mod recorder;
mod run;

use std::path::PathBuf;

use miette::miette;
use psx_disc::Disc;
use psx_oracle::{Bios, Image, Oracle, Symbols};

use crate::output::{Answer, tell};

/// Runs or disassembles any PlayStation program, with no BIOS and no window.
#[derive(clap::Subcommand)]
#[command(
    after_help = "Example:\n  playpen master -o disc && playpen oracle run disc/playpen.cue --frames 600 --screenshot hub.png"
)]
pub enum Command {
    /// Runs a program for some vertical blanks. What it prints goes to stdout.
    ///
    /// The exit status is 1 if the program crashes, or exits with any status but 0; the files asked for
    /// are still written. After Ctrl-C the cards are saved, and of the other files those that are not there already.
    #[command(
        after_help = "Example:\n  playpen oracle run game.cue --frames 600 --pad start.pad --screenshot title.png"
    )]
    Run(Box<run::Run>),
    /// Disassembles a program, as loaded or after it has run for a while.
    #[command(after_help = "Example:\n  playpen oracle disasm game.cue --at 0x80010000 --count 20")]
    Disasm(disasm::Disasm),
}

impl Command {
    pub fn run(self) -> miette::Result<Answer> {
        match self {
            Self::Run(command) => command.run(),
            Self::Disasm(command) => command.run(),
        }
    }
}

#[derive(clap::Args)]
struct Program {
    /// A PS-X EXE, a disc image, or an .m3u list of discs.
    image: PathBuf,
    /// A disc to go in the drive beside an executable. More discs wait for `disc=N` in the pad script.
    #[arg(long, value_name = "IMAGE")]
    insert: Vec<PathBuf>,
    /// Your own ROM, in the place of the built-in kernel. Frames then count from power-on.
    #[arg(long, value_name = "FILE")]
    bios: Option<PathBuf>,
    /// Names for addresses: an ELF file, a linker's map, a PsyQ .SYM, or a list from splat, Ghidra or nm.
    #[arg(long, value_name = "FILE")]
    symbols: Vec<PathBuf>,
}

impl Program {
    fn open(&self) -> miette::Result<Image> {
        let mut image = Image::open(&self.image)?;
        for path in &self.insert {
            for disc in psx_disc::open_set(path)? {
                image = image.with_disc(disc)?;
            }
        }
        for repair in image.discs().iter().flat_map(|disc| disc.repairs()) {
            tell(format_args!("repaired: {repair}"));
        }
        if let Some(path) = &self.bios {
            image = image.with_bios(Bios::open(path)?);
        }
        Ok(image.with_symbols(Symbols::open_all(&self.symbols)?))
    }

    /// Every file that `image` was read from.
    fn files<'a>(&'a self, image: &'a Image) -> impl Iterator<Item = &'a PathBuf> {
        let named = [&self.image]
            .into_iter()
            .chain(&self.insert)
            .chain(&self.bios)
            .chain(&self.symbols);
        named.chain(image.discs().iter().flat_map(Disc::files))
    }
}

/// Reads `--frames`. The most is five years of the console's time.
fn blanks() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(..=10_000_000_000)
}

/// A symbol's address or a hexadecimal one, with any offset: `main+0x10`.
fn address(psx: &Oracle, text: &str) -> miette::Result<u32> {
    if psx.symbols().contains(text) {
        return Ok(psx.symbol(text)?);
    }
    if let Some((base, offset)) = text.rsplit_once('+') {
        return Ok(address(psx, base.trim())?.wrapping_add(hexadecimal(offset.trim())?));
    }
    if text.starts_with(|letter: char| letter.is_ascii_digit()) {
        return hexadecimal(text);
    }
    Ok(psx.symbol(text)?)
}

fn hexadecimal(text: &str) -> miette::Result<u32> {
    let lower = text.to_ascii_lowercase();
    u32::from_str_radix(lower.trim_start_matches("0x"), 16).map_err(|_| {
        miette!(
            help = "write it in hexadecimal, as 0x80010000, or name a symbol",
            "`{text}` is not an address"
        )
    })
}
