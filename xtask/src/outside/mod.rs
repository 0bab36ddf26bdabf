//! Checks the oracle on other people's programs, which are not part of this repository.

pub mod catalogue;
pub mod kernels;
mod likeness;
mod scenes;
mod screen;
mod sheet;
mod trial;

use std::path::{Path, PathBuf};

use miette::{Result, bail};
use psx_oracle::Image;

use crate::peer::Peer;
use crate::{files, picture};
use catalogue::{Folder, Known, Program, Suite};
use scenes::{SCENES, Scene};
use sheet::Pair;
use trial::Trial;

/// Checks the oracle on the outside programs in a folder
///
/// Programs and their reference pictures are found by hash, at any depth and under any name.
/// docs/oracle-tests.md says where they come from.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  cargo xtask outside ~/psx-programs --peer pcsx_rearmed_libretro.so"
)]
pub struct Command {
    /// The folder to search
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    peer: Option<Peer>,
    /// A list of programs and checks, in place of the built-in one
    #[arg(long, value_name = "FILE.toml")]
    catalogue: Option<PathBuf>,
    /// Only the programs whose suite or name contains this
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    only: String,
    /// Leaves out the runs on the interpreter and without drawing, which take most of the time
    #[arg(long)]
    quick: bool,
    /// Where the contact sheets go, and the pictures and text of whatever fails
    #[arg(long, value_name = "DIR", default_value = "target/outside")]
    out: PathBuf,
}

/// What the checks of one program found.
#[derive(Default)]
pub struct Verdict {
    passes: Vec<String>,
    failures: Vec<String>,
    pairs: Vec<Pair>,
    /// What the program printed.
    text: String,
}

impl Verdict {
    fn pass(&mut self, finding: impl Into<String>) {
        self.passes.push(finding.into());
    }

    fn fail(&mut self, finding: impl Into<String>) {
        self.failures.push(finding.into());
    }

    fn check(&mut self, passed: bool, if_so: impl Into<String>, if_not: impl Into<String>) {
        if passed {
            self.pass(if_so)
        } else {
            self.fail(if_not)
        }
    }

    /// Runs checks. An error is one more failure.
    fn of(checks: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mut verdict = Self::default();
        if let Err(error) = checks(&mut verdict) {
            verdict.fail(error.to_string());
        }
        verdict
    }

    /// The standing, and the findings that explain it.
    fn judge(&self, known: &[Known]) -> (Standing, Vec<String>) {
        let mut faults = self.failures.clone();
        faults.retain(|failure| known.iter().all(|known| known.failure != *failure));
        for Known { failure, .. } in known {
            if !self.failures.contains(failure) {
                faults.push(format!("the catalogue expects {failure:?}"));
            }
        }
        if !faults.is_empty() {
            (Standing::Failed, faults)
        } else if known.is_empty() {
            (Standing::Passed, self.passes.clone())
        } else {
            let explain = |known: &Known| format!("{}: {}", known.failure, known.cause);
            (Standing::Known, known.iter().map(explain).collect())
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Passed,
    Known,
    Failed,
    Absent,
}

/// One line of the report. It has no verdict if the program is not in the folder.
struct Entry<'a> {
    name: &'a str,
    known: &'a [Known],
    verdict: Option<Verdict>,
}

impl Command {
    /// Returns whether every program that was found did as expected.
    pub fn run(self) -> Result<bool> {
        let mut folder = Folder::search(&self.folder, self.catalogue.as_deref())?;
        for suite in &mut folder.suites {
            for program in &mut suite.programs {
                program
                    .known
                    .retain(|known| !known.peer || self.peer.is_some());
            }
        }
        let mut standings = Vec::new();
        for suite in &folder.suites {
            standings.extend(self.report(&suite.name, self.try_suite(suite, &folder))?);
        }
        standings.extend(self.report(scenes::SUITE, self.try_scenes(&folder))?);

        let count = |wanted| standings.iter().filter(|&&found| found == wanted).count();
        let passed = count(Standing::Passed);
        let known = count(Standing::Known);
        let failed = count(Standing::Failed);
        let absent = count(Standing::Absent);
        if absent == standings.len() {
            let help = "docs/oracle-tests.md says where they come from; check --only too";
            let folder = self.folder.display();
            bail!(help = help, "{folder} holds none of the programs");
        }
        println!(
            "{passed} passed, {known} known to differ, {failed} failed, {absent} not in the folder"
        );
        eprintln!("Contact sheets are in {}", self.out.display());
        Ok(failed == 0)
    }

