//! Both sides together: one comparison, and the ways of looking into it.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use lockstep::{Original, Plan, Recording, Section};
use miette::miette;

use super::ports::Ports;
use super::subject::{Case, Subject};
use crate::output::{Answer, file_of, save, tell};

/// What is to be found out about a divergence.
#[derive(clap::Args)]
pub struct Looking {
    /// Writes the results as one HTML page, with plots and both screens
    #[arg(long, value_name = "FILE.html", value_parser = file_of("html"))]
    pub report: Option<PathBuf>,
    /// Names the original's instructions that wrote a diverging field
    #[arg(long)]
    why: bool,
    /// Waits for gdb on this computer, with the original at the start of the first diverging frame
    #[arg(long)]
    gdb: bool,
    /// The TCP port for --gdb; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 3333, requires = "gdb")]
    gdb_port: u16,
}

/// The two sides. Threads share it.
pub struct Bench<'a> {
    pub subject: &'a Subject<'a>,
    pub ports: Ports,
    pub looking: &'a Looking,
    /// The options of a command that would set up the same.
    setup: String,
}

impl<'a> Bench<'a> {
    pub fn new(
        subject: &'a Subject<'a>,
        ports: Ports,
        looking: &'a Looking,
        options: &[(&str, &Path)],
    ) -> Self {
        let words = options
            .iter()
            .map(|(flag, value)| format!(" {flag} {}", quoted(&value.to_string_lossy())));
        Self {
            subject,
            ports,
            looking,
            setup: words.collect(),
        }
    }

    /// Compares the port with the original, or with the recording at `stored`.
    pub fn compare(&self, case: &Case, stored: Option<&Path>) -> miette::Result<Section> {
        let plan = &case.plan;
        // The port comes first, so that one which cannot start is not found out only after a long boot.
        let mut port = self.ports.open(plan, false)?;
        let (recording, original) = match stored {
            Some(path) => (Recording::open(path, plan)?, None),
            None => {
                let original = self.subject.original(case)?;
                (original.record(plan)?, Some(original))
            }
        };
        let mut section = Section::new(plan, plan.compare(&recording, &mut *port)?);
        section.command = Some(format!(
            "playpen compare {}{}",
            quoted(plan.name()),
            self.setup
        ));
        if let (true, Some(original), Some(divergence)) =
            (self.looking.why, &original, &section.outcome.divergence)
        {
            section.why = Some(original.why(plan, divergence, self.ports.second_original())?);
        }
        if self.looking.report.is_some() {
            // A new one, since the first may have died after the divergence.
            port = self.ports.open(plan, true)?;
            section.add_screens(plan, original.as_deref(), &recording, &mut *port);
        }
        Ok(section)
    }

    /// Writes the report and waits for the debugger, if they were asked for.
    pub fn follow_up(&self, cases: &[Case], sections: &[Section]) -> miette::Result<Answer> {
        if let Some(path) = &self.looking.report {
            save(path, lockstep::report(sections).as_bytes())?;
            tell(format_args!("wrote {}", path.display()));
        }
        if self.looking.gdb {
            let divergences = sections
                .iter()
                .map(|section| section.outcome.divergence.as_ref());
            match cases
                .iter()
                .zip(divergences)
                .find_map(|(case, found)| Some((case, found?.frame)))
            {
                Some((case, frame)) => debug(
                    &*self.subject.original(case)?,
                    &case.plan,
                    frame.max(1),
                    self.looking.gdb_port,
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

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}

fn debug(original: &Original, plan: &Plan, frame: u32, port: u16) -> miette::Result<()> {
    let unusable = |error| {
        miette!(
            help = "choose another with `--gdb-port`",
            "cannot listen on port {port}: {error}"
        )
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unusable)?;
    let address = listener.local_addr().map_err(unusable)?;
    tell(format_args!(
        "the original waits at the start of frame {frame} of {}; connect with\n  \
         gdb-multiarch -ex 'set architecture mips:3000' -ex 'set endian little' -ex 'target remote {address}'",
        plan.name()
    ));
    Ok(original.debug(plan, frame, &listener)?)
}
