//! What a disc boots: `SYSTEM.CNF`, the executable that it names, and the region.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::address::Lba;
use crate::disc::Disc;
use crate::error::{Result, missing, printable};
use crate::exe::Exe;
use crate::iso::latin1;
use crate::limits;
use crate::sector::Sector;

/// Where a disc was sold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Region {
    /// NTSC.
    America,
    /// PAL.
    Europe,
    /// NTSC.
    Japan,
}

impl Region {
    /// The region named by an executable's marker or by a disc's licence, which has spaces inside its words.
    pub(crate) fn named_in(text: &[u8]) -> Option<Self> {
        let text = latin1(text).replace(' ', "");
        [
            ("Euro", Self::Europe),
            ("Amer", Self::America),
            ("Japan", Self::Japan),
            ("EntertainmentInc", Self::Japan),
        ]
        .into_iter()
        .find_map(|(word, region)| text.contains(word).then_some(region))
    }

    /// The region of a product code such as `SLES_123.45`.
    fn of_product(code: &str) -> Option<Self> {
        match code.to_ascii_uppercase().as_bytes() {
            [b'S', b'C' | b'L', b'U', _, b'_' | b'-', ..] => Some(Self::America),
            [b'S', b'C' | b'L', b'E', _, b'_' | b'-', ..] => Some(Self::Europe),
            [b'S', b'C' | b'L', b'P', _, b'_' | b'-', ..] => Some(Self::Japan),
            _ => None,
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::America => "North America",
            Self::Europe => "Europe",
            Self::Japan => "Japan",
        })
    }
}

/// The kernel's settings for a disc.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemCnf {
    /// The executable, as written: `cdrom:\MAIN.EXE;1`.
    pub boot: String,
    /// What follows the executable on its line.
    pub argument: String,
    /// `TCB`: the most threads.
    pub threads: u32,
    /// `EVENT`: the most events.
    pub events: u32,
    /// `STACK`: the top of the stack.
    pub stack: u32,
}

impl Default for SystemCnf {
    /// What the kernel uses for a disc with no `SYSTEM.CNF`.
    fn default() -> Self {
        Self {
            boot: r"cdrom:\PSX.EXE;1".into(),
            argument: String::new(),
            threads: 4,
            events: 16,
            stack: 0x801f_ff00,
        }
    }
}

impl SystemCnf {
    /// Reads the file as the kernel does: numbers are hexadecimal, the first line with a key wins, and
    /// anything else is passed over.
    pub fn parse(bytes: &[u8]) -> Self {
        let text = latin1(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes));
        let value = |key: &str| {
            let mut pairs = text
                .split(['\r', '\n', '\0', '\x1a'])
                .filter_map(|line| line.split_once('='));
            pairs.find_map(|(name, value)| {
                name.trim()
                    .eq_ignore_ascii_case(key)
                    .then_some(value.trim())
            })
        };
        let number = |key: &str| {
            let digits = value(key)?.trim_start_matches("0x");
            u32::from_str_radix(digits.split(|c: char| !c.is_ascii_hexdigit()).next()?, 16).ok()
        };
        let default = Self::default();
        let line = value("BOOT").unwrap_or(&default.boot);
        let (boot, argument) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        Self {
            boot: printable(boot),
            argument: argument.trim().into(),
            threads: number("TCB").unwrap_or(default.threads),
            events: number("EVENT").unwrap_or(default.events),
            stack: number("STACK").unwrap_or(default.stack),
        }
    }
}

impl fmt::Display for SystemCnf {
    /// The file's text.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            boot,
            argument,
            threads,
            events,
            stack,
        } = self;
        let line = format!("{boot} {argument}");
        write!(
            f,
            "BOOT = {}\r\nTCB = {threads:X}\r\nEVENT = {events:X}\r\nSTACK = {stack:X}\r\n",
            line.trim_end()
        )
    }
}

/// What the console would start from a disc.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Boot {
    /// The disc's `SYSTEM.CNF`, or the defaults.
    pub config: SystemCnf,
    /// The executable's path on the disc.
    pub path: String,
    /// The executable.
    pub exe: Exe,
}

impl Disc {
    /// The disc's `SYSTEM.CNF`, of which the kernel reads one sector, or the defaults.
    pub fn system_cnf(&self) -> Result<SystemCnf> {
        Ok(match self.find("SYSTEM.CNF")? {
            Some(file) => {
                SystemCnf::parse(&self.read(file.lba, file.size.min(Sector::DATA_SIZE as u32))?)
            }
            None => SystemCnf::default(),
        })
    }

    /// Reads what the console would start.
    pub fn boot(&self) -> Result<Boot> {
        let config = self.system_cnf()?;
        let file = self.find(&config.boot)?.ok_or_else(|| {
            missing(self.name(),
                format_args!("the disc has no {} to start", config.boot),
                "a PlayStation disc has PSX.EXE, or a SYSTEM.CNF whose BOOT line names its executable",
            )
        })?;
        let bytes = self.read(file.lba, file.size.min(limits::EXE_BYTES as u32))?;
        let exe = Exe::parse_boot_file(&bytes)
            .map_err(|error| error.during(format_args!("{}, file {}", self.name(), file.path)))?;
        Ok(Boot {
            config,
            path: file.path,
            exe,
        })
    }

    /// The region, from the licence in sector 4 or else from the executable's name.
    pub fn region(&self) -> Option<Region> {
        let licensed = self
            .sector(Lba(4))
            .ok()
            .and_then(|sector| Region::named_in(&sector.data()[..0x50]));
        licensed.or_else(|| {
            Region::of_product(
                self.system_cnf()
                    .ok()?
                    .boot
                    .rsplit([':', '\\', '/'])
                    .next()?,
            )
        })
    }
}
