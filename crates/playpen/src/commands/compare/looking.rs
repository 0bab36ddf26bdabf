//! The options that look into a divergence.

use std::path::PathBuf;

use lockstep::{Original, Plan, Section};
use playpen_compare::{Case, Subject};

use crate::output::{Answer, file_of, save, tell};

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
    #[arg(long, value_name = "N", default_value_t = 3333, requires = "gdb")]
    gdb_port: u16,
}

impl Looking {
    /// Writes the report and waits for the debugger, if they were asked for.
    pub fn follow_up(
        &self,
        subject: &Subject,
        cases: &[Case],
        sections: &[Section],
    ) -> miette::Result<Answer> {
        if let Some(path) = &self.report {
            save(path, lockstep::report(sections).as_bytes())?;
            tell(format_args!("wrote {}", path.display()));
        }
        if self.gdb {
            let divergences = sections
                .iter()
                .map(|section| section.outcome.divergence.as_ref());
            match cases
                .iter()
                .zip(divergences)
                .find_map(|(case, found)| Some((case, found?.frame)))
            {
                Some((case, frame)) => debug(
                    &*subject.original(case)?,
                    &case.plan,
                    frame.max(1),
                    self.gdb_port,
                )?,
                None => tell("nothing diverged, so there is no frame for gdb to stop at"),
            }
        }
        Ok(sections
            .iter()
            .all(|section| section.outcome.verdict().passes())
            .into())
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
