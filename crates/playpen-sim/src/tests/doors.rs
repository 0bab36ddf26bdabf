//! Hinged, self-swinging and sliding doors.

use psx_math::Heading;

use super::yard::*;
use crate::behaviour;
use crate::level::*;
use crate::time::Ticks;
use crate::world::{Event, Frame};

fn door(behaviour: Behaviour) -> Template {
    with(behaviour, boxed([0, -2000, -10], [2000, 0, 10]))
}

pub fn hinged(rate: i32, open: i32, two_way: bool) -> Template {
    door(Behaviour::HingedDoor(Hinge {
        rate,
        open,
        two_way,
    }))
}

/// Uses an object from afar; true if it accepts.
pub fn operate(play: &mut Play, id: ObjectId, heading: i32) -> bool {
    let (level, world) = (&play.level, &mut play.game.world);
    world.events.clear();
    behaviour::operate(
        &mut Frame {
            level,
            world,
            dt: Ticks::FRAME,
        },
        id,
        Heading::new(heading),
    );
    world.events.contains(&Event::Used(id))
}

#[test]
fn a_hinged_door_blocks_until_the_action_button_opens_it_away_from_the_player() {
    let mut yard = Yard::new();
    let id = yard.add(
        "door",
        hinged(512, -1024, true),
        place(19000, FLOOR, 21000, 0),
    );
    let mut play = yard.play();
    assert_eq!(play.run("30 up").get("z"), 20680);
    assert_eq!(play.reach().usable, Some(id));
    assert_eq!(
        play.trace("1 triangle; 7 none", "door.heading")[4..],
        [0, 4096 - 17, 4096 - 34, 4096 - 51]
    );
    assert_eq!(
        play.run("70 none").all(["door.heading", "door.awake"]),
        [3072, 0]
    );
    assert!(play.game.object(id).is_open() && play.run("30 up").get("z") > 24000);
}

#[test]
fn the_grab_button_uses_at_once() {
    let mut yard = Yard::new();
    yard.add(
        "door",
        hinged(512, -1024, true),
        place(19000, FLOOR, 20600, 0),
    );
    assert_eq!(
        yard.play().run("1 circle").all(["door.heading", "state"]),
        [4096 - 17, 0]
    );
}

