//! `playpen compare`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;
use lockstep::{Fuzz, Profile, Report};
use lockstep_port::Launch;
use playpen_compare::{Bench, Entry, Ports, Subject, random};
use psx_files::FileKind;

use super::driving::Driving;
use super::fuzz::Fuzzing;
use super::looking::Looking;
use super::paint;
use super::results::Results;
use crate::output::{Answer, file_of, print, seconds, tell};
use crate::source::Source;

/// The options that only playing a scenario uses.
const PLAYING: [&str; 18] = [
    "timeout",
    "requests",
    "gdb_port",
    "frames",
    "seed",
    "out",
    "original",
    "port",
    "port_image",
    "report",
    "why",
    "gdb",
    "record",
    "against",
    "json",
    "fuzz",
    "no_cache",
    "verbose",
];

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
    /// Scenarios' files, folders of them with their subfolders, or names from the built-in suite; all of that suite if none
    scenarios: Vec<PathBuf>,
    /// The original's disc image or executable, in the place of the built-in one
    #[arg(long, value_name = "IMAGE")]
    original: Option<PathBuf>,
    /// A program that speaks the line protocol, in the place of Playpen's engine. It is split into
    /// words as a shell would, but no shell runs it: for pipes or variables, write `sh -c '...'`
    #[arg(long, value_name = "COMMAND")]
    port: Option<String>,
    /// A second build of the original, such as a patched copy, in the port's place
    #[arg(long, value_name = "IMAGE", conflicts_with = "port")]
    port_image: Option<PathBuf>,
    /// How long the port's program has for each reply; 10 if absent
    #[arg(long, value_name = "SECONDS", requires = "port", conflicts_with_all = ["port_image", "record"], value_parser = |text: &str| seconds(text, 0.001, 86_400.0))]
    timeout: Option<Duration>,
    /// If the port's program dies or hangs, keeps here the requests that led to it
    #[arg(long, value_name = "FILE", requires = "port", conflicts_with_all = ["port_image", "record"], value_parser = file_of("txt"))]
    requests: Option<PathBuf>,
    #[command(flatten)]
    looking: Looking,
    /// Plays only the original, and keeps its trace: in a file for one scenario, or else in a folder
    #[arg(long, value_name = "PATH", value_parser = file_of("csv"), conflicts_with_all = ["against", "why", "gdb", "report", "port", "port_image", "json"])]
    record: Option<PathBuf>,
    /// Compares with what --record kept, and needs no original; one that is given is checked against it
    #[arg(long, value_name = "PATH", conflicts_with_all = ["why", "gdb"])]
    against: Option<PathBuf>,
    /// Prints the results as JSON
    #[arg(long)]
    json: bool,
    /// Prints the built-in profile, to be changed and given back with --profile
    #[arg(long, conflicts_with_all = ["scenarios", "profile", "amend"], conflicts_with_all = PLAYING)]
    print_profile: bool,
    /// Prints the scenarios, and does not play them
    #[arg(long, conflicts_with = "print_profile", conflicts_with_all = PLAYING)]
    print_scenarios: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    fuzzing: Fuzzing,
    #[command(flatten)]
    driving: Driving,
}

impl Compare {
    pub fn run(&self) -> miette::Result<Answer> {
        let subject = self.subject()?;
        if self.print_profile {
            let profile = subject.edition.profile(&*subject.library);
            return print(|out| out.write_all(profile.as_bytes())).map(|()| Answer::Yes);
        }
        let entries = subject.scenarios(&self.scenarios)?;
        if self.print_scenarios {
            return print_scenarios(&entries);
        }
        subject
            .inputs(&entries)
            .writes(&self.looking.report, FileKind::HTML)
            .writes(&self.fuzzing.out, Fuzz::FILE_KIND)
            .writes(&self.requests, Launch::REQUESTS)
            .check()?;
        let mut results = self.play(&subject, &entries)?;
        results.conclude(subject.profile.note())?;
        self.looking.follow_up(&subject, &mut results)?;
        results.answer()
    }

    fn subject(&self) -> miette::Result<Subject> {
        let has_own_port = self.port.is_some() || self.port_image.is_some();
        let has_own_original = self.original.is_some() || self.against.is_some() && has_own_port;
        if self.original.is_some() && has_own_port && self.driving.profile.is_none() {
            tell("with no --profile, the original is taken to be Playpen's own game");
        }
        if self.original.is_some() && !has_own_port && self.record.is_none() {
            tell("with no --port, the port is taken to be Playpen's own engine");
        }
        let mut options = self.driving.options(&self.source);
        options.original = self.original.clone();
        options.is_foreign = self.driving.profile.is_some() && has_own_original;
        options.screens = self.looking.report.is_some();
        let mut subject = Subject::new(self.source.open()?, options)?;
        if self.port_image.is_some() {
            let no_latency = Profile::parse("--port-image", "frame.latency = 0")?;
            subject.profile.amend(no_latency);
        }
        Ok(subject)
    }

    fn play(&self, subject: &Subject, entries: &[Entry]) -> miette::Result<Results> {
        let shares = self.fuzzing.shares(entries)?;
        let is_stored = self.record.is_some() || self.against.is_some();
        let is_alone = entries.len() == 1 && !(is_stored && shares.is_some());
        let seed = shares.is_some().then_some(self.fuzzing.seed);
        let mut results = Results::new(self.json, is_alone, seed);
        results.report = self.looking.report.is_some().then(Report::default);
        let take = &mut |entry: &Entry, done| results.take(entry, done);
        let bench = self.bench(subject)?;
        match (&shares, &self.record, &self.against) {
            (None, Some(path), _) => subject.record_all(entries, path, take)?,
            (None, None, against) => bench.compare_all(entries, against.as_deref(), take)?,
            (Some(shares), Some(folder), _) => {
                subject.record_random(entries, shares, folder, take)?
            }
            (Some(shares), None, Some(folder)) => {
                bench.compare_random(entries, shares, folder, take)?
            }
            (Some(shares), None, None) => {
                let bar = ProgressBar::new(random::count(shares));
                let out = self.fuzzing.out.as_deref();
                let take = &mut |entry: &Entry, done| bar.suspend(|| take(entry, done));
                bench.fuzz_all(entries, shares, out, &|| bar.inc(1), take)?;
                bar.finish_and_clear();
            }
        }
        Ok(results)
    }

    fn bench<'a>(&self, subject: &'a Subject) -> miette::Result<Bench<'a>> {
        let ports = match (&self.port, &self.port_image) {
            (Some(line), _) => {
                let launch = Launch {
                    timeout: self.timeout.unwrap_or(Launch::TIMEOUT),
                    requests: self.requests.clone(),
                    log: self
                        .driving
                        .verbose
                        .then_some(|line| tell(format_args!("port: {line}"))),
                };
                Ports::program(line, launch)?
            }
            (None, Some(path)) => {
                Ports::Second(path.clone(), subject.open(path)?.unchecked().into())
            }
            (None, None) => Ports::Ours(subject.library.clone(), paint),
        };
        Ok(Bench {
            subject,
            ports,
            why: self.looking.why,
        })
    }
}

fn print_scenarios(entries: &[Entry]) -> miette::Result<Answer> {
    for (index, entry) in entries.iter().enumerate() {
        let scenario = entry.open()?;
        let gap = if index == 0 { "" } else { "\n" };
        print(|out| write!(out, "{gap}# {}\n{}", scenario.name(), scenario.text()))?;
    }
    Ok(Answer::Yes)
}
