//! `playpen compare`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use lockstep::{Profile, Recording};
use miette::miette;
use playpen_compare::{Bench, Case, Ports, Subject};
use rayon::prelude::*;

use super::driving::Driving;
use super::fuzz::Fuzzing;
use super::looking::Looking;
use super::{paint, results, survey};
use crate::output::{Answer, check, file_of, make_folder, print, save};
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  playpen compare
  playpen compare jump.toml --why --report jump.html
  playpen compare --fuzz 200
  playpen compare jump.toml --original game.cue --profile game.toml --port ./my-port

Exit status: 0 if every scenario passes, 1 if one does not, 2 if there is no answer.";

/// Plays one pad on the port and on the original, and compares them after every frame
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// Scenarios' files, folders of them, or names from the built-in suite; all of that suite if none
    scenarios: Vec<PathBuf>,
    /// The original's disc image or executable, in the place of the built-in one
    #[arg(long, value_name = "IMAGE")]
    original: Option<PathBuf>,
    /// A program that speaks the line protocol, in the place of Playpen's engine
    #[arg(long, value_name = "COMMAND")]
    port: Option<String>,
    /// A second build of the original, such as a patched copy, in the port's place
    #[arg(long, value_name = "IMAGE", conflicts_with = "port")]
    port_image: Option<PathBuf>,
    /// How long the port's program has for each reply
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    looking: Looking,
    /// Plays only the original, and keeps its trace: in a file for one scenario, or else in a folder
    #[arg(long, value_name = "PATH", value_parser = file_of("csv"), conflicts_with_all = ["against", "why", "gdb", "report", "fuzz", "port_image", "json"])]
    record: Option<PathBuf>,
    /// Compares with what --record kept, and needs no original
    #[arg(long, value_name = "PATH", conflicts_with_all = ["why", "gdb", "fuzz"])]
    against: Option<PathBuf>,
    /// Prints the results as JSON
    #[arg(long)]
    json: bool,
    /// Prints the built-in profile, to be changed and given back with --profile
    #[arg(long, conflicts_with_all = ["scenarios", "profile", "amend"])]
    print_profile: bool,
    /// Prints the scenarios, and does not play them
    #[arg(long, conflicts_with = "print_profile")]
    print_scenarios: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    fuzzing: Fuzzing,
    #[command(flatten)]
    driving: Driving,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .trim()
        .parse()
        .ok()
        .filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds from 0.001 to 86400")
}

impl Compare {
    pub fn run(&self) -> miette::Result<Answer> {
        let has_own_port = self.port.is_some() || self.port_image.is_some();
        let has_own_original = self.original.is_some() || self.against.is_some() && has_own_port;
        if self.original.is_some() && has_own_port && self.driving.profile.is_none() {
            crate::output::tell(
                "with no --profile, the original is taken to be Playpen's own game",
            );
        }
        let mut options = self.driving.options(&self.source);
        options.original = self.original.clone();
        options.is_foreign = self.driving.profile.is_some() && has_own_original;
        options.screens = self.looking.report.is_some();
        let mut subject = Subject::new(self.source.open()?, options)?;
        if self.print_profile {
            let profile = subject.edition.profile(&*subject.library);
            return print(|out| out.write_all(profile.as_bytes())).map(|()| Answer::Yes);
        }
        if self.port_image.is_some() {
            subject
                .profile
                .amend(Profile::parse("--port-image", "frame.latency = 0")?);
        }
        let scenarios = subject.scenarios(&self.scenarios)?;
        if self.print_scenarios {
            let texts: Vec<String> = scenarios
                .iter()
                .map(|it| format!("# {}\n{}", it.name(), it.text()))
                .collect();
            return print(|out| out.write_all(texts.join("\n").as_bytes())).map(|()| Answer::Yes);
        }
        check(&self.looking.report)?;
        let is_plain =
            self.record.is_none() && self.against.is_none() && self.fuzzing.fuzz.is_none();
        if self.source.disc.is_some() && self.scenarios.is_empty() && is_plain {
            return survey::run(&self.bench(&subject)?, &self.looking, &scenarios, self.json);
        }
        let cases = in_order(&scenarios, |scenario| subject.case(scenario))?;
        if let Some(path) = &self.record {
            return record(&subject, &cases, path);
        }
        let bench = self.bench(&subject)?;
        if let Some(pads) = self.fuzzing.fuzz {
            return self
                .fuzzing
                .run(pads, &bench, &self.looking, &cases, self.json);
        }
        let stored = self
            .against
            .as_ref()
            .map(|path| recording_paths(path, &cases))
            .transpose()?;
        let stored = |index: usize| stored.as_ref().map(|paths| paths[index].as_path());
        let jobs: Vec<_> = cases.iter().enumerate().collect();
        let sections = in_order(&jobs, |(index, case)| bench.compare(case, stored(*index)))?;
        results::print_all(&sections, &[], cases[0].plan.note(), self.json)?;
        self.looking.follow_up(&subject, &cases, &sections)
    }

