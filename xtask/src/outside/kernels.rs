//! A second opinion on the oracle's kernel: each program runs under ours and under a ROM.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use std::path::{Path, PathBuf};

use miette::{Result, bail};
use psx_oracle::{Bios, Image, LoggedCall, Oracle, Picture};
use psx_pad::{Pad, Script};

use super::sheet::{self, Pair};
use crate::{files, picture};

const EXTENSIONS: [&str; 4] = ["exe", "ps-exe", "bin", "iso"];

/// The results kept of one call in the program. A result that repeats the last is not counted.
const RESULTS: usize = 8;

/// Calls for which psx-spx gives no result, or whose result is an address in the kernel.
const UNCOMPARED: &str = "
    free InitHeap srand qsort FlushCache SetConf GetConf SetMem putchar puts printf
    DeliverEvent UnDeliverEvent ReturnFromException HookEntryInt ResetEntryInt SysEnqIntRP SysDeqIntRP
    SetIrqAutoAck GetB0Table GetC0Table alloc_kernel_memory InitCARD _bu_init _new_card _96_init _96_remove
    StartPAD StopPAD StartCARD StopCARD cd_interrupt_setting SendGP1Command send_gpu_linked_list";

/// Runs programs under our kernel and under a ROM, and compares them
///
/// It compares the results of each kernel call in the program, the text, how the run ends, and the
/// pictures. The two take different times to load, so the last picture of either need only be
/// shown by the other at some time.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask kernels openbios.bin ~/psx-programs")]
pub struct Command {
    /// A raw image of a ROM
    rom: PathBuf,
    /// Executables and discs, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    programs: Vec<PathBuf>,
    /// Vertical blanks to run for, from the program's first instruction
    #[arg(long, value_name = "N", default_value_t = 600)]
    frames: usize,
    /// A pad script, a line's count being vertical blanks
    #[arg(long, value_name = "FILE")]
    pad: Option<PathBuf>,
    /// Where the contact sheets go: ours on the left of each pair
    #[arg(long, value_name = "DIR", default_value = "target/kernels")]
    out: PathBuf,
}

/// What a program did under one kernel.
struct Record {
    /// By the call's name and address.
    results: BTreeMap<(String, u32), Vec<u32>>,
    text: String,
    ending: String,
    last_picture: Picture,
    /// The hash of every picture shown.
    pictures: HashSet<u64>,
}

fn hash(picture: &Picture) -> u64 {
    xxhash_rust::xxh3::xxh3_64(picture.pixels().as_flattened())
}

impl Record {
    fn of(image: &Image, pads: &[Pad]) -> Result<Self> {
        let mut psx = Oracle::boot(image);
        psx.log_kernel_calls()?;
        let mut pictures = HashSet::new();
        let mut crash = None;
        for &pad in pads {
            psx.set_pad(0, pad);
            if let Err(error) = psx.run_blanks(1) {
                crash = Some(error.to_string());
                break;
            }
            pictures.insert(hash(&psx.screenshot()));
        }
        let ending = match (crash, psx.exit_code()) {
            (Some(crash), _) => format!("crashes ({})", crash.lines().next().unwrap_or_default()),
            (None, Some(code)) => format!("exits with {code}"),
            (None, None) => "runs on".into(),
        };
        Ok(Self {
            results: results(psx.take_calls()),
            text: psx.take_text(),
            ending,
            last_picture: psx.screenshot(),
            pictures,
        })
    }

    fn differences(&self, theirs: &Self) -> Vec<String> {
        let mut found = Vec::new();
        if self.ending != theirs.ending {
            found.push(format!(
                "it {}, and under the ROM it {}",
                self.ending, theirs.ending
            ));
        }
        let calls: BTreeSet<_> = self.results.keys().chain(theirs.results.keys()).collect();
        for call @ (name, address) in calls {
            match (self.results.get(call), theirs.results.get(call)) {
                (Some(a), Some(b)) if a.starts_with(b) || b.starts_with(a) => {}
                (Some(a), Some(b)) => found.push(format!(
                    "{name} at {address:#x} gives {a:x?}, and the ROM's {b:x?}"
                )),
                (Some(_), None) => {
                    found.push(format!("{name} at {address:#x} is called only under ours"))
                }
                (None, _) => found.push(format!(
                    "{name} at {address:#x} is called only under the ROM"
                )),
            }
        }
        // The ROM may print lines of its own, and either run may have got further.
        let mut their_lines = theirs.text.lines();
        let mut shared = self.text.lines().take(theirs.text.lines().count() / 2 + 1);
        if let Some(line) = shared.find(|&line| !their_lines.any(|their_line| their_line == line)) {
            found.push(format!("only ours prints {line:?}"));
        }
        let shows = |one: &Self, other: &Self| one.pictures.contains(&hash(&other.last_picture));
        if !shows(self, theirs) && !shows(theirs, self) {
            found.push("neither shows the other's last picture".into());
        }
        found
    }
}