    fn wants(&self, suite: &str, name: &str) -> bool {
        suite.contains(&self.only) || name.contains(&self.only)
    }

    fn try_suite<'a>(&self, suite: &'a Suite, folder: &Folder) -> impl Iterator<Item = Entry<'a>> {
        let is_wanted = |program: &&Program| self.wants(&suite.name, &program.name);
        suite
            .programs
            .iter()
            .filter(is_wanted)
            .map(|program| Entry {
                name: &program.name,
                known: &program.known,
                verdict: folder.program(program).map(|path| {
                    Verdict::of(|verdict| {
                        Trial::new(self, suite, program, path, folder)?.run(verdict)
                    })
                }),
            })
    }

    fn try_scenes(&self, folder: &Folder) -> impl Iterator<Item = Entry<'static>> {
        let is_wanted = |scene: &&Scene| self.wants(scenes::SUITE, scene.name);
        SCENES.iter().filter(is_wanted).map(|scene| {
            let names = scene.programs.iter();
            let paths: Option<Vec<&Path>> = names.map(|name| folder.named(name)).collect();
            let verdict = paths.map(|paths| {
                Verdict::of(|verdict| {
                    let images: Result<Vec<_>, _> = paths.iter().map(Image::open).collect();
                    scene.check(&images?, self.quick, verdict)
                })
            });
            Entry {
                name: scene.name,
                known: &[],
                verdict,
            }
        })
    }

    /// Prints a suite's findings, and writes its pictures.
    fn report<'a>(
        &self,
        suite: &str,
        entries: impl Iterator<Item = Entry<'a>>,
    ) -> Result<Vec<Standing>> {
        let mut standings = Vec::new();
        let mut pairs = Vec::new();
        for entry in entries {
            let name = entry.name;
            let Some(verdict) = entry.verdict else {
                println!("absent  {suite}: {name}");
                standings.push(Standing::Absent);
                continue;
            };
            let (standing, findings) = verdict.judge(entry.known);
            let word = match standing {
                Standing::Passed => "ok",
                Standing::Known => "known",
                _ => "FAILED",
            };
            let findings = if findings.is_empty() {
                "runs".into()
            } else {
                findings.join("; ")
            };
            println!("{word:7} {suite}: {name}: {findings}");
            if standing != Standing::Passed {
                self.keep_evidence(&format!("{suite}-{name}"), &verdict)?;
            }
            standings.push(standing);
            pairs.extend(verdict.pairs);
        }
        for (number, pairs) in (1..).zip(pairs.chunks(sheet::PAIRS)) {
            let path = self.out.join(format!("{suite}-{number}.png"));
            picture::save(&path, &sheet::compose(pairs))?;
        }
        Ok(standings)
    }

    fn keep_evidence(&self, name: &str, verdict: &Verdict) -> Result<()> {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let folder = self.out.join(name);
        for (number, pair) in (1..).zip(&verdict.pairs) {
            picture::save(&folder.join(format!("ours-{number}.png")), &pair.ours)?;
            if let Some(theirs) = &pair.theirs {
                picture::save(&folder.join(format!("theirs-{number}.png")), theirs)?;
            }
        }
        files::save(&folder.join("printed.txt"), verdict.text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_failure_fails_when_it_changes_or_goes_away() {
        let known = [Known {
            failure: "3 differ".into(),
            cause: "so".into(),
            peer: false,
        }];
        let standing = |failures: &[&str]| {
            let mut verdict = Verdict::default();
            failures.iter().for_each(|&failure| verdict.fail(failure));
            let (standing, _) = verdict.judge(&known);
            standing
        };
        assert_eq!(standing(&["3 differ"]), Standing::Known);
        assert_eq!(standing(&["4 differ"]), Standing::Failed);
        assert_eq!(standing(&[]), Standing::Failed);
    }
}
