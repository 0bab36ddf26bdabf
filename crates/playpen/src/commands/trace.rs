//! `playpen trace`.

use std::path::PathBuf;

use playpen_content::{Columns, Detail, Run, Scenario, all_fields};
use psx_files::TraceWriter;

use super::compare::OfTheOriginal;
use super::replay::report_recording;
use crate::output::{Answer, print};
use crate::source::Source;

/// Runs a scenario with no window, and prints its state after each frame as CSV
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playpen trace jump.toml --fields y,state,gate.heading")]
pub struct Trace {
    /// A scenario's TOML file
    scenario: PathBuf,
    /// The columns after `frame`
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    fields: Vec<String>,
    /// Lists the fields that this scenario has, and does not run it
    #[arg(long, conflicts_with_all = ["fields", "json", "original"])]
    list_fields: bool,
    /// Prints a JSON object for each frame, one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    original: OfTheOriginal,
}

impl Trace {
    pub fn run(self) -> miette::Result<Answer> {
        if let Some(answer) =
            self.original
                .trace(&self.scenario, &self.fields, self.json, &self.source)?
        {
            return Ok(answer);
        }
        let scenario = Scenario::open(&self.scenario)?;
        let mut run = Run::start(self.source.open_for(&scenario)?, &scenario, Detail::Rules)?;
        if self.list_fields {
            return list_fields(&run).map(|()| Answer::Yes);
        }
        let mut columns = match &self.fields[..] {
            [] => Columns::usual(&scenario, &run),
            names => Columns::chosen(names, &run)?,
        };
        let mut played = Ok(());
        print(|out| {
            let mut trace = if self.json {
                TraceWriter::json(out, columns.names())
            } else {
                TraceWriter::csv(out, columns.names(), "")?
            };
            for frame in scenario.pad.frames() {
                played = run.step(frame).map(drop);
                if played.is_err() {
                    break;
                }
                trace.row(columns.read(&run))?;
            }
            trace.finish()
        })?;
        report_recording(&scenario, run.final_departure().as_ref());
        played?;
        Ok(Answer::Yes)
    }
}

fn list_fields(run: &Run) -> miette::Result<()> {
    let level = run.level();
    print(|out| {
        all_fields(level)
            .try_for_each(|field| writeln!(out, "{:24} {}", field.name(level), field.about()))
    })
}
