//! Characters that follow routes.

use super::characters::mind;
use super::yard::*;
use crate::level::*;
use crate::world::Event;

/// A walker on a route north, with a wait at its first waypoint.
fn waiting_walker() -> Play {
    let mut yard = Yard::new();
    let walker = Mind {
        wait: 400,
        range: 2000,
        speed_index: 4,
        ..mind(Mode::Route, Habits::default())
    };
    let id = yard.add_npc("walker", walker, 0, place(40000, 0, 30000, 0));
    yard.route(id, &[(40000, 33000), (40000, 60000)]);
    yard.level.waypoints[0].wait = true;
    yard.play()
}

/// Measured.
#[test]
fn a_walker_waits_400_blanks_at_a_waypoint_and_runs_170_a_frame() {
    let mut play = waiting_walker();
    assert_eq!(runs(&play.trace("230 none", "walker.mode"))[1], (7, 200));
    assert_eq!(play.run("9 none").steps("3 none", "walker.z"), [170; 3]);
}

/// Measured.
#[test]
fn a_walker_does_not_wait_for_a_player_who_is_ahead_or_near() {
    let mut play = waiting_walker();
    play.put(place(42000, STANDING, 50000, 0));
    assert_eq!(runs(&play.trace("40 none", "walker.mode"))[1], (7, 1));
    let mut play = waiting_walker();
    let z = play.run("40 none").get("walker.z");
    assert_eq!(
        play.put(place(39400, STANDING, z, 0))
            .trace("2 none", "walker.mode"),
        [0, 6]
    );
}

#[test]
fn waypoints_count_laps_change_speed_jump_and_end_the_route() {
    let mut yard = Yard::new();
    let id = yard.add_npc(
        "walker",
        Mind {
            speed_index: 4,
            ..mind(Mode::Route, Habits::default())
        },
        0,
        place(40000, 0, 40000, 0),
    );
    yard.route(
        id,
        &[
            (40000, 44000),
            (44000, 44000),
            (44000, 40000),
            (40000, 40000),
            (30000, 40000),
        ],
    );
    yard.level.placements[id].laps = 1;
    let points = &mut yard.level.waypoints;
    (points[3].lap, points[3].neighbours) =
        (true, [Some(WaypointId(0)), Some(WaypointId(4)), None, None]);
    (
        points[1].jump,
        points[2].speed_change,
        points[4].end,
        points[4].goal,
    ) = (true, -1, true, true);
    yard.rule(
        Some(Trigger::Arrive([id].into())),
        &[],
        &[Effect::Say(MessageId(7))],
    );
    let mut play = yard.play();
    let visited = play.watch("700 none", |play| {
        play.game
            .npc(id)
            .unwrap()
            .waypoint()
            .map_or(-1, |id| id.0.into())
    });
    assert_eq!(sequence(&visited), [0, 1, 2, 3, 0, 1, 2, 3, 4, -1]);
    assert_eq!(
        [
            play.saw(Event::Jumped(id)),
            play.saw(Event::Said(MessageId(7)))
        ],
        [2, 1]
    );
    assert_eq!(play.all(["walker.speed_index", "walker.state"]), [2, 0]);
}

#[test]
fn a_random_fork_draws_until_it_finds_a_neighbour() {
    let mut yard = Yard::new();
    let id = yard.add_npc(
        "",
        mind(Mode::Route, Habits::default()),
        0,
        place(40000, 0, 40000, 0),
    );
    yard.route(id, &[(40000, 40000), (44000, 44000), (30000, 40000)]);
    let fork = &mut yard.level.waypoints[0];
    (fork.random, fork.neighbours) = (true, [Some(WaypointId(1)), Some(WaypointId(2)), None, None]);
    // The first draws are 174, 131 and 25: slots 2, 3 and 1.
    assert_eq!(
        yard.play().run("1 none").game.npc(id).unwrap().waypoint(),
        Some(WaypointId(2))
    );
}

#[test]
fn a_character_swerves_round_an_obstacle_and_never_slides() {
    let arrives = |no_swerving| {
        let mut yard = Yard::new();
        let id = yard.add_npc(
            "walker",
            mind(
                Mode::Route,
                Habits {
                    no_swerving,
                    ..Habits::default()
                },
            ),
            0,
            place(40000, 0, 40000, 0),
        );
        yard.add("", cube(700), place(40000, 324, 44000, 512));
        yard.route(id, &[(40000, 50000)]);
        yard.play().run("250 none").get("walker.z") > 48000
    };
    assert_eq!([arrives(false), arrives(true)], [true, false]);
}
