//! Spinners, emitters, collectibles and hazards.

use super::doors::{hinged, operate};
use super::things::{PICK_UP, thing};
use super::yard::*;
use crate::game::Game;
use crate::level::*;
use crate::world::Event;

#[test]
fn a_spinner_turns_by_the_blank_while_the_player_is_near() {
    let mut yard = Yard::new();
    yard.add(
        "fan",
        with(Behaviour::Spinner([10, 0, -3]), cube(10)),
        place(25000, 0, 20000, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        play.run("2 none; 1 none+dt=20")
            .all(["fan.heading", "fan.roll"]),
        [60, -18]
    );
    assert_eq!(
        play.put(place(60000, STANDING, 20000, 0))
            .run("9 none")
            .get("fan.heading"),
        80
    );
}

#[test]
fn an_emitter_fires_once_more_than_its_period_has_passed_and_hurts_within_reach() {
    let mut yard = Yard::new();
    let sprinkler = with(
        Behaviour::Emitter(Emitter {
            period: 50,
            reach: 2048,
        }),
        Template {
            damage: 18,
            ..Template::default()
        },
    );
    let id = yard.add("", sprinkler, place(22047, STANDING, 20000, 0));
    let mut play = yard.play();
    assert_eq!(frames_of(&play.steps("60 none", "health")), [28, 55]);
    assert_eq!(
        play.put(place(19999, STANDING, 20000, 0))
            .run("30 none")
            .get("health"),
        255 - 36
    );
    assert_eq!(play.saw(Event::Fired(id)), 3);
}

#[test]
fn a_frightening_toy_hurts_once_until_one_has_been_left() {
    let mut yard = Yard::new();
    for x in [21000, 19000] {
        yard.add(
            "",
            with(
                Behaviour::Frightening,
                Template {
                    damage: 5,
                    trigger_radius: 3000,
                    ..cube(10)
                },
            ),
            place(x, 0, 20000, 0),
        );
    }
    let mut play = yard.play();
    assert_eq!(play.run("30 none").get("health"), 250);
    assert_eq!(
        play.run("30 up")
            .put(place(20000, STANDING, 20000, 0))
            .run("9 none")
            .get("health"),
        245
    );
}

fn collectible(prize: Prize) -> Template {
    Template {
        shape: Shape::collectible(),
        blocks_sight: false,
        behaviour: Behaviour::Collectible(prize),
        ..Template::default()
    }
}

#[test]
fn a_collectible_costs_a_step_on_the_ground_and_none_in_the_air() {
    let mut yard = Yard::new();
    let low = yard.add("", collectible(Prize::Token), place(20000, 600, 21000, 0));
    let high = yard.add("", collectible(Prize::Token), place(20000, -600, 23500, 0));
    let mut play = yard.play();
    assert_eq!(play.steps("6 up", "z"), [0, 170, 170, 0, 170, 170]);
    assert!(!play.steps("8 up; 16 up+cross", "z").contains(&0));
    assert_eq!(
        [
            play.saw(Event::Collected(low)),
            play.saw(Event::Collected(high))
        ],
        [1, 1]
    );
}

#[test]
fn a_probe_that_starts_inside_a_collectible_does_not_meet_it() {
    let mut yard = Yard::new();
    yard.add(
        "coin",
        collectible(Prize::Token),
        place(20000, 600, 20000, 0),
    );
    assert_eq!(yard.play().run("10 up").get("coin.done"), 0);
}

#[test]
fn health_is_capped_and_a_keepsake_stays_found() {
    let mut yard = Yard::new();
    yard.add(
        "",
        collectible(Prize::Health(63)),
        place(20000, 600, 21000, 0),
    );
    yard.add(
        "far",
        collectible(Prize::Keepsake),
        place(50000, 600, 21000, 0),
    );
    yard.add(
        "near",
        collectible(Prize::Keepsake),
        place(20000, 600, 22000, 0),
    );
    let mut play = yard.play();
    assert_eq!(play.set("health", 200).run("20 up").get("health"), 255);
    assert_eq!(play.game.progress().keepsakes_in(play.level.number), 0b10);
    play.game = Game::new(&play.level, play.game.progress().clone());
    assert_eq!(play.all(["far.presence", "near.presence"]), [1, 0]);
}

#[test]
fn a_breakable_gives_way_and_becomes_its_rubble() {
    let mut yard = Yard::new();
    yard.level.templates.push(Template {
        solid: false,
        ..cube(500)
    });
    let id = yard.add(
        "",
        with(Behaviour::Breakable(Some(TemplateId(0))), cube(500)),
        place(20000, 524, 21500, 0),
    );
    let mut play = yard.play();
    assert!(play.run("30 up").get("z") > 24000);
    assert_eq!(
        (
            play.saw(Event::Defeated(id)),
            play.game.object(id).kind(&play.level).solid
        ),
        (1, false)
    );
}

#[test]
fn a_springboard_tosses_whoever_stands_on_it() {
    let board = Template {
        climbable: true,
        damage: 5,
        ..boxed([-900, -300, -900], [900, 0, 900])
    };
    let mut yard = Yard::new();
    yard.add(
        "board",
        with(
            Behaviour::Springboard {
                velocity: -2000,
                breaks: true,
            },
            board,
        ),
        place(20000, FLOOR, 21200, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        play.run("1 up; 15 none")
            .all(["state", "vy", "health", "board.presence"]),
        [16, -2000, 250, 0]
    );
    assert!(play.trace("50 none", "y").iter().any(|y| *y < -1500));
}

#[test]
fn water_hurts_every_36_blanks_but_nothing_hurts_a_player_on_an_object() {
    let mut yard = Yard::new();
    yard.spans(
        [0, 0, 72, 72],
        &[Span {
            surface: Surface::WATER,
            ..Span::level(FLOOR, CEILING)
        }],
    );
    assert_eq!(yard.play().run("40 none").get("health"), 255);
    yard.level.settings.water_hurts = true;
    assert_eq!(
        sequence(&yard.play().trace("37 none", "health")),
        [250, 245, 240]
    );
    assert_eq!(sequence(&yard.play().trace("19 up", "health")), [252, 249]);
    yard.add(
        "",
        Template {
            climbable: true,
            ..cube(400)
        },
        place(20000, FLOOR, 20700, 0),
    );
    yard.add(
        "",
        with(
            Behaviour::Emitter(Emitter {
                period: 9,
                reach: 9000,
            }),
            Template {
                damage: 9,
                ..cube(1)
            },
        ),
        place(0, 0, 20000, 0),
    );
    yard.level.placements[1].position.x = 21000;
    assert_eq!(yard.play().run("1 up; 90 none").get("health"), 255);
}

#[test]
fn a_toy_follows_its_route_and_a_beacon_notices_the_player() {
    let mut yard = Yard::new();
    let toy = yard.add(
        "train",
        with(
            Behaviour::RouteToy {
                speed: 3000,
                reach: 200,
            },
            cube(99),
        ),
        place(25000, 900, 20000, 0),
    );
    yard.route(toy, &[(25000, 22000), (27000, 22000)]);
    let beacon = yard.add(
        "",
        with(Behaviour::Beacon, Template::default()),
        place(22000, 0, 20000, 0),
    );
    let mut play = yard.play();
    assert_eq!(play.steps("3 none", "train.z"), [0, 100, 100]);
    assert!((26700..27200).contains(&play.run("90 none").get("train.x")));
    assert_eq!(
        (play.get("train.awake"), play.saw(Event::Neared(beacon))),
        (0, 1)
    );
}

#[test]
fn a_locked_object_refuses_and_a_thrown_thing_takes_a_collectible() {
    let mut yard = Yard::new();
    let id = yard.add("", hinged(512, 1024, true), place(40000, FLOOR, 40000, 0));
    yard.level.placements[id].locked = true;
    yard.add("", thing(200, Flight::Bounces), place(20000, 824, 20600, 0));
    yard.add(
        "coin",
        collectible(Prize::Token),
        place(20000, 300, 22500, 0),
    );
    let mut play = yard.play();
    assert!(!operate(&mut play, id, 0));
    assert_eq!(
        play.run(PICK_UP)
            .run("1 triangle; 30 none")
            .get("coin.done"),
        1
    );
}

#[test]
fn the_object_scheduled_last_runs_first() {
    let mut yard = Yard::new();
    let emitter = || {
        with(
            Behaviour::Emitter(Emitter {
                period: 1,
                reach: 0,
            }),
            Template::default(),
        )
    };
    let ids = [0, 1].map(|_| yard.add("", emitter(), place(21000, 0, 20000, 0)));
    // The trigger list runs last placed first, so the first placed is scheduled last.
    assert_eq!(yard.play().run("3 none").events[1..], ids.map(Event::Fired));
}
