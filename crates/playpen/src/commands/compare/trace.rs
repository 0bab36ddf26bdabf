//! `playpen trace --original`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lockstep_port::Trace;
use miette::miette;
use playpen_compare::Subject;
use serde_json::json;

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
            if self.driving.profile.is_some() || !self.driving.amend.is_empty() {
                return Err(miette!(
                    help = "add `--original`",
                    "a profile is for tracing the original"
                ));
            }
            return Ok(None);
        };
        let mut options = self.driving.options(source);
        options.original = image.clone();
        options.is_foreign = image.is_some() && self.driving.profile.is_some();
        let subject = Subject::new(source.open()?, options)?;
        let [scenario] = &subject.scenarios(&[scenario.to_owned()])?[..] else {
            return Err(miette!(
                help = "name one of its files",
                "{} is a folder of scenarios",
                scenario.display()
            ));
        };
        let case = subject.case(scenario)?;
        let fields: Vec<&str> = fields
            .iter()
            .map(String::as_str)
            .filter(|name| name.trim() != "frame")
            .collect();
        let (trace, stop) = subject
            .original(&case)?
            .trace(&case.plan, &fields.join(","))?;
        print(|out| {
            if json {
                write_json(out, &trace)
            } else {
                write!(out, "{trace}")
            }
        })?;
        if let Some(why) = stop {
            tell(format_args!(
                "stopped after frame {}: {why}",
                trace.rows().len()
            ));
        }
        Ok(Some(Answer::Yes))
    }
}

fn write_json(out: &mut dyn Write, trace: &Trace) -> io::Result<()> {
    for (frame, row) in (1..).zip(trace.rows()) {
        write!(out, "{{\"frame\":{frame}")?;
        for (name, value) in trace.fields().iter().zip(row) {
            write!(out, ",{}:{}", json!(name), json!(value.0))?;
        }
        writeln!(out, "}}")?;
    }
    Ok(())
}
