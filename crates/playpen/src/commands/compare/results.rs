//! Comparisons' results on stdout.

use std::io::{self, Write};

use lockstep::{Section, Verdict};
use serde_json::{Value, json};

use crate::output::print;

/// `unanswered` names the scenarios that ended in an error.
pub fn print_all(
    sections: &[Section],
    unanswered: &[&str],
    note: Option<&str>,
    as_json: bool,
) -> miette::Result<()> {
    let passed = sections
        .iter()
        .filter(|section| section.outcome.verdict().passes())
        .count();
    let total = sections.len() + unanswered.len();
    if as_json {
        let scenarios: Vec<Value> = sections.iter().map(to_json).collect();
        let mut all = json!({ "passed": passed == total, "note": note, "scenarios": scenarios });
        if !unanswered.is_empty() {
            all["unanswered"] = json!(unanswered);
        }
        return print(|out| writeln!(out, "{all:#}"));
    }
    print(|out| {
        sections
            .iter()
            .try_for_each(|section| write_section(out, section))?;
        for name in unanswered {
            writeln!(out, "no answer {name}")?;
        }
        if total > 1 {
            let known = sections
                .iter()
                .filter(|it| it.outcome.verdict() == Verdict::KnownFailure)
                .count();
            let known = if known > 0 {
                format!(", {known} of them as known failures")
            } else {
                String::new()
            };
            writeln!(out, "{passed} of {total} scenarios passed{known}")?;
        }
        write_note(out, note)
    })
}

pub fn write_note(out: &mut dyn Write, note: Option<&str>) -> io::Result<()> {
    note.map_or(Ok(()), |note| writeln!(out, "{}", note.trim()))
}

pub fn write_section(out: &mut dyn Write, section: &Section) -> io::Result<()> {
    write!(out, "{}", section.outcome)?;
    if let Some(command) = section
        .command
        .as_ref()
        .filter(|_| !section.outcome.verdict().passes())
    {
        writeln!(out, "    to repeat it: {command}\n")?;
    }
    if let Some(why) = &section.why {
        why.lines()
            .try_for_each(|line| writeln!(out, "{}", format!("    {line}").trim_end()))?;
        writeln!(out)?;
    }
    Ok(())
}

pub fn to_json(section: &Section) -> Value {
    let outcome = &section.outcome;
    let tolerances = outcome.tolerated().map(|column| {
        let tolerance = column.tolerance;
        (
            column.name.clone(),
            json!({ "by": tolerance.by, "late": tolerance.late, "only": tolerance.only }),
        )
    });
    let divergence = outcome.divergence.as_ref().map(|divergence| {
        let fields = divergence.differences.iter();
        let fields = fields
            .map(|it| json!({ "field": it.field, "original": it.original.0, "port": it.port.0 }));
        json!({
            "frame": divergence.frame,
            "between_frames": divergence.between_frames,
            "fields": fields.collect::<Vec<_>>(),
            "pad": outcome.pad().to_string(),
            "why": section.why,
        })
    });
    json!({
        "name": outcome.name,
        "verdict": outcome.verdict().word(),
        "passed": outcome.verdict().passes(),
        "frames": outcome.compared_frames,
        "checks": outcome.checks,
        "fields": outcome.columns.iter().map(|column| &column.name).collect::<Vec<_>>(),
        "tolerances": tolerances.collect::<serde_json::Map<_, _>>(),
        "stopped": outcome.stop,
        "divergence": divergence,
        "command": section.command,
    })
}
