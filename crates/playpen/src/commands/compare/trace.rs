//! `playpen trace --original`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use lockstep::TraceLine;
use miette::miette;
use playpen_compare::Subject;
use psx_files::TraceWriter;

use super::driving::Driving;
use crate::output::{Answer, print, tell};
use crate::source::Source;

/// The options with which `trace` reads the original and not the port.
#[derive(clap::Args)]
pub struct OfTheOriginal {
    /// Traces the original: the built-in one, or this image. A field may then be a group, an
    /// address, a symbol or an expression such as `s16[0x800e2b6c]`
    #[arg(long, value_name = "IMAGE", num_args = 0..=1)]
    original: Option<Option<PathBuf>>,
    #[command(flatten)]
    driving: Driving,
}

impl OfTheOriginal {
    /// Prints the trace, unless it is the port's that is wanted.
    pub fn trace(
        &self,
        scenario: &Path,
        fields: &[String],
        json: bool,
        source: &Source,
    ) -> miette::Result<Option<Answer>> {
        let Some(image) = &self.original else {
            let driving = &self.driving;
            if driving.profile.is_some()
                || !driving.amend.is_empty()
                || driving.no_cache
                || driving.verbose
            {
                return Err(miette!(
                    help = "add `--original`",
                    "a profile, `--no-cache` and `--verbose` are for tracing the original"
                ));
            }
            return Ok(None);
        };
        let mut options = self.driving.options(source);
        options.original = image.clone();
        options.is_foreign = image.is_some() && self.driving.profile.is_some();
        let subject = Subject::new(source.open()?, options)?;
        let (false, [entry]) = (
            scenario.is_dir(),
            &subject.scenarios(&[scenario.to_owned()])?[..],
        ) else {
            return Err(miette!(
                help = "name one of its files",
                "{} is a folder of scenarios",
                scenario.display()
            ));
        };
        let case = subject.case(&entry.open()?)?;
        let fields: Vec<&str> = fields
            .iter()
            .map(String::as_str)
            .filter(|name| name.trim() != "frame")
            .collect();
        let original = subject.original(&case)?;
        let mut traced = Ok(());
        print(|out| {
            let mut out = Some(out);
            let mut writer = None;
            let mut written = Ok(());
            traced = original.trace(&case.plan, &fields.join(","), &mut |line| {
                match (line, out.take(), &mut writer) {
                    (TraceLine::Headings(names), Some(out), _) if json => {
                        writer = Some(TraceWriter::json(out, names))
                    }
                    (TraceLine::Headings(names), Some(out), _) => {
                        written =
                            TraceWriter::csv(out, names, "none").map(|csv| writer = Some(csv));
                    }
                    (TraceLine::Row(row), _, Some(writer)) => {
                        written = writer.row(row.iter().map(|value| value.0))
                    }
                    (TraceLine::Note(note), ..) => tell(format_args!("note: {note}")),
                    _ => {}
                }
                match written {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            });
            written.and(writer.map_or(Ok(()), TraceWriter::finish))
        })?;
        traced?;
        Ok(Some(Answer::Yes))
    }
}