#[test]
fn only_facing_decides_how_a_hinged_door_answers() {
    let mut yard = Yard::new();
    let two_way = yard.add(
        "two",
        hinged(1024, 900, true),
        place(40000, FLOOR, 40000, 0),
    );
    let one_way = yard.add(
        "one",
        hinged(1024, 900, false),
        place(50000, FLOOR, 40000, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        [
            operate(&mut play, two_way, 2048),
            operate(&mut play, one_way, 0)
        ],
        [true, false]
    );
    assert!(operate(&mut play, one_way, 2048));
    assert_eq!(
        play.run("40 none").all(["two.heading", "one.heading"]),
        [4096 - 900, 900]
    );
    assert_eq!(
        [
            operate(&mut play, one_way, 900),
            operate(&mut play, one_way, 2948)
        ],
        [false, true]
    );
    assert_eq!(
        play.run("40 none").all(["one.heading", "one.awake"]),
        [0, 0]
    );
}

/// Measured.
#[test]
fn a_gate_that_lands_on_its_target_jitters_for_ever() {
    let mut yard = Yard::new();
    let gate = yard.add(
        "gate",
        hinged(32, 1250, false),
        place(40000, FLOOR, 40000, 1308),
    );
    let mut play = yard.play();
    let column = Heading::new(2661).to_world().0.map(|row| row[2]);
    assert_eq!(column, [-3309, 0, -2415]);
    assert!(operate(&mut play, gate, 2661));
    assert_eq!(play.steps("3 none", "gate.heading"), [1; 3]);
    assert!(!operate(&mut play, gate, 2661));
    let swings: std::vec::Vec<_> = play
        .run("1245 none")
        .trace("6 none", "gate.heading")
        .iter()
        .map(|h| h - 1308)
        .collect();
    assert_eq!(swings, [1249, 1250, 1249, 1250, 1249, 1250]);
    assert!(!operate(play.run("500 none"), gate, 0));
}

#[test]
fn a_door_waits_for_whoever_is_in_its_way_and_pushes_nothing() {
    let mut yard = Yard::new();
    let id = yard.add(
        "door",
        hinged(512, 1024, true),
        place(19000, FLOOR, 21000, 0),
    );
    let mut play = yard.play();
    operate(&mut play, id, 0);
    assert!((200..512).contains(&play.run("100 none").get("door.heading")));
    assert_eq!(play.all(["x", "z", "door.awake"]), [20000, 20000, 1]);
    assert_eq!(
        play.put(place(30000, STANDING, 20000, 0))
            .run("60 none")
            .get("door.heading"),
        1024
    );
}

#[test]
fn a_self_swinging_door_goes_to_and_fro_and_hurts_at_most_once_in_51_blanks() {
    let swing = Swing {
        easing: 1000,
        shut: 0,
        open: 1024,
        pause_open: true,
        pause_shut: false,
    };
    let mut yard = Yard::new();
    yard.add(
        "door",
        Template {
            damage: 15,
            ..door(Behaviour::SwingingDoor(swing))
        },
        place(25000, FLOOR, 21000, 0),
    );
    let mut play = yard.play();
    let headings = runs(&play.trace("200 none", "door.heading"));
    assert!(
        headings.contains(&(1024, 32)) && headings[1..].contains(&(0, 1)),
        "{headings:?}"
    );
    let blows = frames_of(
        &play
            .put(place(26000, STANDING, 20000, 0))
            .steps("150 none", "health"),
    );
    assert!(
        blows.len() > 2 && blows.windows(2).all(|pair| pair[1] - pair[0] == 26),
        "{blows:?}"
    );
}

/// Measured.
#[test]
fn a_sliding_door_keeps_its_overshoot() {
    let slide = Slide {
        step: v(40, 0, 0),
        shut: 0,
        open: -2048,
        control: SlideControl::Used,
    };
    let mut yard = Yard::new();
    let id = yard.add(
        "door",
        door(Behaviour::SlidingDoor(slide)),
        place(7155, -1024, 23483, 2048),
    );
    let mut play = yard.play();
    operate(&mut play, id, 0);
    assert_eq!(runs(&play.steps("30 none", "door.x")), [(-80, 26), (0, 4)]);
    assert_eq!(play.get("door.x"), 5075);
    operate(&mut play, id, 0);
    assert_eq!(runs(&play.steps("30 none", "door.x")), [(80, 26), (0, 4)]);
}

#[test]
fn a_cycling_door_rests_15_frames_at_each_end_and_never_stops() {
    let slide = Slide {
        step: v(0, 32, 0),
        shut: 0,
        open: -640,
        control: SlideControl::Cycles,
    };
    let mut yard = Yard::new();
    yard.add(
        "door",
        door(Behaviour::SlidingDoor(slide)),
        place(25000, FLOOR, 25000, 0),
    );
    let mut play = yard.play();
    play.run("1 none").put(place(60000, STANDING, 60000, 0));
    assert_eq!(
        runs(&play.steps("60 none", "door.y")),
        [(64, 10), (0, 15), (-64, 10), (0, 15), (64, 10)]
    );
}

#[test]
fn a_proximity_door_rises_out_of_the_world_and_comes_back() {
    let slide = Slide {
        step: v(0, -256, 0),
        shut: 0,
        open: 5120,
        control: SlideControl::Proximity,
    };
    let mut yard = Yard::new();
    let id = yard.add(
        "door",
        Template {
            trigger_radius: 5000,
            ..door(Behaviour::SlidingDoor(slide))
        },
        place(19000, FLOOR, 24000, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        runs(&play.steps("14 none", "door.y")),
        [(0, 1), (-512, 10), (0, 3)]
    );
    assert!(!play.game.object(id).is_visible());
    assert_eq!(
        play.run("90 up").all(["door.y", "door.presence"]),
        [FLOOR, 1]
    );
}
