//! Testing a disc against every figure that is known of the retail one.

mod databases;
mod layout;
mod media;

use std::fmt::{self, Debug, Display};

use playpen_content::{Detail, Library, Result};

use crate::{Retail, sound};

/// How one figure came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The disc has the figure expected.
    Passed,
    /// It does not, but the figure was derived or guessed and may itself be wrong.
    Warning,
    /// It does not, or could not be read.
    Failed,
}

/// One figure. It holds counts, sizes and checksums, and none of the game's text, pictures or sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What was looked at.
    pub subject: String,
    /// How it came out.
    pub verdict: Verdict,
    /// What a retail disc should have.
    pub expected: String,
    /// What this one has, or why it could not be read.
    pub found: String,
}

/// What [`Retail::check`] found. It displays as a line for each figure, and a count.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The figures, in the order tested.
    pub findings: Vec<Finding>,
}

impl Report {
    /// How many came out this way.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.verdict == verdict)
            .count()
    }

    /// Tests a figure that was measured on the retail disc.
    fn measured<T: Debug + PartialEq>(
        &mut self,
        subject: impl Display,
        expected: T,
        find: impl FnOnce() -> Result<T>,
    ) {
        self.test(subject, expected, find(), Verdict::Failed);
    }

    /// Tests one that was derived or guessed.
    fn unconfirmed<T: Debug + PartialEq>(
        &mut self,
        subject: impl Display,
        expected: T,
        find: impl FnOnce() -> Result<T>,
    ) {
        self.test(subject, expected, find(), Verdict::Warning);
    }

    fn test<T: Debug + PartialEq>(
        &mut self,
        subject: impl Display,
        expected: T,
        found: Result<T>,
        otherwise: Verdict,
    ) {
        self.findings.push(Finding {
            subject: subject.to_string(),
            verdict: match &found {
                Ok(found) if *found == expected => Verdict::Passed,
                Ok(_) => otherwise,
                Err(_) => Verdict::Failed,
            },
            expected: format!("{expected:?}"),
            found: found.map_or_else(|error| error.to_string(), |found| format!("{found:?}")),
        });
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for finding in &self.findings {
            let Finding {
                subject,
                expected,
                found,
                ..
            } = finding;
            let mismatch = format_args!("{subject}: expected {expected}; found {found}");
            match finding.verdict {
                Verdict::Passed => writeln!(f, "pass  {subject}: {expected}")?,
                Verdict::Warning => writeln!(f, "warn  {mismatch}")?,
                Verdict::Failed => writeln!(f, "FAIL  {mismatch}")?,
            }
        }
        let [passed, failed, warnings] =
            [Verdict::Passed, Verdict::Failed, Verdict::Warning].map(|verdict| self.count(verdict));
        writeln!(f, "{passed} passed, {failed} failed, {warnings} warned of")
    }
}

impl Retail {
    /// Tests every known figure, going on after a failure, and then builds every level. It reads the
    /// whole disc.
    pub fn check(&self) -> Report {
        let mut report = Report::default();
        layout::check(&mut report, &self.image);
        databases::check(&mut report, &self.image);
        media::check(&mut report, &self.image);
        for entry in self.levels() {
            let name = &entry.name;
            let decoded = self.decode(entry, Detail::Full.into());
            report.measured(format_args!("{name} builds"), true, || {
                decoded.as_ref().map(|_| true).map_err(Clone::clone)
            });
            let Ok((scene, ruled)) = decoded else {
                continue;
            };
            let heard = sound::of_level(&self.image, &scene.level);
            report.measured(format_args!("{name}'s sounds load"), true, || {
                heard.track.faults.into_iter().next().map_or(Ok(true), Err)
            });
            report.unconfirmed(
                format_args!("{name}, sounds that are asked for and absent"),
                [].into(),
                || Ok(heard.lacking),
            );
            let opened = scene.opening.map_or(Ok(true), Err);
            report.unconfirmed(
                format_args!("{name} starts as its cinematic ends"),
                true,
                || opened,
            );
            report.unconfirmed(
                format_args!("{name}, inert objects by type"),
                [].into(),
                || Ok(scene.inert),
            );
            if let Some(ruled) = ruled {
                report.measured(format_args!("{name}'s rules fit"), true, || {
                    ruled.map(|_| true)
                });
            }
        }
        report
    }
}
