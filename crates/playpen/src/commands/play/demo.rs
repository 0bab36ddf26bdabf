//! What `playpen` does where it cannot open a window.

use std::sync::Arc;

use miette::{Diagnostic, miette};
use playpen_app::Film;
use playpen_content::{Detail, Library, Run, Scenario};
use playpen_render::{Darkroom, Size};

use crate::output::{self, Answer, tell};

/// A recorded run of the built-in game.
pub const DEMO: &str = include_str!("demo.toml");
const PICTURES: usize = 4;

/// Plays a scenario and, if anything can draw, writes pictures of it in a new temporary folder.
pub fn play(library: Arc<dyn Library>, scenario: &Scenario) -> miette::Result<Answer> {
    let mut film = Film::new(Run::start(library, scenario, Detail::Full)?);
    let (size, length) = (Size::new(960, 540), scenario.pad.len());
    let mut frames = scenario.pad.frames();
    let mut moments = Vec::new();
    for picture in 1..=PICTURES {
        let wanted = (length * picture / (PICTURES + 1)).saturating_sub(film.run().frames());
        frames
            .by_ref()
            .take(wanted)
            .try_for_each(|frame| film.step(frame))?;
        let (run, scene) = (film.run(), film.scene());
        moments.push((
            run.frames(),
            Arc::clone(run.level()),
            film.hud(&scene, size),
            scene,
        ));
    }
    moments.dedup_by_key(|moment| moment.0);
    frames.try_for_each(|frame| film.step(frame))?;
    let run = film.run();
    crate::commands::replay::report_recording(scenario, run.final_departure().as_ref());
    output::print(|out| {
        writeln!(
            out,
            "played {} frames of {}: {}",
            run.frames(),
            run.level().name,
            run.verdict()
        )
    })?;

    let mut darkroom = match Darkroom::new() {
        Ok(darkroom) => darkroom,
        Err(error) => {
            let remedy = error.help().map(|help| format!("; for pictures, {help}"));
            tell(format_args!(
                "playpen: {error}{}",
                remedy.unwrap_or_default()
            ));
            return Ok(Answer::Yes);
        }
    };
    let folder = tempfile::Builder::new()
        .prefix("playpen-demo-")
        .tempdir()
        .map_err(|error| {
            miette!(
                help = "name a folder that may be written to in TMPDIR",
                "cannot make a folder for the pictures: {error}"
            )
        })?;
    let folder = folder.keep();
    tell("playpen: pictures of it are in these files:");
    for (frame, level, hud, scene) in moments {
        let path = folder.join(format!("frame-{frame:04}.png"));
        output::save(
            &path,
            &darkroom.picture(&level, &scene, &hud, size)?.to_png(),
        )?;
        output::print(|out| writeln!(out, "{}", path.display()))?;
    }
    Ok(Answer::Yes)
}
