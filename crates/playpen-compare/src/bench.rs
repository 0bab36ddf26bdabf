//! Both sides together: one comparison, and the ways of looking into it.

use std::path::Path;

use lockstep::{Recording, Section};

use crate::{Case, Ports, Subject};

/// The two sides. Threads share it.
pub struct Bench<'a> {
    /// The original's side.
    pub subject: &'a Subject,
    /// The port's side.
    pub ports: Ports,
    /// Whether a divergence is traced to the original's instructions.
    pub why: bool,
    /// The options of a command that would set up the same, each with its value.
    pub options: Vec<(&'static str, &'a Path)>,
}

impl Bench<'_> {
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
        section.command = Some(self.command(plan.name()));
        if self.why
            && let Some(original) = &original
            && let Some(divergence) = &section.outcome.divergence
        {
            section.why = Some(original.why(plan, divergence, self.ports.second_original())?);
        }
        if self.subject.options.screens {
            // A new one, since the first may have died after the divergence.
            port = self.ports.open(plan, true)?;
            section.add_screens(plan, original.as_deref(), &recording, &mut *port);
        }
        Ok(section)
    }

    /// The command that repeats a scenario's comparison.
    fn command(&self, scenario: &str) -> String {
        let mut command = format!("playpen compare {}", quoted(scenario));
        for (flag, value) in &self.options {
            command += &format!(" {flag} {}", quoted(&value.to_string_lossy()));
        }
        command
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}
