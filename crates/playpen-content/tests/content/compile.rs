//! Compiling a level's source that is written in a test.

use playpen_content::{Detail, Library, Pack, Result};
use playpen_sim::Level;

/// One room of 8 by 5 cells. The world's x of column `c`'s middle is `1024 c + 512`.
pub const ROOM: &str = "start = '@'
map = '''
# # # # # # # # # #
# . . . . . . . . #
# .a. . . . . .b. #
# . . . .@. . . . #
# .c. .c. .c. . . #
# . . . . . . . . #
# # # # # # # # # #
'''
";

/// Compiles `source` as the level `test`, beside a second one, `other`.
pub fn compile(source: &str, detail: Detail) -> Result<Level> {
    let files = [
        ("pack.toml", "flags = ['dawn', 'dusk']"),
        ("levels/test.toml", source),
        ("levels/other.toml", &format!("number = 9\n{ROOM}")),
    ];
    Pack::from_files(files)?.load("test", detail)
}

#[track_caller]
pub fn level(source: &str) -> Level {
    match compile(source, Detail::Rules) {
        Ok(level) => level,
        Err(error) => panic!("{error}; {}", error.remedy()),
    }
}

/// [`ROOM`] with more keys.
#[track_caller]
pub fn room_with(keys: &str) -> Level {
    level(&format!("{ROOM}{keys}"))
}
