//! More of everything than a usual level has: nothing is dropped, and nobody is shut in.

use std::vec;
use std::vec::Vec;

use super::characters::mind;
use super::things::thing;
use super::yard::*;
use crate::level::*;
use crate::world::Event;

#[test]
fn every_defeat_of_a_frame_is_counted_and_told() {
    let mut yard = Yard::new();
    let first = yard.add_npc("", Mind::default(), 0, place(40000, STANDING, 40000, 0));
    yard.level.placements = vec![yard.level.placements[first].clone(); 700];
    let pests: Vec<_> = (0..700).map(ObjectId::new).collect();
    yard.level.rules.counters = vec!["kills".into()];
    yard.at_start(&[Effect::Damage(Target::Group(pests.clone()), 999)]);
    yard.rule(
        Some(Trigger::Defeat(pests)),
        &[],
        &[Effect::Add(CounterId(0), 1)],
    );
    let mut play = yard.play();
    let room = play.game.world.events.capacity();
    let kills = play.watch("20 none", |play| {
        play.game.count(&play.level, &Count::Counter(CounterId(0)))
    });
    assert_eq!(sequence(&kills), [0, 700]);
    assert_eq!(play.game.clone().world.events.capacity(), room);
    assert_eq!(play.game.world.events.capacity(), room);
    assert_eq!(
        play.events
            .iter()
            .filter(|event| matches!(event, Event::Defeated(_)))
            .count(),
        700
    );
}

#[test]
fn rules_that_post_faster_than_they_are_heard_fill_no_more_than_the_queue() {
    let mut yard = Yard::new();
    yard.level.rules.stages = vec![Stage::default()];
    yard.rule(
        Some(Trigger::Begin),
        &[],
        &vec![Effect::Stage(StageId(0)); 8],
    );
    let mut play = yard.play();
    assert_eq!(play.run("20 up").get("z"), 23230);
    assert!(play.game.world.queue.len() <= 65);
}

#[test]
fn a_box_is_solid_among_any_number_of_others() {
    let stop = |volumes: usize| {
        let mut yard = Yard::new();
        yard.add("", cube(500), place(20000, 500, 23000, 0));
        for _ in 0..volumes {
            yard.add(
                "",
                Template {
                    solid: false,
                    ..cube(3000)
                },
                place(20000, 500, 22000, 0),
            );
        }
        yard.play().run("60 up").get("z")
    };
    assert!(stop(0) < 22500);
    assert_eq!(stop(300), stop(0));
}

#[test]
fn a_line_meets_an_object_any_number_of_rooms_away() {
    let mut yard = Yard::new();
    let whole = yard.level.rooms[0].bounds;
    yard.level.rooms = (0..72_u16)
        .map(|row| {
            let mut bounds = whole;
            bounds.lo.z = i32::from(row) * CELL;
            bounds.hi.z = bounds.lo.z + CELL - 1;
            Room {
                bounds,
                neighbours: vec![RoomId((row + 1) % 72)],
                ..Room::default()
            }
        })
        .collect();
    let far = yard.add("", cube(400), place(20000, STANDING, 45000, 0));
    yard.at_start(&[Effect::Beam {
        length: 30000,
        bounces: 0,
    }]);
    assert_eq!(yard.play().run("1 none").saw(Event::Struck(far)), 1);
}

#[test]
fn a_mover_carries_a_stack_of_any_height() {
    let mut yard = Yard::new();
    let travel = Travel {
        step: v(10, 0, 0),
        range: v(100, 0, 0),
        ..Travel::default()
    };
    yard.add(
        "",
        with(Behaviour::Mover(travel), cube(500)),
        place(25000, 500, 25000, 0),
    );
    for height in 1..=20 {
        let name = if height == 20 { "top" } else { "" };
        yard.add(
            name,
            thing(100, Flight::Bounces),
            place(25000, -200 * height, 25000, 0),
        );
    }
    let mut play = yard.play();
    for index in 1..=20 {
        play.game
            .world
            .objects
            .set_support(ObjectId(index), Some(ObjectId(index - 1)));
    }
    assert_eq!(play.run("20 none").get("top.x"), 25100);
}

#[test]
fn a_level_with_more_keepsakes_than_progress_can_hold_is_refused() {
    let mut yard = Yard::new();
    let keepsake = with(Behaviour::Collectible(Prize::Keepsake), cube(375));
    (0..32).for_each(|_| _ = yard.add("", keepsake.clone(), place(0, 0, 0, 0)));
    let mut level = yard.build();
    level.placements.push(level.placements[0].clone());
    assert_eq!(
        level.check().unwrap_err().cause,
        "the number of keepsakes is 33; keep it from 0 to 32"
    );
}

/// The player in a dead end one cell wide that opens toward +z, and a character further along it.
fn dead_end(mode: Mode, range: i32) -> Yard {
    let mut yard = Yard::new();
    yard.wall([18, 18, 21, 30]).ledge([19, 19, 20, 30], FLOOR);
    yard.start(place(19968, STANDING, 19968, 0));
    yard.add_npc(
        "",
        Mind {
            range,
            ..mind(mode, Habits::default())
        },
        0,
        place(19968, STANDING, 23000, 2048),
    );
    yard.level.characters[1].skeleton.body = Bounds {
        lo: v(-450, -1500, -250),
        hi: v(450, 600, 250),
    };
    yard
}

fn z_after_pushing(yard: &Yard, frames: u32) -> i32 {
    yard.play()
        .run("60 none")
        .run(&std::format!("{frames} up"))
        .get("z")
}

#[test]
fn the_player_squeezes_past_whoever_has_shut_him_in() {
    for mode in [Mode::Follow, Mode::Chase, Mode::Guard] {
        let yard = dead_end(mode, 4000);
        assert!(
            z_after_pushing(&yard, 85) < 22000,
            "{mode:?} is solid at first"
        );
        assert!(z_after_pushing(&yard, 300) > 31000, "{mode:?}");
    }
}

#[test]
fn nobody_squeezes_past_a_character_at_its_post_or_by_the_originals_rules() {
    assert!(z_after_pushing(&dead_end(Mode::Idle, 4000), 300) < 23000);
    let mut original = dead_end(Mode::Follow, 4000);
    original.level.settings.squeezing = false;
    assert!(z_after_pushing(&original, 300) < 23000);
}
