//! The options that look into a divergence.

use std::path::PathBuf;

use lockstep::{Original, Plan};
use playpen_compare::Subject;
use psx_files::{Error, NewFile};

use super::results::Results;
use crate::output::{file_of, tell};

/// What is to be found out about a divergence.
#[derive(clap::Args)]
pub struct Looking {
    /// Writes the results as one HTML page, with plots and both screens
    #[arg(long, value_name = "FILE.html", value_parser = file_of("html"))]
    pub report: Option<PathBuf>,
    /// Names the original's instructions that wrote a diverging field
    #[arg(long)]
    pub why: bool,
    /// Waits for gdb on this computer, with the original at the start of the first diverging frame
    #[arg(long)]
    gdb: bool,
    /// The TCP port for --gdb; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 3333, requires = "gdb", conflicts_with_all = ["record", "against"])]
    gdb_port: u16,
}

impl Looking {
    /// Writes the report and waits for the debugger, if they were asked for.
    pub fn follow_up(&self, subject: &Subject, results: &mut Results) -> miette::Result<()> {
        if let (Some(path), Some(report)) = (&self.report, results.report.take()) {
            let write = |mut file: NewFile| {
                report.write(subject.profile.note(), &mut file)?;
                file.finish()
            };
            let written = NewFile::create(path).and_then(write);
            written.map_err(|error| Error::unwritable(path, &error))?;
            tell(format_args!("wrote {}", path.display()));
        }
        if !self.gdb {
            return Ok(());
        }
        let Some((entry, frame)) = &results.first_divergence else {
            tell("nothing diverged, so there is no frame for gdb to stop at");
            return Ok(());
        };
        let case = subject.case(&entry.open()?)?;
        debug(
            &*subject.original(&case)?,
            &case.plan,
            (*frame).max(1),
            self.gdb_port,
        )
    }
}

fn debug(original: &Original, plan: &Plan, frame: u32, port: u16) -> miette::Result<()> {
    let listener = psx_oracle::gdb::Listener::bind(port)?;
    tell(format_args!(
        "the original waits at the start of frame {frame} of {}; connect with\n  {}",
        plan.name(),
        listener.command()
    ));
    Ok(original.debug(plan, frame, &listener)?)
}
