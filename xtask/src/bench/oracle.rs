//! The oracle's speed on outside programs.

use std::path::Path;
use std::time::Instant;

use miette::Result;
use psx_oracle::{Config, Cpu, Image, Oracle};

use super::table::{Table, Target, figure};
use super::{Runs, timed};
use crate::outside::catalogue::Folder;
use crate::peer::Peer;

/// A 3D racing game: the heaviest of the programs on the CPU.
const RACER: &str = "yaroze-racer/psx_build/psx.exe";
const FIND_IT: &str = "its program is not in the folder; see docs/oracle-tests.md";

/// What each stands for, its name in the catalogue, and the vertical blanks that it runs for.
const WORKLOADS: [(&str, &str, usize); 5] = [
    ("CPU", RACER, 3000),
    ("3D", "beesnbombs/CUBEWAVE.EXE", 3000),
    ("Fill", "gpu/benchmark", 3000),
    ("Mostly idle", "psx-flappy-bird/MAIN.EXE", 3000),
    ("Loading", "Psy-Q-SDK-Nyorai-PSX-Game/game.iso", 450),
];

fn boot(image: &Image, cpu: Cpu, draw: bool) -> Oracle {
    let mut config = Config::default();
    config.cpu = cpu;
    config.draw = draw;
    Oracle::boot_with(image, &config)
}

/// Prints a program's speed. Returns it as a multiple of the peer's, with drawing and without.
fn race(
    what: &str,
    path: &Path,
    blanks: usize,
    peer: Option<&Peer>,
    runs: Runs,
    table: &mut Table,
) -> Result<Option<[f64; 2]>> {
    let image = Image::open(path)?;
    let ours = |draw| {
        let mut psx = boot(&image, Cpu::Jit, draw);
        timed(|| psx.run_blanks(blanks as u64))
    };
    let [drawing, blind, theirs] = runs.medians(|| {
        let theirs = peer.map(|peer| peer.time(path, blanks)).transpose()?;
        let times = [ours(true)?, ours(false)?, theirs.unwrap_or_default()];
        Ok(times.map(|time| blanks as f64 / time.as_secs_f64()))
    })?;
    let without = format!("{} with `--no-draw`", figure(blind));
    if peer.is_none() {
        table.row(what, drawing, "blanks/s", Target::None, &without);
        return Ok(None);
    }
    let ratios @ [ratio, _] = [drawing / theirs, blind / theirs];
    let [drawing, theirs] = [drawing, theirs].map(figure);
    let detail = format!("blanks a second: {drawing}, {without}, peer {theirs}");
    table.row(what, ratio, "× peer", Target::AtLeast(1.0), &detail);
    Ok(Some(ratios))
}

fn means(what: &str, ratios: Option<Vec<[f64; 2]>>, table: &mut Table) {
    let Some(ratios) = ratios.filter(|ratios| !ratios.is_empty()) else {
        return table.absent(what, "needs all of the programs, and --peer");
    };
    let rows = [(what, 1.5), ("The same with `--no-draw`", 3.0)];
    for (column, (what, least)) in rows.into_iter().enumerate() {
        let logarithms: f64 = ratios.iter().map(|ratio| ratio[column].ln()).sum();
        let mean = (logarithms / ratios.len() as f64).exp();
        table.row(
            what,
            mean,
            "× peer",
            Target::AtLeast(least),
            "geometric mean",
        );
    }
}

fn race_all<'a>(
    programs: impl Iterator<Item = (&'a str, &'a str, usize)>,
    folder: &Folder,
    peer: Option<&Peer>,
    runs: Runs,
    table: &mut Table,
) -> Result<Option<Vec<[f64; 2]>>> {
    let mut ratios = Vec::new();
    for (what, name, blanks) in programs {
        let what = format!("Oracle: {what}");
        ratios.push(match folder.named(name) {
            Some(path) => race(&what, path, blanks, peer, runs, table)?,
            None => {
                table.absent(&what, FIND_IT);
                None
            }
        });
    }
    Ok(ratios.into_iter().collect())
}

pub fn workloads(
    folder: &Folder,
    peer: Option<&Peer>,
    runs: Runs,
    table: &mut Table,
) -> Result<()> {
    let ratios = race_all(WORKLOADS.into_iter(), folder, peer, runs, table)?;
    means("Oracle: the five workloads", ratios, table);
    Ok(())
}

