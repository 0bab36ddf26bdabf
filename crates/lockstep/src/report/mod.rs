//! Results as one HTML page that needs no other file and runs no script.

mod plot;

use std::io::{self, Seek, Write};

use base64::Engine;
use lockstep_port::{Picture, Port};
use psx_files::Result;
use tempfile::SpooledTempFile;

use crate::column::Column;
use crate::outcome::{Outcome, Verdict};
use crate::phrases::counted;
use crate::plan::Plan;
use crate::playback::Playback;
use crate::recording::Source;

/// The most fields plotted for one scenario. Those that differ come first.
const MAX_PLOTS: usize = 300;
/// Each half of the page is kept in memory up to this size.
const SPOOL_BYTES: usize = 1 << 20;

/// One scenario's part of the page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section {
    /// What the comparison found.
    pub outcome: Outcome,
    /// The command that repeats it.
    pub command: Option<String>,
    /// The text of [`Original::why`](crate::Original::why).
    pub why: Option<String>,
    path: Option<[String; 2]>,
    /// The original's and the port's, or why there is none.
    screens: Option<[Result<Picture, String>; 2]>,
}

impl Section {
    /// A section with plots and no screens.
    pub fn new(plan: &Plan, outcome: Outcome) -> Self {
        Self {
            outcome,
            command: None,
            why: None,
            path: plan.rules.report.path.clone(),
            screens: None,
        }
    }

    /// The frame that the screens show: the divergence's, or else the last.
    fn frame(&self) -> u32 {
        let divergence = self.outcome.divergence.as_ref();
        divergence.map_or(self.outcome.frames, |divergence| divergence.frame)
    }

    /// Plays both sides again as far as the divergence, or else the end, and adds their screens.
    /// A side that cannot draw gets the reason in its place.
    pub fn add_screens<'a>(
        &mut self,
        plan: &Plan,
        source: impl Into<Source<'a>>,
        port: &mut dyn Port,
    ) {
        let source = source.into();
        let frame = self.frame();
        let cause = |error: psx_files::Error| error.cause().to_owned();
        let of_the_original = match source {
            Source::Original(original) => original.screen(plan, frame).map_err(cause),
            Source::Recording(_) => Err("a recording holds no pictures".to_owned()),
        };
        let of_the_port = Playback::new(plan)
            .follow(source, port, |outcome| outcome.frames == frame.max(1))
            .flatten()
            .and_then(|()| Ok(port.picture()?))
            .map_err(cause);
        self.screens = Some([of_the_original, of_the_port]);
    }

    fn html(&self, alone: bool) -> String {
        let outcome = &self.outcome;
        let verdict = outcome.verdict();
        let class = match verdict {
            Verdict::Agrees => "agrees",
            Verdict::KnownFailure => "known",
            _ => "fails",
        };
        let mut html = format!(
            "<details{}><summary><span class=\"verdict {class}\">{}</span> <h2>{}</h2> <span class=faint>{}</span></summary>\n",
            if alone || !verdict.passes() {
                " open"
            } else {
                ""
            },
            verdict.word(),
            escape(&outcome.name),
            escape(&outcome.headline()),
        );
        if let Some(divergence) = &outcome.divergence {
            html += "<div class=row>";
            html += &table(
                "What differs",
                "differences",
                &outcome.differences_table(divergence),
            );
            if !divergence.between_frames {
                html += &table("The frames before", "history", &divergence.history_table());
            }
            html += "</div>\n";
        }
        html += &format!("<div class=\"grid views\">{}</div>\n", self.views());
        html += &listing("Notes", Some(&outcome.notes.join("\n")));
        html += &listing("Why", self.why.as_deref());
        html += &format!(
            "<h3>Fields, by frame</h3><div class=grid>{}</div>\n",
            self.plots()
        );
        let pad = outcome
            .divergence
            .as_ref()
            .map(|found| found.pad.to_string());
        html += &listing("The pad, up to the divergence", pad.as_deref());
        html += &listing("To repeat it", self.command.as_deref());
        html + "</details>\n"
    }

    fn mark(&self) -> Option<u32> {
        self.outcome
            .divergence
            .as_ref()
            .map(|divergence| divergence.frame.max(1))
    }

    fn views(&self) -> String {
        let mut html = String::new();
        for (side, screen) in ["The original", "The port"]
            .iter()
            .zip(self.screens.iter().flatten())
        {
            let caption = format!("{side} after frame {}", self.frame());
            let content = match screen.as_ref().map(png) {
                Ok(Some(data)) => {
                    format!("<img alt=\"{caption}\" src=\"data:image/png;base64,{data}\">")
                }
                Ok(None) => "<p class=screenless>No picture: the screen is empty</p>".to_owned(),
                Err(why) => format!("<p class=screenless>No picture: {}</p>", escape(why)),
            };
            html += &format!("<figure><figcaption>{caption}</figcaption>{content}</figure>");
        }
        if let Some([across, up]) = &self.path
            && let (Some(x), Some(y)) = (self.outcome.column(across), self.outcome.column(up))
            && let Some(svg) = plot::paths(x, y, self.mark())
        {
            let caption = format!(
                "From above: {} across, {} up; the dot is the start",
                escape(across),
                escape(up)
            );
            html += &format!("<figure><figcaption>{caption}</figcaption>{svg}</figure>");
        }
        html
    }

    fn plots(&self) -> String {
        let mut columns: Vec<&Column> = self.outcome.columns.iter().collect();
        columns.sort_by_key(|column| column.differs_from.unwrap_or(u32::MAX));
        let mut html = String::new();
        for column in columns.iter().take(MAX_PLOTS) {
            let (class, state) = match column.differs_from {
                Some(frame) => (" class=differs", format!("differs from frame {frame}")),
                None if column.has_changed() => ("", "agrees".to_owned()),
                None => ("", "never changes".to_owned()),
            };
            html += &format!(
                "<figure{class}><figcaption><b>{}</b> <span class=faint>{state}; {}</span></figcaption>{}</figure>\n",
                escape(&column.name),
                column.tolerance,
                plot::field(
                    column,
                    self.outcome.frames,
                    self.outcome.stride.unwrap_or(1),
                    self.mark()
                ),
            );
        }
        if columns.len() > MAX_PLOTS {
            html += &format!(
                "<p class=faint>{} not plotted.</p>",
                counted(columns.len() - MAX_PLOTS, "more field")
            );
        }
        html
    }
}

