//! What `playpen walk` prints and writes.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use playpen_content::{Library, RunFile, Scenario};
use playpen_sim::{FULL_HEALTH, Ticks};
use playpen_walker::{Results, Trail, Unwalked, Walked, draw_map, sketch_map};
use psx_files::{FileKind, Files, is_same_file};
use serde_json::{Value, json};

use super::Walk;

use crate::output::{Answer, make_folder, print, save};

/// Makes the folder for the runs, so that a bad one is reported before the work is done.
pub fn prepare(walk: &Walk) -> miette::Result<()> {
    walk.out.as_deref().map_or(Ok(()), make_folder)?;
    Ok(Files::default().writes(&walk.map, FileKind::SVG).check()?)
}

/// A map takes the place of nothing but an earlier one.
fn save_map(path: &Path, svg: &str) -> miette::Result<()> {
    Files::default().writes([path], FileKind::SVG).check()?;
    save(path, svg.as_bytes())
}

pub fn deliver(
    walk: &Walk,
    library: &Arc<dyn Library>,
    results: &Results,
) -> miette::Result<Answer> {
    let Results {
        walks,
        passed_over,
        has_no_ending,
    } = results;
    let trail = |walked: &Walked| Trail::of(&walked.level, &walked.start, &walked.scenario.pad);
    let trails: Vec<Trail> = walks.iter().map(trail).collect();
    let won = results.are_won();
    let runs = || walks.iter().zip(&trails).enumerate();
    for (index, (walked, trail)) in runs() {
        write_files(walk, library, walked, trail, (index, walks.len()))?;
    }
    if walk.campaign
        && let Some(folder) = &walk.out
    {
        save_run(
            walk,
            library,
            folder,
            "campaign",
            won,
            &whole_game(walk, walks),
        )?;
    }
    for (name, why) in passed_over
        .iter()
        .filter(|(_, why)| *why == Unwalked::Hub && !walk.json)
    {
        crate::output::tell(format_args!("{name} not walked: {why}"));
    }
    let frames: usize = trails.iter().map(|trail| trail.frames).sum();
    print(|out| {
        if walk.json {
            let runs: Vec<Value> = runs()
                .map(|(_, (walked, trail))| summary(walked, trail))
                .collect();
            let names: Vec<Value> = passed_over
                .iter()
                .map(|(name, why)| json!({ "level": name, "reason": why.to_string() }))
                .collect();
            return writeln!(
                out,
                "{:#}",
                json!({ "won": won, "not_walked": names, "no_ending": has_no_ending, "frames": frames, "runs": runs })
            );
        }
        runs().try_for_each(|(_, (walked, trail))| tell(out, walk, walked, trail))?;
        for (name, why) in passed_over.iter().filter(|(_, why)| *why != Unwalked::Hub) {
            writeln!(out, "{name} not won: {why}")?;
        }
        if *has_no_ending {
            writeln!(
                out,
                "campaign has no ending: give a level a rule that does `win-campaign`"
            )?;
        } else if walk.campaign {
            let result = if won { "won in" } else { "not won after" };
            writeln!(out, "campaign {result} {}", length(frames))?;
        }
        Ok(())
    })?;
    Ok(won.into())
}

fn write_files(
    walk: &Walk,
    library: &Arc<dyn Library>,
    walked: &Walked,
    trail: &Trail,
    (index, count): (usize, usize),
) -> miette::Result<()> {
    let level = &walked.level;
    let failure = walked.failure.as_deref();
    let name = if walk.campaign {
        format!("{:02}-{}", index + 1, level.name)
    } else if walk.seeds > 1 {
        format!("{}.{}", level.name, walked.scenario.seed)
    } else {
        level.name.clone()
    };
    let map = || draw_map(level, &walked.start, trail, failure);
    if let Some(path) = &walk.map {
        let each = path.with_extension(format!("{name}.svg"));
        save_map(if count == 1 { path } else { &each }, &map())?;
    }
    let Some(folder) = &walk.out else {
        return Ok(());
    };
    if failure.is_some() {
        save_map(&folder.join(format!("{name}.unfinished.svg")), &map())?;
    }
    if walk.campaign {
        return Ok(());
    }
    save_run(
        walk,
        library,
        folder,
        &name,
        failure.is_none(),
        &walked.scenario,
    )
}

/// A run never takes the place of the one that it began from, or of a better one.
fn save_run(
    walk: &Walk,
    library: &Arc<dyn Library>,
    folder: &Path,
    name: &str,
    won: bool,
    scenario: &Scenario,
) -> miette::Result<()> {
    let ending = if won { "toml" } else { "unfinished.toml" };
    let mut file = RunFile::open(folder.join(format!("{name}.{ending}")))?;
    let is_input = walk
        .from
        .as_ref()
        .is_some_and(|from| is_same_file(from, file.path()));
    let kept = if is_input {
        Some("is the run that it began from".to_owned())
    } else {
        file.save(scenario, library)?.map(|kept| kept.to_string())
    };
    if let Some(kept) = kept {
        let mut other = file.beside();
        other.save(scenario, library)?;
        crate::output::tell(format_args!(
            "{} {kept}, so the new run is in {}",
            file.path().display(),
            other.path().display()
        ));
    }
    Ok(())
}

fn whole_game(walk: &Walk, visits: &[Walked]) -> Scenario {
    let mut scenario = Scenario::of_campaign();
    scenario.seed = walk.seed;
    for visit in visits {
        scenario.pad.extend(visit.scenario.pad.frames());
    }
    scenario
}

fn length(frames: usize) -> String {
    let seconds = frames / (Ticks::SECOND.0 / Ticks::FRAME.0) as usize;
    format!("{frames} frames ({}:{:02})", seconds / 60, seconds % 60)
}

fn tell(out: &mut dyn Write, walk: &Walk, walked: &Walked, trail: &Trail) -> io::Result<()> {
    write!(out, "{}", walked.level.name)?;
    if walk.seeds > 1 {
        write!(out, " (seed {})", walked.scenario.seed)?;
    }
    if let Some(failure) = &walked.failure {
        writeln!(out, " not won: {failure}")?;
        return write!(out, "{}", sketch_map(&walked.level, trail, failure));
    }
    let result = if trail.is_won() { "won" } else { "left" };
    write!(out, " {result} in {}", length(trail.frames))?;
    if let Some(before) = walked.frames_before {
        let saved = before - trail.frames;
        let plural = if saved == 1 { "" } else { "s" };
        write!(out, ", {saved} frame{plural} saved")?;
    }
    if let Some(share) = trail.clock_to_spare {
        write!(out, ", {share}% of the clock to spare")?;
    }
    if trail.least_health < FULL_HEALTH {
        write!(out, ", health down to {}", trail.least_health)?;
    }
    if trail.tries_lost > 0 {
        write!(out, ", tries lost: {}", trail.tries_lost)?;
    }
    writeln!(out)
}

fn summary(walked: &Walked, trail: &Trail) -> Value {
    let failure = walked.failure.as_ref().map(|failure| {
        json!({
            "goal": failure.goal,
            "from": failure.from.to_array(),
            "target": failure.target.map(|point| point.to_array()),
            "nearest": failure.nearest.to_array(),
            "message": failure.to_string(),
        })
    });
    json!({
        "level": walked.level.name,
        "seed": walked.scenario.seed,
        "won": trail.is_won(),
        "frames": trail.frames,
        "frames_saved": walked.frames_before.map(|before| before - trail.frames),
        "clock_to_spare": trail.clock_to_spare,
        "least_health": trail.least_health,
        "tries_lost": trail.tries_lost,
        "failure": failure,
    })
}