/// What a second thread gains on each workload. This alone is by the clock, so it needs a free core.
pub fn second_thread(folder: &Folder, runs: Runs, table: &mut Table) -> Result<()> {
    for (what, name, blanks) in WORKLOADS {
        let what = format!("With `--second-thread`: {what}");
        let Some(path) = folder.named(name) else {
            table.absent(&what, FIND_IT);
            continue;
        };
        let image = Image::open(path)?;
        let seconds = |second_thread| -> Result<f64> {
            let mut config = Config::default();
            config.second_thread = second_thread;
            let mut psx = Oracle::boot_with(&image, &config);
            let start = Instant::now();
            psx.run_blanks(blanks as u64)?;
            // Asking for the picture waits for the painting to end.
            std::hint::black_box(psx.screenshot());
            Ok(start.elapsed().as_secs_f64())
        };
        let [one, two] = runs.medians(|| Ok([seconds(false)?, seconds(true)?]))?;
        let detail = format!("{} blanks a second", figure(blanks as f64 / two));
        table.row(&what, one / two, "× one thread", Target::None, &detail);
    }
    Ok(())
}

pub fn homebrew(folder: &Folder, peer: Option<&Peer>, runs: Runs, table: &mut Table) -> Result<()> {
    let suites = folder.suites.iter().filter(|suite| suite.peer);
    let programs = suites.flat_map(|suite| &suite.programs);
    // A program is given fewer blanks than most only if the peer all but stops on it.
    let programs = programs.filter(|program| program.blanks.is_none_or(|blanks| blanks >= 100));
    let programs = programs.map(|program| (&*program.name, &*program.name, 1000));
    let ratios = race_all(programs, folder, peer, runs, table)?;
    means("Oracle: all homebrew", ratios, table);
    Ok(())
}

/// The racer, for as long as it takes to run 2.4 billion instructions outside its waiting loops.
pub fn busy_code(folder: &Folder, runs: Runs, table: &mut Table) -> Result<()> {
    const WHAT: &str = "2.4 billion instructions of busy game code";
    const INSTRUCTIONS: f64 = 2.4e9;
    const SETTLE: u64 = 120;
    const SAMPLE: u64 = 120;
    let Some(path) = folder.named(RACER) else {
        table.absent(WHAT, FIND_IT);
        return Ok(());
    };
    let image = Image::open(path)?;
    let sample = |cpu| -> Result<_> {
        let mut psx = boot(&image, cpu, false);
        psx.run_blanks(SETTLE)?;
        let before = psx.statistics();
        psx.run_blanks(SAMPLE)?;
        Ok([before, psx.statistics()])
    };
    let [before, after] = sample(Cpu::Interpreter)?;
    let all = after.interpreted - before.interpreted;
    let [before, after] = sample(Cpu::Jit)?;
    let skipped = after.skipped - before.skipped;
    // A skipped loop cannot have held more than one instruction a cycle, so this counts too few.
    let per_blank = all.saturating_sub(skipped.0).max(1) as f64 / SAMPLE as f64;
    let blanks = SETTLE + (INSTRUCTIONS / per_blank).ceil() as u64;
    let [seconds] = runs.medians(|| {
        let mut psx = boot(&image, Cpu::Jit, false);
        Ok([timed(|| psx.run_blanks(blanks))?.as_secs_f64()])
    })?;
    let blanks = figure(blanks as f64);
    let detail = format!("{blanks} blanks of the CPU workload, `--no-draw`");
    table.row(WHAT, seconds, "s", Target::AtMost(4.0), &detail);
    Ok(())
}

/// Goes back and forth between two moments of the racer, so that no restore finds its work done.
pub fn snapshots(folder: &Folder, runs: Runs, table: &mut Table) -> Result<()> {
    const WHAT: &str = "Restoring a snapshot in memory";
    const RESTORES: usize = 200;
    let Some(path) = folder.named(RACER) else {
        table.absent(WHAT, FIND_IT);
        return Ok(());
    };
    let mut psx = Oracle::boot(&Image::open(path)?);
    let mut later = || psx.run_blanks(200).map(|_| psx.snapshot());
    let moments = [later()?, later()?];
    let [seconds] = runs.medians(|| {
        let time = timed(|| (0..RESTORES).try_for_each(|n| psx.restore(&moments[n % 2])))?;
        Ok([time.as_secs_f64() / RESTORES as f64])
    })?;
    table.row(WHAT, seconds * 1e3, "ms", Target::AtMost(1.0), "");
    Ok(())
}
