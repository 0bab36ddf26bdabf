//! CloneCD's `.ccd` files, which say what a cue sheet does about the `.img` of the same name.

use std::path::Path;

use super::sheet::Sheet;
use crate::error::{Error, Result};
use crate::image::file_system::name_of;

const REMEDY: &str = "give the .ccd as CloneCD wrote it, or make a cue sheet for the .img";

pub(in crate::image) fn is_description(head: &[u8]) -> bool {
    psx_files::decode(head)
        .trim_start()
        .to_ascii_lowercase()
        .starts_with("[clonecd]")
}

/// A heading and its keys, in lower case.
struct Section<'t> {
    line: usize,
    heading: &'t str,
    values: Vec<(&'t str, &'t str)>,
}

impl Section<'_> {
    fn number(&self, sheet: &Sheet, key: &str) -> Result<Option<u32>> {
        let Some((_, value)) = self
            .values
            .iter()
            .find(|(found, _)| found.split_whitespace().eq(key.split(' ')))
        else {
            return Ok(None);
        };
        let number = match value.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16),
            None => value.parse(),
        };
        number
            .map(Some)
            .map_err(|_| self.error(sheet, &format!("this section's `{key}` is not a count")))
    }

    fn required(&self, sheet: &Sheet, key: &str) -> Result<u32> {
        let number = self.number(sheet, key)?;
        number.ok_or_else(|| self.error(sheet, &format!("this section has no `{key}`")))
    }

    fn error(&self, sheet: &Sheet, cause: &str) -> Error {
        sheet.error(self.line, cause, REMEDY)
    }
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for (line, text) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(heading) = text.strip_prefix('[') {
            let heading = heading.trim_end_matches(']');
            sections.push(Section {
                line,
                heading,
                values: Vec::new(),
            });
        } else if let Some((key, value)) = text.split_once('=')
            && let Some(section) = sections.last_mut()
        {
            section.values.push((key, value.trim()));
        }
    }
    sections
}

pub(super) fn parse(name: &str, path: &Path, bytes: &[u8]) -> Result<Sheet> {
    let text = psx_files::decode(bytes).to_ascii_lowercase();
    let sections = sections(&text);
    let mut sheet = Sheet::new(name, "CloneCD");
    sheet.add_file(1, &name_of(&path.with_extension("img")), false);
    // Version 2 has no sections for its tracks, only the entries of the table of contents.
    let has_tracks = sections
        .iter()
        .any(|section| section.heading.starts_with("track"));
    for section in &sections {
        let line = section.line;
        if section
            .number(&sheet, "datatracksscrambled")?
            .is_some_and(|flag| flag != 0)
        {
            return Err(sheet.error(
                line,
                "the image's data is scrambled",
                "dump the disc again without that option",
            ));
        }
        if let Some(number) = section.heading.strip_prefix("track") {
            let format = match section.required(&sheet, "mode")? {
                0 => "AUDIO",
                1 => "MODE1/2352",
                _ => "MODE2/2352",
            };
            sheet.add_track(line, number.trim(), format)?;
            // The gap before the first track is before sector 0.
            if sheet.tracks.len() > 1
                && let Some(sector) = section.number(&sheet, "index 0")?
            {
                sheet.add_index(line, "0", sector)?;
            }
            sheet.add_index(line, "1", section.required(&sheet, "index 1")?)?;
        } else if !has_tracks
            && section.heading.starts_with("entry")
            && let point @ 1..=99 = section.required(&sheet, "point")?
        {
            let is_data = section.required(&sheet, "control")? & 4 != 0;
            sheet.add_track(
                line,
                &point.to_string(),
                if is_data { "MODE2/2352" } else { "AUDIO" },
            )?;
            sheet.add_index(line, "1", section.required(&sheet, "plba")?)?;
        }
    }
    if sheet.tracks.is_empty() {
        return Err(sheet.error(1, "the CloneCD description has no tracks", REMEDY));
    }
    Ok(sheet)
}
