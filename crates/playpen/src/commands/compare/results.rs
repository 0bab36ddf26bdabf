//! Comparisons' results, printed as they come.

use std::io::{self, Write};

use lockstep::{Fuzzed, Report, Section, Verdict};
use miette::miette;
use playpen_compare::{Done, Entry};
use serde_json::{Value, json};

use crate::output::{Answer, print, tell};

/// What has been printed so far, in counts.
#[derive(Default)]
pub struct Results {
    as_json: bool,
    /// Whether there is just one scenario, whose error is then the command's.
    is_alone: bool,
    /// The seed, if random pads are played.
    seed: Option<u64>,
    pub report: Option<Report>,
    /// The first scenario that diverged, and the frame.
    pub first_divergence: Option<(Entry, u32)>,
    total: usize,
    passed: usize,
    known: usize,
    recorded: usize,
    /// Scenarios in the JSON's list.
    listed: usize,
    unanswered: Vec<String>,
    last_error: Option<miette::Report>,
    agreed: Fuzzed,
    shrunk: Option<Value>,
}

impl Results {
    pub fn new(as_json: bool, is_alone: bool, seed: Option<u64>) -> Self {
        Self {
            as_json,
            is_alone,
            seed,
            ..Self::default()
        }
    }

    pub fn take(&mut self, entry: &Entry, done: miette::Result<Done>) -> miette::Result<()> {
        let name = entry.path.to_string_lossy();
        self.total += 1;
        match done {
            Ok(Done::Compared(section)) => {
                let verdict = section.outcome.verdict();
                self.passed += usize::from(verdict.passes());
                self.known += usize::from(verdict == Verdict::KnownFailure);
                self.look_into(entry, &section)?;
                self.print(|| to_json(&section), |out| write_section(out, &section))
            }
            Ok(Done::Fuzzed(fuzzed)) => self.take_agreeing_pads(&name, &fuzzed),
            Ok(Done::Shrunk {
                fuzzed,
                entry,
                section,
            }) => self.take_finding(&name, &fuzzed, &entry, &section),
            Ok(Done::Recorded(path, notes)) => {
                self.recorded += 1;
                print(|out| {
                    writeln!(out, "recorded  {}", path.display())?;
                    write_notes(out, &notes)
                })
            }
            Err(error) => self.take_error(&name, error),
        }
    }

    fn take_agreeing_pads(&mut self, name: &str, fuzzed: &Fuzzed) -> miette::Result<()> {
        self.passed += 1;
        self.count_pads(fuzzed);
        self.add_to_report(|report| report.add_text(name, true, &fuzzed.to_string()))?;
        let as_json = || {
            json!({
                "name": name,
                "verdict": Verdict::Agrees.word(),
                "passed": true,
                "pads": fuzzed.pads,
                "frames": fuzzed.frames,
                "field_count": fuzzed.fields,
                "never_changed": fuzzed.unchanged,
                "notes": fuzzed.notes,
            })
        };
        self.print(as_json, |out| {
            writeln!(out, "agrees    {name}: {fuzzed}")?;
            write_notes(out, &fuzzed.notes)
        })
    }

    fn take_finding(
        &mut self,
        name: &str,
        fuzzed: &Fuzzed,
        shrunk: &Entry,
        section: &Section,
    ) -> miette::Result<()> {
        self.count_pads(fuzzed);
        self.look_into(shrunk, section)?;
        self.shrunk = Some(to_json(section));
        if section.outcome.divergence.is_none() {
            tell(
                "played again it agrees: the port's `save` and `restore` lose something, or it is not deterministic",
            );
        }
        let (Some(finding), false) = (&fuzzed.finding, self.as_json) else {
            return Ok(());
        };
        print(|out| {
            writeln!(
                out,
                "a pad from {name} diverged on its frame {}; shrunk to {}, it is {}",
                finding.found_after,
                finding.pad.len(),
                shrunk.path.display()
            )?;
            write_section(out, section)
        })
    }

    fn take_error(&mut self, name: &str, error: miette::Report) -> miette::Result<()> {
        self.unanswered.push(name.to_owned());
        self.add_to_report(|report| report.add_text(name, false, &error.to_string()))?;
        if !self.is_alone {
            if !self.as_json {
                print(|out| writeln!(out, "no answer {name}"))?;
            }
            // A fault in the profile or the port is the same for every scenario.
            if self.last_error.as_ref().map(ToString::to_string) != Some(error.to_string()) {
                tell(format_args!("{name} gave no answer:\n{error:?}"));
            }
        }
        self.last_error = Some(error);
        Ok(())
    }

    fn count_pads(&mut self, fuzzed: &Fuzzed) {
        self.agreed.pads += fuzzed.pads;
        self.agreed.frames += fuzzed.frames;
        self.agreed.stopped += fuzzed.stopped;
    }

    fn look_into(&mut self, entry: &Entry, section: &Section) -> miette::Result<()> {
        if let Some(divergence) = &section.outcome.divergence {
            let first = || (entry.clone(), divergence.frame);
            self.first_divergence.get_or_insert_with(first);
        }
        let is_alone = self.is_alone;
        self.add_to_report(|report| report.add(section, is_alone))
    }

    fn add_to_report(
        &mut self,
        add: impl FnOnce(&mut Report) -> io::Result<()>,
    ) -> miette::Result<()> {
        self.report.as_mut().map_or(Ok(()), add).map_err(|error| {
            miette!(
                help = "check that the temporary folder has room",
                "cannot keep the report: {error}"
            )
        })
    }