    fn bench<'a>(&'a self, subject: &'a Subject) -> miette::Result<Bench<'a>> {
        let ports = match (&self.port, &self.port_image) {
            (Some(line), _) => Ports::program(line, self.timeout)?,
            (None, Some(image)) => Ports::Second(Box::new(subject.open(image)?.unchecked())),
            (None, None) => Ports::Ours(subject.library.clone(), paint),
        };
        let own = [
            ("--port", self.port.as_deref().map(Path::new)),
            ("--port-image", self.port_image.as_deref()),
            ("--against", self.against.as_deref()),
        ];
        let mut options = subject.flags();
        options.extend(
            own.into_iter()
                .flat_map(|(flag, value)| Some((flag, value?))),
        );
        Ok(Bench {
            subject,
            ports,
            why: self.looking.why,
            options,
        })
    }
}

/// Does `work` for every item on all cores. After an error it starts no more, and gives the first.
fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> miette::Result<R> + Sync,
) -> miette::Result<Vec<R>> {
    let failed_at = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        (index < failed_at.load(Relaxed))
            .then(|| work(item).inspect_err(|_| _ = failed_at.fetch_min(index, Relaxed)))
    };
    let mut results: Vec<_> = items
        .iter()
        .enumerate()
        .par_bridge()
        .map(|job| (job.0, attempt(job)))
        .collect();
    results.sort_by_key(|(index, _)| *index);
    results
        .into_iter()
        .filter_map(|(_, result)| result)
        .collect()
}

/// Where each scenario's recording is: `path` itself for just one, unless that is a folder.
fn recording_paths(path: &Path, cases: &[Case]) -> miette::Result<Vec<PathBuf>> {
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    if cases.len() == 1 && !is_folder {
        return Ok(vec![path.to_owned()]);
    }
    let mut taken = HashSet::new();
    let in_folder = |case: &Case| {
        let name = case.stem();
        if !taken.insert(name.to_lowercase()) {
            return Err(miette!(
                help = "rename one, or use two folders",
                "two scenarios would share the recording {name}.csv"
            ));
        }
        Ok(path.join(name + ".csv"))
    };
    cases.iter().map(in_folder).collect()
}

fn record(subject: &Subject, cases: &[Case], path: &Path) -> miette::Result<Answer> {
    let paths = recording_paths(path, cases)?;
    if paths[0] != path {
        make_folder(path)?;
    }
    check(&paths)?;
    paths.iter().try_for_each(Recording::check_replaceable)?;
    let texts = in_order(cases, |case| {
        Ok(subject.original(case)?.record(&case.plan)?.to_csv()?)
    })?;
    for (path, text) in paths.iter().zip(texts) {
        save(path, text.as_bytes())?;
        print(|out| writeln!(out, "recorded  {}", path.display()))?;
    }
    Ok(Answer::Yes)
}
