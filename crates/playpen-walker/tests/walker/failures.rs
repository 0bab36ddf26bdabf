//! What it says when it cannot win.

use playpen_sim::Level;
use playpen_walker::{Cause, Failure, Trail, Walker, draw_map, sketch_map};

use crate::{level_of, start};

/// Two rooms with a doorway, and a coin in the second.
fn rooms(objects: &str, rules: &str) -> Level {
    level_of(&format!(
        "title = 'Fish & <chips>'
start = {{ at = '@', heading = 'east' }}
map = '''
# # # # # # # # # # # # # # #
# . . . . . # . . . . . . . #
# .@. . . . +D. . . . . .c. #
# . . . . . +D. . . . . . . #
# # # # # # # # # # # # # # #
'''
objects = [{{ kind = 'collectible', at = 'c', name = 'coin' }}, {objects}]
rules = [{rules}]
rooms = {{ hall = {{ at = '@' }}, den = {{ at = 'c' }} }}"
    ))
}

const WIN: &str = "{ on = 'collect coin', do = 'win' }";
const GATE: &str = "{ kind = 'sliding-door', name = 'gate', amid = 'D', heading = 'east', size = [2, 2.4, 0.1], locked = true }";

fn failure(level: &Level) -> Box<Failure> {
    Walker::new(level)
        .with_effort(200_000)
        .win(&start(level, 0))
        .unwrap_err()
}

#[test]
fn a_locked_door_is_named_with_the_goal_and_the_start() {
    let level = rooms(GATE, WIN);
    let failure = failure(&level);
    assert_eq!(failure.cause, Cause::NoWay(level.object_named("gate")));
    assert_eq!(
        failure.to_string(),
        "could not collect `coin` at [12, 2] in `den`, from [1, 2] in `hall`: `gate` is in the way, \
         and it found nothing that moves it. It can get as near as [6, 2] in `hall`."
    );
    let trail = Trail::of(&level, &start(&level, 0), &failure.pad);
    assert_eq!(
        sketch_map(&level, &trail, &failure)
            .lines()
            .take(6)
            .collect::<Vec<_>>(),
        [
            "    0         5         10",
            "  0 # # # # # # # # # # # # # # #",
            "  1 # . . . . . # - - - - - - - #",
            "  2 # S . . . . X - - - - - G - #",
            "  3 # . . . . . . - - - - - - - #",
            "  4 # # # # # # # # # # # # # # #",
        ]
    );
}

#[test]
fn a_blocker_with_nothing_to_throw_at_him_is_named() {
    let keys = "character = 'otto', name = 'bouncer', mode = 'block', immune = true, range = 2000";
    let level = rooms(
        &format!("{{ {keys}, at = [7, 2.5], heading = 'west' }}"),
        WIN,
    );
    assert_eq!(
        failure(&level).cause,
        Cause::Blocked(level.object_named("bouncer").unwrap())
    );
}

#[test]
fn a_clock_that_is_too_short_is_blamed() {
    let rules =
        format!("{WIN}, {{ on = 'begin', do = 'clock 1' }}, {{ on = 'time-up', do = 'lose' }}");
    assert_eq!(failure(&rooms("", &rules)).cause, Cause::TimeUp);
}

#[test]
fn a_trap_across_the_only_way_is_blamed() {
    let rules = format!("{WIN}, {{ on = 'enter den', do = 'lose' }}");
    assert_eq!(failure(&rooms("", &rules)).cause, Cause::Beaten);
}

#[test]
fn a_win_that_nothing_leads_to_is_reported() {
    let level = rooms("", "{ if = '3 levels-won', do = 'win' }");
    assert_eq!(failure(&level).cause, Cause::NoRule);
    assert_eq!(failure(&rooms("", "")).cause, Cause::NoRule);
}

#[test]
fn rules_that_need_each_other_do_not_hang_it() {
    let rules = "{ if = 'flag 1', do = ['flag 2', 'win'] }, { if = 'flag 2', do = 'flag 1' }";
    assert_eq!(failure(&rooms("", rules)).cause, Cause::NoRule);
}

#[test]
fn too_little_effort_is_said_to_be_the_cause() {
    let level = rooms("", WIN);
    let failure = Walker::new(&level)
        .with_effort(40)
        .win(&start(&level, 0))
        .unwrap_err();
    assert_eq!(failure.cause, Cause::TooLong);
}

#[test]
fn the_picture_marks_the_failure_and_keeps_names_as_text() {
    let level = rooms(GATE, WIN);
    let (failure, start) = (failure(&level), start(&level, 0));
    let svg = draw_map(
        &level,
        &start,
        &Trail::of(&level, &start, &failure.pad),
        Some(&failure),
    );
    assert!(svg.contains("<title>Fish &amp; &lt;chips&gt;</title>"));
    assert!(svg.contains("<title>the goal</title>") && svg.contains("could not collect `coin`"));
}
