//! Searches for a route with `playpen-sim` alone: breadth first, over eight directions of the pad.
//!
//! A `Game` is a plain value, so a search needs only `clone`, `step`, and a key that says which games
//! are as good as the same. `playpen-content` is here just to build the level.
//!
//! Run it with `cargo run -p playpen-walker --example route`.

use std::collections::{HashSet, VecDeque};

use playpen_content::{Detail, Library, Pack};
use playpen_sim::{Game, Level, Outcome, Progress, Ticks};
use psx_pad::{Buttons, Script};

/// How many frames each choice is held for.
const HOLD: usize = 8;

const LEVEL: &str = "
start = { at = '@' }
objects = [{ prop = 'star', at = 's' }]
rules = [{ on = 'collect star', do = 'win' }]
map = '''
# # # # # # # # # # # #
# . . . . . . . . . . #
# . . . . . . . . . . #
# . . . . # # . . . . #
# . .@. . # # . . .s. #
# . . . . # # . . . . #
# # # # # # # # # # # #
'''";

fn search(level: &Level) -> Option<Script> {
    let [up, down, left, right] = [Buttons::UP, Buttons::DOWN, Buttons::LEFT, Buttons::RIGHT];
    let choices = [
        up,
        up | right,
        right,
        down | right,
        down,
        down | left,
        left,
        up | left,
    ];
    let mut seen = HashSet::new();
    let mut open = VecDeque::from([(Game::new(level, Progress::seeded(0)), Script::default())]);
    while let Some((game, script)) = open.pop_front() {
        for buttons in choices {
            let (mut game, mut script) = (game.clone(), script.clone());
            for _ in 0..HOLD {
                game.step(level, buttons.into(), Ticks::FRAME);
                script.push(1, buttons);
                if game.exit().is_some_and(|exit| exit.outcome == Outcome::Won) {
                    return Some(script);
                }
            }
            // Half a cell and an eighth of a turn. A finer key finds more, and takes longer.
            let player = game.player();
            if seen.insert((
                player.position().map(|c| c / 512),
                player.heading().get() / 512,
            )) {
                open.push_back((game, script));
            }
        }
    }
    None
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Pack::from_files([("levels/bend.toml", LEVEL)])?.load("bend", Detail::Rules)?;
    print!(
        "{}",
        search(&level).ok_or("running about does not win this level")?
    );
    Ok(())
}
