//! Playing from level to level.

use std::sync::Arc;

use playpen_content::{Detail, Library, Pack, Scenario};
use playpen_sim::Progress;
use playpen_walker::{Campaign, Visit, Walker};

use crate::replay;

pub fn visits(library: &Arc<dyn Library>) -> Vec<Visit> {
    let mut campaign = Campaign::new(library.hub().unwrap().number, Progress::seeded(0));
    let load = |number| library.load_numbered(number, Detail::Rules);
    std::iter::from_fn(|| campaign.visit(load, Walker::EFFORT, &|_, _| {}).unwrap()).collect()
}

/// Checks that the visits make one script that wins, and gives the campaign's record at its end.
pub fn confirm(library: &Arc<dyn Library>, visits: &[Visit]) -> Progress {
    let mut scenario = Scenario::of_campaign();
    for visit in visits {
        let pad = visit.result.as_ref();
        let pad = pad.unwrap_or_else(|failure| panic!("{}: {failure}", visit.level.name));
        scenario.pad.extend(pad.frames());
    }
    replay(library, &scenario).game().progress().clone()
}

fn game(gate_opens_at: u8) -> Arc<dyn Library> {
    let room = |number: u8, objects: &str, rules: &str| {
        format!(
            "number = {number}\nstart = {{ at = [1, 2] }}\nobjects = [{objects}]\nrules = [{rules}]\nmap = '''
# # # # # # # # # # # # # #
# . . . . . . . . . . . . #
# . . . . . . . . . . . . #
# . . . . . . . . . . . . #
# # # # # # # # # # # # # #\n'''"
        )
    };
    let door = |to: &str, column: u8, locked: bool| {
        format!(
            "{{ kind = 'prop', size = [1, 1, 0.5], at = [{column}, 1], name = '{to}', entrance = '{to}', locked = {locked} }}"
        )
    };
    let doors = [
        door("end", 3, false),
        door("late", 7, true),
        door("early", 11, false),
    ]
    .join(", ");
    let coin = "{ kind = 'collectible', name = 'coin', at = [9, 2] }";
    let files = [
        (
            "levels/hub.toml",
            room(
                1,
                &doors,
                &format!("{{ if = '{gate_opens_at} levels-won', do = 'unlock late' }}"),
            ),
        ),
        (
            "levels/early.toml",
            room(2, coin, "{ on = 'collect coin', do = 'win' }"),
        ),
        (
            "levels/late.toml",
            room(3, coin, "{ on = 'collect coin', do = 'win' }"),
        ),
        (
            "levels/end.toml",
            room(
                4,
                coin,
                "{ on = 'collect coin', if = 'won late', do = 'win-campaign' }",
            ),
        ),
    ];
    Arc::new(Pack::from_files(files.iter().map(|(path, text)| (*path, text.as_str()))).unwrap())
}

fn names(visits: &[Visit]) -> Vec<&str> {
    visits
        .iter()
        .map(|visit| visit.level.name.as_str())
        .collect()
}

#[test]
fn levels_are_played_as_they_open_and_the_ending_last() {
    let library = game(1);
    let visits = visits(&library);
    assert_eq!(
        names(&visits),
        ["hub", "early", "hub", "late", "hub", "end"]
    );
    confirm(&library, &visits);
}

#[test]
fn it_stops_at_the_level_that_it_cannot_win() {
    let visits = visits(&game(9));
    assert_eq!(names(&visits), ["hub", "early", "hub", "end"]);
    assert!(visits[3].result.is_err());
}
