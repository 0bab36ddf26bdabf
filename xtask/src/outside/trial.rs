//! Runs one program of the catalogue, and makes every check that it asks for.

use std::path::Path;

use miette::{Result, miette};
use psx_oracle::{Cause, Config, Cpu, Error, Image, Oracle, Picture, Rasteriser};
use psx_pad::Script;

use super::catalogue::{Folder, Program, Suite};
use super::likeness::{self, Likeness};
use super::screen::{self, Figure};
use super::sheet::Pair;
use super::{Command, Verdict};
use crate::peer::Peer;
use crate::{files, picture};

/// The share of a picture that must agree with the peer's.
const ALIKE: f64 = 0.9;
/// How a program tells a debug monitor that it has finished.
const EXIT: Cause = Cause::Break { code: 0x1000 };
const RAM: u32 = 0x8000_0000;
const RAM_SIZE: usize = 2 << 20;

/// Boots `image`, and plays `pad` for so many blanks, showing each one to `watch`.
pub fn play(
    image: &Image,
    config: &Config,
    pad: &Script,
    blanks: usize,
    mut watch: impl FnMut(&Oracle),
) -> Result<Oracle> {
    let mut psx = Oracle::boot_with(image, config);
    let mut pads = pad.frames().map(|frame| frame.pad);
    for _ in 0..blanks {
        psx.set_pad(0, pads.next().unwrap_or_default());
        match psx.run_blanks(1) {
            Err(Error::Fault(fault)) if fault.cause == EXIT => break,
            result => result?,
        };
        watch(&psx);
    }
    Ok(psx)
}

/// One program, and what is at hand to judge it by.
pub struct Trial<'a> {
    program: &'a Program,
    folder: &'a Folder,
    font: Option<&'a str>,
    peer: Option<&'a Peer>,
    quick: bool,
    must_draw: bool,
    path: &'a Path,
    image: Image,
    blanks: usize,
}

impl<'a> Trial<'a> {
    pub fn new(
        command: &'a Command,
        suite: &'a Suite,
        program: &'a Program,
        path: &'a Path,
        folder: &'a Folder,
    ) -> Result<Self> {
        Ok(Self {
            program,
            folder,
            font: suite.font.as_deref(),
            peer: if suite.peer {
                command.peer.as_ref()
            } else {
                None
            },
            quick: command.quick,
            must_draw: suite.peer,
            path,
            image: Image::open(path)?,
            blanks: program.blanks.unwrap_or(suite.blanks),
        })
    }

    fn play(&self, pad: &Script, configure: impl FnOnce(&mut Config)) -> Result<Oracle> {
        let mut config = Config::default();
        configure(&mut config);
        play(&self.image, &config, pad, self.blanks, |_| {})
    }

    pub fn run(&self, verdict: &mut Verdict) -> Result<()> {
        let idle = Script::default();
        let mut psx = self.play(&idle, |_| {})?;
        verdict.text = psx.take_text();
        if let Some(sha1) = self.font {
            let missing = || miette!("its font is not in the folder (SHA-1 {sha1})");
            let font = files::read(self.folder.file(sha1).ok_or_else(missing)?)?;
            verdict.text += &screen::text(&psx.vram(), &font);
        }
        self.check_shortcuts(&psx, &idle, verdict)?;
        self.check_text(verdict);
        self.check_figures(verdict);
        self.check_references(&psx, verdict)?;
        if self.must_draw {
            self.check_picture(&psx, &idle, "", verdict)?;
        }
        if let Some(pad) = &self.program.pad {
            let pad = pad.parse()?;
            let pressed = self.play(&pad, |_| {})?;
            let answers = pressed.screenshot() != psx.screenshot();
            verdict.check(answers, "answers the pad", "ignores the pad");
            self.check_shortcuts(&pressed, &pad, verdict)?;
            self.check_picture(&pressed, &pad, " with the pad", verdict)?;
        }
        Ok(())
    }

    /// The recompiler, the vector rasteriser, a second thread and skipped drawing must all change nothing.
    fn check_shortcuts(&self, fast: &Oracle, pad: &Script, verdict: &mut Verdict) -> Result<()> {
        if self.quick {
            return Ok(());
        }
        let reference = self.play(pad, |config| {
            config.cpu = Cpu::Interpreter;
            config.rasteriser = Rasteriser::Plain;
        })?;
        if (fast.state_hash(), fast.cycles()) != (reference.state_hash(), reference.cycles()) {
            verdict.fail("the interpreter and plain rasteriser reach another state");
        }
        let threaded = self.play(pad, |config| config.second_thread = true)?;
        if threaded.state_hash() != fast.state_hash() {
            verdict.fail("painting on a second thread reaches another state");
        }
        let blind = self.play(pad, |config| config.draw = false)?;
        let same = blind.cycles() == fast.cycles()
            && blind.read_bytes(RAM, RAM_SIZE)? == fast.read_bytes(RAM, RAM_SIZE)?;
        if !same && !blind.skipped_drawing_was_read() {
            verdict.fail("runs differently without drawing, and no warning is given");
        }
        Ok(())
    }

