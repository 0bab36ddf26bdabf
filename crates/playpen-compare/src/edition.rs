//! The two originals of Playpen's engine, each with its profile and its scenarios.

use include_dir::{Dir, include_dir};
use lockstep::Scenario;
use playpen_content::Library;

use crate::console;

static CONSOLE_SUITE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/console/suite");
/// The pads, places and tolerances are those that github.com/Toyz/rugrats ran against the original.
static RETAIL_SUITE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/retail/suite");

/// This retail scenario asks for little but a boot, so it is played first.
const SIMPLEST: &str = "hall-run";

/// The retail levels whose trigger lists are compared: all but the golf holes.
const TRIGGER_LEVELS: [u8; 19] = [
    1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 21,
];

/// Which original goes with a source of levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// For a pack: the [console edition](crate::console), mastered with its levels.
    Console,
    /// For the retail disc: the game on it.
    Retail,
}

impl Edition {
    /// The text of its lockstep profile, for the levels of `library`.
    pub fn profile(self, library: &dyn Library) -> String {
        match self {
            Self::Console => console::profile(library.levels()),
            Self::Retail => include_str!("../retail/profile.toml").into(),
        }
    }

    /// Its built-in scenarios.
    pub fn suite(self) -> lockstep::Result<Vec<Scenario>> {
        match self {
            Self::Console => scenarios_in(&CONSOLE_SUITE),
            Self::Retail => retail_suite(),
        }
    }
}

fn retail_suite() -> lockstep::Result<Vec<Scenario>> {
    let mut suite = scenarios_in(&RETAIL_SUITE)?;
    suite.sort_by_key(|scenario| scenario.name() != SIMPLEST);
    let steps = include_str!("../retail/trigger-order.toml");
    for level in TRIGGER_LEVELS {
        let name = format!("trigger-order-{level}");
        suite.push(Scenario::parse(
            &name,
            &format!("level = {level}\n{steps}"),
        )?);
    }
    Ok(suite)
}

fn scenarios_in(folder: &Dir<'_>) -> lockstep::Result<Vec<Scenario>> {
    let parse = |file: &include_dir::File<'_>| {
        let name = file.path().with_extension("");
        let text = String::from_utf8_lossy(file.contents());
        Scenario::parse(&name.to_string_lossy(), &text)
    };
    folder.files().map(parse).collect()
}
