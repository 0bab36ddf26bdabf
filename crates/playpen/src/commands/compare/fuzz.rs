//! `playpen compare --fuzz`.

use std::path::PathBuf;

use indicatif::ProgressBar;
use lockstep::{Fuzz, Scenario, Section};
use miette::miette;
use playpen_compare::{Bench, Case};
use serde_json::json;

use super::looking::Looking;
use super::results;
use crate::output::{Answer, check, file_of, print, save, tell};

#[derive(clap::Args)]
#[command(next_help_heading = "Random pads")]
pub struct Fuzzing {
    /// Plays N random pads, shared among the scenarios, and shrinks the first that diverges
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    pub fuzz: Option<u32>,
    /// Frames in each pad; as the profile says if absent
    #[arg(long, value_name = "N", requires = "fuzz", value_parser = clap::value_parser!(u32).range(1..=i64::from(lockstep::limits::FRAMES)))]
    frames: Option<u32>,
    /// Chooses the pads
    #[arg(long, value_name = "N", requires = "fuzz", default_value_t = 1)]
    seed: u64,
    /// Where the shrunk scenario goes; a new file in this folder if absent
    #[arg(short, long, value_name = "FILE", requires = "fuzz", value_parser = file_of("toml"))]
    out: Option<PathBuf>,
}

/// The pads that agreed.
#[derive(Default)]
struct Tally {
    pads: u32,
    frames: u64,
    stopped: u32,
}

impl Fuzzing {
    pub fn run(
        &self,
        pads: u32,
        bench: &Bench<'_>,
        looking: &Looking,
        cases: &[Case],
        as_json: bool,
    ) -> miette::Result<Answer> {
        check(&self.out)?;
        self.out
            .as_deref()
            .map(playpen_content::RunFile::open)
            .transpose()?;
        let (known, usable): (Vec<&Case>, Vec<&Case>) =
            cases.iter().partition(|case| case.plan.is_known_failure());
        known.iter().for_each(|case| {
            tell(format_args!(
                "left out {}, a known failure",
                case.plan.name()
            ))
        });
        if usable.is_empty() {
            return Err(miette!(
                help = "give a scenario that agrees",
                "there is no scenario to start random pads from"
            ));
        }
        let bar = ProgressBar::new(pads.into());
        let (mut tally, mut found) = (Tally::default(), None);
        let count = usable.len() as u32;
        for (index, case) in (0..pads).zip(usable) {
            let (original, plan) = (bench.subject.original(case)?, &case.plan);
            let mut fuzz = Fuzz::new(pads / count + u32::from(index < pads % count));
            fuzz.frames = self.frames;
            // Scenarios that start alike must not get the same pads.
            fuzz.seed = self
                .seed
                .wrapping_add(u64::from(index).wrapping_mul(1_000_003));
            let fuzzed = fuzz.run(&original, plan, &|| bench.ports.open(plan, false), &|| {
                bar.inc(1)
            });
            let fuzzed = fuzzed.inspect_err(|_| bar.finish_and_clear())?;
            tally.pads += fuzzed.pads;
            tally.frames += fuzzed.frames;
            tally.stopped += fuzzed.stopped;
            if let Some(finding) = fuzzed.finding {
                found = Some((case, finding));
                break;
            }
        }
        bar.finish_and_clear();
        let Some((case, finding)) = found else {
            self.print(&tally, None, cases[0].plan.note(), as_json)?;
            if looking.report.is_some() {
                tell("nothing diverged, so no report was written");
            }
            return Ok(Answer::Yes);
        };
        let path = self
            .out
            .clone()
            .unwrap_or_else(|| unused_name(&case.stem()));
        save(&path, finding.scenario.as_bytes())?;
        let shrunk = [bench.subject.case(&Scenario::open(&path)?)?];
        let section = [bench.compare(&shrunk[0], None)?];
        let (from, to) = (finding.found_after, finding.pad.len());
        let line = format!(
            "a pad from {} diverged on its frame {from}; shrunk to {to}, it is {}",
            case.plan.name(),
            path.display()
        );
        self.print(
            &tally,
            Some((&line, &section[0])),
            case.plan.note(),
            as_json,
        )?;
        if section[0].outcome.divergence.is_none() {
            tell(
                "played again it agrees: the port's `save` and `restore` lose something, or it is not deterministic",
            );
        }
        looking
            .follow_up(bench.subject, &shrunk, &section)
            .map(|_| Answer::No)
    }

    fn print(
        &self,
        tally: &Tally,
        found: Option<(&str, &Section)>,
        note: Option<&str>,
        as_json: bool,
    ) -> miette::Result<()> {
        let Tally {
            pads,
            frames,
            stopped,
        } = tally;
        if as_json {
            let all = json!({
                "passed": found.is_none(),
                "note": note,
                "seed": self.seed,
                "agreed": { "pads": pads, "frames": frames, "stopped_early": stopped },
                "shrunk": found.map(|(_, section)| results::to_json(section)),
            });
            return print(|out| writeln!(out, "{all:#}"));
        }
        print(|out| {
            let early = if *stopped > 0 {
                format!("; {stopped} stopped early")
            } else {
                String::new()
            };
            let plural = if *pads == 1 { "" } else { "s" };
            writeln!(
                out,
                "{pads} random pad{plural} of seed {} agreed, {frames} frames in all{early}",
                self.seed
            )?;
            if let Some((line, section)) = found {
                writeln!(out, "{line}")?;
                results::write_section(out, section)?;
            }
            results::write_note(out, note)
        })
    }
}

/// `STEM-shrunk.toml`, or with a number if that is taken.
fn unused_name(stem: &str) -> PathBuf {
    let mut path = PathBuf::from(format!("{stem}-shrunk.toml"));
    let mut number = 1;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = format!("{stem}-shrunk-{number}.toml").into();
    }
    path
}
