//! `.kit` files. A small level uses the first definition, and is built with its scenery and played.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use playpen_content::{Detail, Library, Pack};
use playpen_fuzz::{if_accepted, play, seeds, shown, text};

playpen_fuzz::text_mutator!();

const MAP: &str = "start = '@'\nmap = '''\n# .@.a. \n# . > 1 \n# ~ . # \n'''";

/// Every twelfth definition of the built-in kits, and each build.
fn seed() {
    let mut definitions: Vec<String> = Vec::new();
    for line in seeds::texts("/game/", ".kit")
        .concat()
        .split_inclusive('\n')
    {
        if line.starts_with(char::is_alphabetic) {
            definitions.push(String::new());
        }
        if let Some(last) = definitions.last_mut().filter(|_| !line.starts_with('#')) {
            last.push_str(line);
        }
    }
    let is_rare = |it: &str| ["build", "sky"].iter().any(|kind| it.starts_with(kind));
    let chosen = (0..).zip(definitions);
    let chosen = chosen.filter(|(index, it)| index % 12 == 0 || is_rare(it));
    let samples: Vec<String> = chosen.map(|(_, it)| it).collect();
    assert!(
        run(&samples[1]).is_some(),
        "the level that uses the kit is at fault"
    );
    text::sow("kit", &samples, &["docs/art.md"]);
}

fn run(kit: &str) -> Option<()> {
    let mut words = kit.split_whitespace();
    let (kind, name) = (words.next()?, words.next()?);
    let user = format!("prop user\n  box 0,0,0 500 {name}");
    let usage = match kind {
        "prop" | "character" => format!("objects = [{{ {kind} = {name:?}, at = 'a' }}]"),
        "style" => format!("rooms.main = {{ at = 'a', look = {name:?} }}"),
        "sky" => format!("look = {name:?}"),
        "colour" | "texture" | "picture" => "objects = [{ prop = 'user', at = 'a' }]".into(),
        // Builds and clips hide the built-in ones, which these two use.
        _ => "objects = [{ character = 'waffles', at = 'a' }]".into(),
    };
    let level = format!("{MAP}\n{usage}");
    let files = [("a.kit", kit), ("b.kit", &user), ("levels/a.toml", &level)];
    play(&shown(
        shown(Pack::from_files(files))?.load("a", Detail::Full),
    )?);
    Some(())
}

fuzz_target!(init: seed(), |kit: &str| -> Corpus { if_accepted(run(kit)) });