/// The page. Results that fail come first, and are open. Beyond a few, they wait in temporary files.
#[derive(Debug)]
pub struct Report {
    failing: SpooledTempFile,
    passing: SpooledTempFile,
    passed: usize,
    total: usize,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            failing: SpooledTempFile::new(SPOOL_BYTES),
            passing: SpooledTempFile::new(SPOOL_BYTES),
            passed: 0,
            total: 0,
        }
    }
}

impl Report {
    /// Adds a comparison. One that is `alone` on the page is open whatever its verdict.
    pub fn add(&mut self, section: &Section, alone: bool) -> io::Result<()> {
        self.append(section.outcome.verdict().passes(), &section.html(alone))
    }

    /// Adds a scenario that has only words to show: an error, or what its random pads covered.
    pub fn add_text(&mut self, name: &str, passes: bool, text: &str) -> io::Result<()> {
        let (class, word) = if passes {
            ("agrees", "agrees")
        } else {
            ("fails", "no answer")
        };
        let html = format!(
            "<details open><summary><span class=\"verdict {class}\">{word}</span> <h2>{}</h2></summary>\n<pre>{}</pre></details>\n",
            escape(name),
            escape(text),
        );
        self.append(passes, &html)
    }

    fn append(&mut self, passes: bool, html: &str) -> io::Result<()> {
        self.total += 1;
        self.passed += usize::from(passes);
        let part = if passes {
            &mut self.passing
        } else {
            &mut self.failing
        };
        part.write_all(html.as_bytes())
    }

    /// Writes the page, with the profile's `note` under its title.
    pub fn write(self, note: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
        let title = format!(
            "Lockstep: {} of {} passed",
            self.passed,
            counted(self.total, "scenario")
        );
        let note = note
            .map(|note| format!("<p class=faint>{}</p>\n", escape(note)))
            .unwrap_or_default();
        write!(
            out,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
             <link rel=icon href=\"data:,\">\n<title>{title}</title>\n<style>\n{}</style>\n<h1>{title}</h1>\n{note}\
             <p><span class=\"key original\"></span>original<span class=\"key port\"></span>port\
             <span class=\"key mark\"></span>first divergence</p>\n",
            include_str!("page.css"),
        )?;
        for mut part in [self.failing, self.passing] {
            part.rewind()?;
            io::copy(&mut part, out)?;
        }
        out.write_all(b"</html>\n")
    }
}

fn table(heading: &str, class: &str, rows: &[Vec<String>]) -> String {
    let mut html = format!("<div><h3>{heading}</h3><table class={class}>");
    for (index, row) in rows.iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        let cells: String = row
            .iter()
            .map(|cell| format!("<{tag}>{}</{tag}>", escape(cell)))
            .collect();
        html += &format!("<tr>{cells}</tr>");
    }
    html + "</table></div>"
}

fn listing(heading: &str, text: Option<&str>) -> String {
    let text = text.filter(|text| !text.is_empty());
    text.map(|text| format!("<h3>{heading}</h3><pre>{}</pre>\n", escape(text)))
        .unwrap_or_default()
}

fn escape(text: &str) -> String {
    let entities = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
    ];
    entities
        .iter()
        .fold(text.to_owned(), |text, (sign, entity)| {
            text.replace(sign, entity)
        })
}

/// The picture as a PNG file in base 64, unless it has no pixels or the wrong number of them.
fn png(picture: &Picture) -> Option<String> {
    let (pixels, _) = picture.rgb.as_chunks::<3>();
    if pixels.len() as u64 != u64::from(picture.width) * u64::from(picture.height) {
        return None;
    }
    let bytes = psx_media::png(picture.width, pixels)?;
    Some(base64::engine::general_purpose::STANDARD.encode(bytes))
}
