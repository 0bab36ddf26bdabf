//! What whole runs of the `playpen` program cost.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use miette::{IntoDiagnostic, Result, bail};
use psx_disc::DiscBuilder;
use psx_oracle::Image;
use wait4::Wait4;

use super::Runs;
use super::table::{Table, Target, figure};
use crate::{cargo, files};

/// Raw sectors in 600 MB.
const SECTORS: u32 = 600_000_000 / 2352;

/// A process's cost.
pub struct Cost {
    pub cpu: Duration,
    wall: Duration,
    pub peak_bytes: u64,
}

/// The program, and a folder for it to work in.
pub struct Playpen {
    pub program: PathBuf,
    pub folder: tempfile::TempDir,
}

impl Playpen {
    /// This program, or else a release build, in an empty folder.
    pub fn new(program: Option<&Path>) -> Result<Self> {
        let program = match program {
            Some(program) => std::path::absolute(program).into_diagnostic()?,
            None => cargo::build_playpen()?,
        };
        let folder = files::scratch()?;
        Ok(Self { program, folder })
    }

    /// Runs it to its end. It must succeed, and print `expected`.
    pub fn run(&self, arguments: &[&str], expected: &str) -> Result<Cost> {
        let log = self.folder.path().join("output.txt");
        let output = std::fs::File::create(&log).into_diagnostic()?;
        let mut command = Command::new(&self.program);
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env("XDG_CACHE_HOME", self.folder.path())
            .stdin(Stdio::null())
            .stderr(output.try_clone().into_diagnostic()?)
            .stdout(output);
        // Linux starts a child's peak memory from its parent's, unless that is forgotten.
        _ = std::fs::write("/proc/self/clear_refs", "5");
        let start = Instant::now();
        let ended = command.spawn().and_then(|child| child.wait4());
        let wall = start.elapsed();
        let ended = ended.map_err(|error| files::unreadable(&self.program, error))?;
        let output = files::read_text(&log)?;
        if !ended.status.success() || !output.contains(expected) {
            let line = arguments.join(" ");
            bail!(help = output, "`playpen {line}` did not do its work");
        }
        Ok(Cost {
            cpu: ended.rusage.utime + ended.rusage.stime,
            wall,
            peak_bytes: ended.rusage.maxrss,
        })
    }

    /// The peak memory of a run that reads every sector of a large disc.
    fn memory(&self, table: &mut Table) -> Result<()> {
        let reader = Image::from_asm(&format!(
            "       li s0, 0; li s1, {SECTORS} - 16
             next:  li a0, 16; move a1, s0; li a2, 0x80100000
                    li t1, 0xa5; li t2, 0xa0; jalr t2; nop      # CdReadSector
                    bltz v0, rest; addiu s0, s0, 16
                    sltu t0, s0, s1; bnez t0, next; nop
                    la a0, done; li t1, 0x3e; li t2, 0xa0; jalr t2; nop
             rest:  b rest; nop
             done:  .asciz \"all read\""
        ))?;
        let disc = DiscBuilder::new("LARGE")
            .boot("READER.EXE", reader.exe())
            .sectors(SECTORS)
            .build()?;
        disc.save(self.folder.path().join("large.cue"))?;
        let arguments = ["oracle", "run", "large.cue", "--frames", "200000"];
        let peak = self.run(&arguments, "all read")?.peak_bytes as f64 / 1e6;
        let what = "Oracle's memory, with a 600 MB image";
        table.row(what, peak, "MB", Target::AtMost(150.0), "every sector read");
        Ok(())
    }

    fn comparison(&self, runs: Runs, table: &mut Table) -> Result<()> {
        let scenario =
            "level = \"hub\"\npad = \"\"\"\n100 up\n50 left\n10 cross\n140 up+right\n\"\"\"\n";
        files::save(&self.folder.path().join("run.toml"), scenario.as_bytes())?;
        let compare = || self.run(&["compare", "run.toml"], "300");
        let first = compare()?.cpu.as_secs_f64();
        let [cached] = runs.medians(|| Ok([compare()?.cpu.as_secs_f64()]))?;
        let detail = format!("{} s the first time", figure(first));
        let what = "A cached 300-frame comparison, whole process";
        table.row(what, cached, "s", Target::AtMost(0.3), &detail);
        Ok(())
    }

    fn walker(&self, runs: Runs, table: &mut Table) -> Result<()> {
        let [cpu, wall] = runs.medians(|| {
            let cost = self.run(&["walk"], "won")?;
            Ok([cost.cpu, cost.wall].map(|time| time.as_secs_f64()))
        })?;
        let what = "Walking every level on two cores";
        let [whole, wall] = [cpu, wall].map(figure);
        let detail = format!("{whole} s of CPU time, halved; {wall} s by the clock");
        table.row(what, cpu / 2.0, "s", Target::AtMost(20.0), &detail);
        Ok(())
    }
}

pub fn measure(program: Option<&Path>, runs: Runs, table: &mut Table) -> Result<()> {
    let playpen = Playpen::new(program)?;
    playpen.memory(table)?;
    playpen.comparison(runs, table)?;
    playpen.walker(runs, table)
}