    fn check_text(&self, verdict: &mut Verdict) {
        for text in &self.program.prints {
            if verdict.text.contains(text) {
                verdict.pass(format!("prints {text:?}"));
            } else {
                verdict.fail(format!("does not print {text:?}"));
            }
        }
        if let Some(expected) = self.program.passes {
            let lines = verdict.text.lines();
            let count = |word| lines.clone().filter(|line| line.starts_with(word)).count();
            let [passed, failed] = ["pass", "fail"].map(count);
            let summary = format!("passes {passed} of {expected}");
            verdict.check((passed, failed) == (expected, 0), &summary, &summary);
        }
    }

    fn check_figures(&self, verdict: &mut Verdict) {
        let Some(columns) = &self.program.figures else {
            return;
        };
        let figures = screen::figures(&verdict.text, columns);
        let is_near = |figure: &&Figure| 5 * figure.ours.abs_diff(figure.console) <= figure.console;
        let (near, far): (Vec<_>, Vec<_>) = figures.iter().partition(is_near);
        let summary = format!(
            "{} of {} figures are within a fifth",
            near.len(),
            figures.len()
        );
        verdict.check(!near.is_empty() && far.is_empty(), &summary, &summary);
        for Figure { row, ours, console } in far {
            verdict.text += &format!("{row}: {ours} cycles, and a console {console}\n");
        }
    }

    fn check_references(&self, psx: &Oracle, verdict: &mut Verdict) -> Result<()> {
        let Program { vram, screen, .. } = self.program;
        let references = [
            (vram, "video memory", psx.vram_picture(), false),
            (screen, "the screen", psx.screenshot(), true),
        ];
        for (sha1, what, ours, may_be_toned) in references {
            let Some(sha1) = sha1 else { continue };
            let Some(path) = self.folder.file(sha1) else {
                verdict.fail(format!(
                    "its picture of {what} is not in the folder (SHA-1 {sha1})"
                ));
                continue;
            };
            let theirs = picture::load(path)?;
            let mut differing = likeness::differing(&ours, &theirs);
            if may_be_toned {
                differing = differing.min(likeness::differing_but_for_tone(&ours, &theirs));
            }
            let failure = format!("{differing} pixels of {what} differ");
            verdict.check(differing == 0, format!("{what} is exact"), failure);
            self.show("", ours, Some(theirs), verdict);
        }
        Ok(())
    }

    fn check_picture(
        &self,
        psx: &Oracle,
        pad: &Script,
        how: &str,
        verdict: &mut Verdict,
    ) -> Result<()> {
        let Some(peer) = self.peer else {
            let draws = !likeness::is_blank(&psx.screenshot());
            verdict.check(draws, "draws", "draws nothing");
            self.show(how, psx.screenshot(), None, verdict);
            return Ok(());
        };
        let theirs = peer.picture(self.path, self.blanks, pad)?;
        let likeness = Likeness::to(&theirs);
        let nearest = self.nearest_picture(&likeness, pad, psx.screenshot())?;
        let share = likeness.of(&nearest, 1);
        let summary = format!("{:.0}% like the peer{how}", (100.0 * share).floor());
        verdict.check(share >= ALIKE, &summary, &summary);
        self.show(how, nearest, Some(theirs), verdict);
        Ok(())
    }

    /// Our picture that is most like the peer's. Two emulators load and run at different speeds,
    /// so an animation is searched for in twice the time.
    fn nearest_picture(&self, likeness: &Likeness, pad: &Script, last: Picture) -> Result<Picture> {
        const COARSE: usize = 3;
        let mut best_share = likeness.of(&last, COARSE);
        let mut best = last;
        if best_share < 1.0 {
            let config = Config::default();
            play(&self.image, &config, pad, 2 * self.blanks, |psx| {
                let picture = psx.screenshot();
                let share = likeness.of(&picture, COARSE);
                if share > best_share {
                    best_share = share;
                    best = picture;
                }
            })?;
        }
        Ok(best)
    }

    fn show(&self, how: &str, ours: Picture, theirs: Option<Picture>, verdict: &mut Verdict) {
        let caption = format!("{}{how}", self.program.name);
        verdict.pairs.push(Pair {
            caption,
            ours,
            theirs,
        });
    }
}