    /// Prints one scenario's result in the form that was asked for.
    fn print(
        &mut self,
        as_json: impl FnOnce() -> Value,
        as_text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> miette::Result<()> {
        if !self.as_json {
            return print(as_text);
        }
        let before = if self.listed == 0 { JSON_OPENING } else { "," };
        self.listed += 1;
        let text = format!("\n{:#}", as_json()).replace('\n', "\n    ");
        print(|out| write!(out, "{before}{text}"))
    }

    /// Prints the totals, and the profile's `note`.
    pub fn conclude(&self, note: Option<&str>) -> miette::Result<()> {
        if self.as_json {
            return self.conclude_json(note);
        }
        print(|out| {
            let Fuzzed {
                pads,
                frames,
                stopped,
                ..
            } = self.agreed;
            if let (Some(seed), 1..) = (self.seed, pads) {
                let plural = if pads == 1 { "" } else { "s" };
                write!(
                    out,
                    "{pads} random pad{plural} of seed {seed} agreed, {frames} frames in all"
                )?;
                if stopped > 0 {
                    write!(out, "; {stopped} stopped early")?;
                }
                writeln!(out)?;
            }
            if self.recorded > 0 || self.unanswered.len() == self.total {
                return Ok(());
            }
            if self.total > 1 && self.shrunk.is_none() {
                write!(out, "{} of {} scenarios passed", self.passed, self.total)?;
                if self.known > 0 {
                    write!(out, ", {} of them as known failures", self.known)?;
                }
                writeln!(out)?;
            }
            note.map_or(Ok(()), |note| writeln!(out, "{}", note.trim()))
        })
    }

    fn conclude_json(&self, note: Option<&str>) -> miette::Result<()> {
        let mut rest = json!({ "passed": self.passed == self.total, "note": note });
        if !self.unanswered.is_empty() {
            rest["unanswered"] = json!(self.unanswered);
        }
        if let Some(seed) = self.seed {
            let Fuzzed {
                pads,
                frames,
                stopped,
                ..
            } = self.agreed;
            rest["seed"] = json!(seed);
            rest["agreed"] = json!({ "pads": pads, "frames": frames, "stopped_early": stopped });
            rest["shrunk"] = json!(self.shrunk);
        }
        let before = if self.listed == 0 {
            JSON_OPENING
        } else {
            "\n  "
        };
        let rest = format!("{rest:#}");
        print(|out| writeln!(out, "{before}],{}", rest.trim_start_matches('{')))
    }

    /// Yes only if every scenario passed, and an error if any gave no answer.
    pub fn answer(self) -> miette::Result<Answer> {
        match self.last_error {
            None => Ok((self.passed + self.recorded == self.total).into()),
            Some(error) if self.is_alone => Err(error),
            Some(_) => Err(miette!(
                help = format!(
                    "each one's error is above; to play one alone, name it, as in `compare {}`",
                    psx_files::shell::path(&self.unanswered[0])
                ),
                "{} of {} scenarios gave no answer",
                self.unanswered.len(),
                self.total
            )),
        }
    }
}

/// The list of scenarios comes first, so that it can be printed before the totals are known.
const JSON_OPENING: &str = "{\n  \"scenarios\": [";

fn write_notes(out: &mut dyn Write, notes: &[String]) -> io::Result<()> {
    let indented = |note: &String| note.replace('\n', "\n          ");
    (notes.iter()).try_for_each(|note| writeln!(out, "    note: {}", indented(note)))
}

fn write_section(out: &mut dyn Write, section: &Section) -> io::Result<()> {
    write!(out, "{}", section.outcome)?;
    if let Some(command) = &section.command
        && !section.outcome.verdict().passes()
    {
        writeln!(out, "    to repeat it: {command}\n")?;
    }
    if let Some(why) = &section.why {
        for line in why.lines() {
            writeln!(out, "{}", format!("    {line}").trim_end())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn to_json(section: &Section) -> Value {
    let outcome = &section.outcome;
    let tolerances = outcome.tolerated().map(|column| {
        let tolerance = column.tolerance;
        (
            column.name.clone(),
            json!({ "by": tolerance.by, "late": tolerance.late, "only": tolerance.only }),
        )
    });
    let divergence = outcome.divergence.as_ref().map(|divergence| {
        let fields = divergence.differences.iter().map(
            |each| json!({ "field": each.field, "original": each.original.0, "port": each.port.0 }),
        );
        json!({
            "frame": divergence.frame,
            "between_frames": divergence.between_frames,
            "fields": fields.collect::<Vec<_>>(),
            "pad": divergence.pad.to_string(),
            "why": section.why,
        })
    });
    json!({
        "name": outcome.name,
        "verdict": outcome.verdict().word(),
        "passed": outcome.verdict().passes(),
        "frames": outcome.compared_frames,
        "checks": outcome.checks,
        "fields": outcome.columns.iter().map(|column| &column.name).collect::<Vec<_>>(),
        "never_changed": outcome.unchanged().map(|column| &column.name).collect::<Vec<_>>(),
        "tolerances": tolerances.collect::<serde_json::Map<_, _>>(),
        "forgiven": outcome.forgiven,
        "stopped": outcome.stop,
        "notes": outcome.notes,
        "divergence": divergence,
        "command": section.command,
    })
}