fn results(calls: Vec<LoggedCall>) -> BTreeMap<(String, u32), Vec<u32>> {
    let mut results = BTreeMap::<_, Vec<u32>>::new();
    for call in calls {
        let name = call.name.rsplit(' ').next().unwrap_or_default();
        // A callback that ends by jumping to a call seems to have been made from the kernel.
        let by_program = (0x1_0000..0x80_0000).contains(&(call.caller & 0x1fff_ffff));
        if !by_program || UNCOMPARED.split_whitespace().any(|other| other == name) {
            continue;
        }
        // With no disc a ROM has not opened its five events for the drive, so the numbers differ.
        let result = match call.result {
            Some(handle @ 0xf100_0000..0xf101_0000) if name == "OpenEvent" => {
                Some(handle & !0xffff)
            }
            other => other,
        };
        let kept = results.entry((call.name, call.caller)).or_default();
        if kept.len() < RESULTS && kept.last() != result.as_ref() {
            kept.extend(result);
        }
    }
    results
}

fn is_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file()
        && EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
}

impl Command {
    /// Returns whether every program did the same under both.
    pub fn run(self) -> Result<bool> {
        let bios = Bios::open(&self.rom)?;
        let script: Script = match &self.pad {
            Some(path) => files::read_text(path)?.parse()?,
            None => Script::default(),
        };
        let held = script.frames().map(|frame| frame.pad);
        let pads: Vec<Pad> = held
            .chain(std::iter::repeat(Pad::IDLE))
            .take(self.frames)
            .collect();
        let mut pairs = Vec::new();
        let mut differing = 0;
        for path in self.paths()? {
            let image = Image::open(&path)?;
            let ours = Record::of(&image, &pads)?;
            let theirs = Record::of(&image.with_bios(bios.clone()), &pads)?;
            let differences = ours.differences(&theirs);
            let word = if differences.is_empty() {
                "same"
            } else {
                "DIFFERS"
            };
            println!("{word:7} {}: {} calls", path.display(), ours.results.len());
            for difference in &differences {
                println!("          {difference}");
            }
            differing += usize::from(!differences.is_empty());
            let name = path.display().to_string();
            pairs.push(Pair {
                caption: name
                    .chars()
                    .skip(name.chars().count().saturating_sub(70))
                    .collect(),
                ours: ours.last_picture,
                theirs: Some(theirs.last_picture),
            });
        }
        for (number, pairs) in (1..).zip(pairs.chunks(sheet::PAIRS)) {
            picture::save(
                &self.out.join(format!("{number}.png")),
                &sheet::compose(pairs),
            )?;
        }
        println!("{} same, {differing} differ", pairs.len() - differing);
        eprintln!("Contact sheets are in {}", self.out.display());
        Ok(differing == 0)
    }

    fn paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for root in &self.programs {
            let count = paths.len();
            for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
                let path = entry
                    .map_err(|error| files::unreadable(root, error))?
                    .into_path();
                if is_program(&path) || path == *root && path.is_file() {
                    paths.push(path);
                }
            }
            if paths.len() == count {
                bail!(
                    help = "check the path",
                    "{} holds no programs",
                    root.display()
                );
            }
        }
        Ok(paths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_a_line_an_ending_and_a_picture_are_each_a_difference() {
        let record = |number: u32| {
            let source = format!(
                "li a0, {number}; jal 0xa0; li t1, 0x0e; li a0, {number}; jal 0xa0; li t1, 0x3c
                 li t0, 0x1f801810; li t1, 0x02000000 + {number}; sw t1, 0(t0); sw zero, 0(t0)
                 li t1, 0x00400040; sw t1, 0(t0); li a0, {number}; jal 0xa0; li t1, 6"
            );
            Record::of(&Image::from_asm(&source).unwrap(), &[Pad::IDLE; 3]).unwrap()
        };
        assert_eq!(record(65).differences(&record(65)), [""; 0]);
        let differences = record(65).differences(&record(120));
        assert_eq!(differences.len(), 4, "{differences:?}");
    }
}
