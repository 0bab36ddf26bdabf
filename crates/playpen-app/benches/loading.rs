//! How long each built-in level takes to load, and the most memory used in visiting them all.
//!
//! `cargo bench -p playpen-app`. Loading is all that comes between an entrance and the first picture:
//! compiling the sources, making the game, and handing its scenery to the graphics adapter. Beside it
//! is the same level without scenery, as `playpen trace` loads it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use playpen_content::{Detail, Library, Pack};
use playpen_render::{OffscreenTarget, Scene, Size, View};
use playpen_sim::{Game, Progress};

const TRIES: usize = 3;

/// The time that this thread has spent running, where the system says; a busy machine adds nothing to it.
fn running_time() -> Option<Duration> {
    // The figure is brought up to date only when the thread stops.
    std::thread::sleep(Duration::from_micros(50));
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(
        figures.split(' ').next()?.parse().ok()?,
    ))
}

/// The least time of a few tries, in milliseconds.
fn least(mut work: impl FnMut() -> miette::Result<()>) -> miette::Result<f64> {
    let mut least = Duration::MAX;
    for _ in 0..TRIES {
        let running = running_time();
        let clock = Instant::now();
        work()?;
        let spent = running_time().zip(running).map(|(now, then)| now - then);
        least = least.min(spent.unwrap_or(clock.elapsed()));
    }
    Ok(least.as_secs_f64() * 1000.0)
}

fn main() -> miette::Result<()> {
    let pack = Pack::built_in()?;
    let mut target = OffscreenTarget::new()?;
    let mut visited = Vec::new();
    println!("{:<20}{:>14}{:>12}", "level", "rules only, ms", "whole, ms");
    for entry in pack.levels() {
        let mut show = |size| -> miette::Result<_> {
            let level = Arc::new(pack.load(&entry.name, Detail::Full)?);
            let scene = Scene::of(&level, &Game::new(&level, Progress::default()));
            target.draw(&View::new(&level, scene, size))?;
            Ok(level)
        };
        let rules = least(|| Ok(pack.load(&entry.name, Detail::Rules).map(drop)?))?;
        let whole = least(|| show(Size::new(16, 9)).map(drop))?;
        println!("{:<20}{rules:>14.1}{whole:>12.1}", entry.name);
        // A campaign keeps each level that it has been in.
        visited.push(show(Size::new(1280, 720))?);
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!(
            "most memory, with all levels held and drawn at 1280x720: {}",
            peak.trim()
        );
    }
    Ok(())
}
