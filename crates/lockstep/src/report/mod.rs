//! Results as one HTML page that needs no other file and runs no script.

mod plot;

use base64::Engine;
use lockstep_port::{Picture, Port};

use crate::error::Result;
use crate::original::Original;
use crate::outcome::{Column, Outcome, Verdict};
use crate::plan::Plan;
use crate::playback::Playback;
use crate::recording::Recording;
use crate::summary::counted;

/// The most fields plotted for one scenario. Those that differ come first.
const MAX_PLOTS: usize = 300;

/// One scenario's part of the page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section {
    /// What the comparison found.
    pub outcome: Outcome,
    /// The command that repeats it.
    pub command: Option<String>,
    /// The text of [`Original::why`].
    pub why: Option<String>,
    path: Option<[String; 2]>,
    note: Option<String>,
    /// The original's and the port's, or why there is none.
    screens: Option<[Result<Picture, String>; 2]>,
}

impl Section {
    /// A section with plots and no screens.
    pub fn new(plan: &Plan, outcome: Outcome) -> Self {
        let (path, note) = (plan.rules.report.path.clone(), plan.rules.note.clone());
        Self {
            outcome,
            command: None,
            why: None,
            path,
            note,
            screens: None,
        }
    }

    /// The frame that the screens show: the divergence's, or else the last.
    fn frame(&self) -> u32 {
        let divergence = self.outcome.divergence.as_ref();
        divergence.map_or(self.outcome.frames(), |divergence| divergence.frame)
    }

    /// Plays both sides again as far as the divergence, or else the end, and adds their screens.
    /// A side that cannot draw gets the reason in its place.
    pub fn add_screens(
        &mut self,
        plan: &Plan,
        original: Option<&Original>,
        recording: &Recording,
        port: &mut dyn Port,
    ) {
        let of_the_original = match original {
            Some(original) => original
                .screen(plan, self.frame())
                .map_err(|error| error.cause().to_owned()),
            None => Err("a recording holds no pictures".to_owned()),
        };
        let of_the_port = Playback::new(plan)
            .play_to_divergence(&recording.events, port)
            .and_then(|()| Ok(port.picture()?))
            .map_err(|error| error.cause().to_owned());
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
                html += &table(
                    "The frames before",
                    "history",
                    &outcome.history_table(divergence),
                );
            }
            html += "</div>\n";
        }
        html += &format!("<div class=\"grid views\">{}</div>\n", self.views());
        html += &listing("Why", self.why.as_deref());
        html += &format!(
            "<h3>Fields, by frame</h3><div class=grid>{}</div>\n",
            self.plots()
        );
        html += &listing(
            "The pad, as the port got it",
            Some(&outcome.pad().to_string()),
        );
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
        let differs_from = |column: &Column| {
            column
                .samples
                .iter()
                .find(|sample| !sample.agrees)
                .map(|sample| sample.frame)
        };
        let mut columns: Vec<&Column> = self.outcome.columns.iter().collect();
        columns.sort_by_cached_key(|column| differs_from(column).unwrap_or(u32::MAX));
        let mut html = String::new();
        for column in columns.iter().take(MAX_PLOTS) {
            let (class, state) = match differs_from(column) {
                Some(frame) => (" class=differs", format!("differs from frame {frame}")),
                None => ("", "agrees".to_owned()),
            };
            html += &format!(
                "<figure{class}><figcaption><b>{}</b> <span class=faint>{state}; {}</span></figcaption>{}</figure>\n",
                escape(&column.name),
                column.tolerance,
                plot::field(column, self.outcome.frames(), self.mark()),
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

/// The page for these results. Those that fail come first, and are open.
pub fn report(sections: &[Section]) -> String {
    let mut sections: Vec<&Section> = sections.iter().collect();
    sections.sort_by_key(|section| section.outcome.verdict().passes());
    let passed = sections
        .iter()
        .filter(|section| section.outcome.verdict().passes())
        .count();
    let title = format!(
        "Lockstep: {passed} of {} passed",
        counted(sections.len(), "scenario")
    );
    let note = sections.iter().find_map(|section| section.note.as_deref());
    let note = note
        .map(|note| format!("<p class=faint>{}</p>\n", escape(note)))
        .unwrap_or_default();
    let body: String = sections
        .iter()
        .map(|section| section.html(sections.len() == 1))
        .collect();
    format!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <link rel=icon href=\"data:,\">\n<title>{title}</title>\n<style>\n{}</style>\n<h1>{title}</h1>\n{note}\
         <p><span class=\"key original\"></span>original<span class=\"key port\"></span>port\
         <span class=\"key mark\"></span>first divergence</p>\n{body}</html>\n",
        include_str!("page.css"),
    )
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
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&picture.rgb).ok()?;
    writer.finish().ok()?;
    Some(base64::engine::general_purpose::STANDARD.encode(bytes))
}
