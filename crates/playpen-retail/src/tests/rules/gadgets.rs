//! The levels in which the player is handed a gadget or pies.

use super::*;

#[test]
fn level_5_floats_on_one_try_to_room_38() {
    let mut level = StandIn::new(5, 3);
    level.add(855, Behaviour::Mover(Travel::default()), 43);
    let mut play = Play::new(&level);
    assert_eq!((play.playing(), play.game.tries()), (3, Some(3)));
    play.enter(30);
    assert_eq!(
        (play.game.player().state(), play.game.tries()),
        (playpen_sim::State::Float, Some(1))
    );
    let mut astray = play.clone();
    astray.enter(28);
    astray.wait(8);
    assert_eq!(astray.outcome(), Some(Outcome::Lost));
    play.enter(38);
    assert_eq!(play.outcome(), Some(Outcome::Won));
}

#[test]
fn level_16_leaves_for_the_hub() {
    let mut level = StandIn::new(16, 1);
    level.add(121, PROP, 6);
    let mut play = Play::new(&level);
    play.work(middle(6));
    assert_eq!(
        play.game.exit(),
        Some(Exit {
            outcome: Outcome::Left,
            to: Some(LevelNumber::HUB)
        })
    );
}

/// A level whose disc has this type of thing, and places none.
fn with_unplaced(number: u8, player: u8, kind: usize, flight: Flight) -> StandIn {
    let mut level = StandIn::new(number, player);
    level.thing(kind, flight, 0);
    level.level.placements.clear();
    level
}

fn space_station() -> StandIn {
    let mut level = with_unplaced(5, 3, 828, Flight::Held);
    level.someone(826, 16, 5);
    level.add(87, TOKEN, 8);
    level.add(87, TOKEN, 9);
    let slide = Slide {
        step: Vec3::down(-256),
        open: 5120,
        ..Slide::default()
    };
    level.add(843, Behaviour::SlidingDoor(slide), 12).position.z += 3000;
    level
}

#[test]
fn level_5s_beam_costs_3_and_stuns_a_guard_for_20_seconds() {
    let mut play = Play::new(&space_station());
    assert!(play.is_carrying(828));
    play.enter(5);
    play.pad("5 triangle");
    assert_eq!(play.counter("charge"), 117);
    let stunned = play.present(826)[0].flat();
    play.wait(19);
    assert_eq!(
        (play.present(826)[0].flat(), play.game.player().health()),
        (stunned, 255)
    );
    play.wait(4);
    assert!(play.game.player().health() < 255);
}

#[test]
fn level_5s_beam_opens_a_door_from_afar_unless_its_charge_has_gone() {
    let mut play = Play::new(&space_station());
    let mut spent = play.clone();
    spent.pad(&"1 triangle\n1 none\n".repeat(45));
    for (play, doors) in [(&mut play, 0), (&mut spent, 1)] {
        play.enter(12);
        play.pad("1 triangle\n20 none");
        assert_eq!(play.present(843).len(), doors);
    }
    for (mut play, charge) in [(play, 120), (spent, 60)] {
        play.collect(87);
        assert_eq!(play.counter("charge"), charge);
    }
}

#[test]
fn level_5_hands_the_gadget_back_at_the_foot_of_the_lift() {
    let mut play = Play::new(&space_station());
    play.enter(42);
    play.be_caught_in(5);
    assert_eq!(
        (play.room(), play.game.tries(), play.is_carrying(828)),
        (42, Some(2), true)
    );
}

fn dark_house() -> StandIn {
    let mut level = with_unplaced(12, 44, 933, Flight::Held);
    level.character(1);
    level.character(45);
    level.someone(9, 6, 43);
    level.someone(934, 16, 5);
    level.add(87, TOKEN, 8);
    let hinge = Hinge {
        rate: 1024,
        open: 1024,
        two_way: true,
    };
    level.add(226, Behaviour::HingedDoor(hinge), 10);
    level.spots(20..33, None);
    level.spots(36..42, None);
    level
}

#[test]
fn level_12s_light_costs_1_a_frame_and_sends_a_guard_to_another_spot() {
    let mut play = Play::new(&dark_house());
    play.enter(5);
    play.pad("40 triangle\n90 none");
    assert_eq!(play.counter("charge"), 80);
    assert!((20..33).any(|room| middle(room).flat() == play.present(934)[0].flat()));
    play.put(middle(8) - Vec3::ahead(900));
    assert_eq!((play.counter("charge"), play.present(87).len()), (110, 0));
    play.pad("1 circle\n60 none\n1 circle\n60 none");
    assert_eq!((play.is_carrying(933), play.counter("charge")), (true, 100));
}

#[test]
fn level_12_is_won_by_a_door_and_then_the_dog_and_a_cry_leaves_the_player_where_he_is() {
    let mut play = Play::new(&dark_house());
    play.be_caught_in(5);
    assert!(play.game.tries() < Some(3) && play.room() == 5);
    let mut play = play.again(Progress::seeded(0));
    assert!(play.present(9).is_empty());
    play.work(middle(10));
    let dog = play.present(9)[0];
    assert!(!play.is_carrying(933) && (36..42).any(|room| middle(room).flat() == dog.flat()));
    play.work(dog);
    assert_eq!(play.outcome(), Some(Outcome::Won));
}

/// Throws until the stage changes, and says how many pies that took.
fn pies_needed(play: &mut Play) -> usize {
    let mut thrown = 0;
    while play.stage() == "pies" && thrown < 9 {
        assert!(play.is_carrying(564));
        play.pad("1 triangle\n100 none");
        thrown += 1;
    }
    thrown
}

/// Level 3, with one walker that stands in room 19 and one that makes for its goal from `room`.
fn shop(room: i32) -> Play {
    let mut level = with_unplaced(3, 1, 564, Flight::Splats);
    let route = level.goal(21);
    level.someone(590, 16, 19);
    level.someone(591, 16, room).route = route;
    level.someone(495, 16, 10).name = "id9".into();
    level.add(567, PROP, 4);
    level.add(873, PROP, 12);
    Play::new(&level)
}

#[test]
fn level_3_needs_four_pies_before_its_switch_works() {
    let mut play = shop(43);
    play.work(middle(12));
    play.enter(19);
    assert_eq!((play.outcome(), pies_needed(&mut play)), (None, 4));
    assert!(!play.game.player().is_held_in_place() && play.present(564).is_empty());
    play.work(middle(12));
    assert_eq!(play.outcome(), Some(Outcome::Won));
}

#[test]
fn level_3_sends_the_player_back_when_a_walker_gets_through() {
    let mut play = shop(22);
    for tries in [Some(2), Some(1)] {
        play.work(middle(4));
        assert!(play.game.player().is_held_in_place());
        play.wait(10);
        assert_eq!(
            (play.stage(), play.room(), play.game.tries()),
            ("find", 0, tries)
        );
        assert!(!play.game.player().is_held_in_place());
    }
    play.work(middle(4));
    play.wait(10);
    assert_eq!(play.outcome(), Some(Outcome::Lost));
}

#[test]
fn level_3_restores_its_patrollers_after_a_cry_in_the_last_stage() {
    let mut play = shop(43);
    play.enter(19);
    pies_needed(&mut play);
    let health = playpen_sim::Field::find(&play.level, "id9.health").unwrap();
    health.set(&play.level, &mut play.game, 1).unwrap();
    play.be_caught_in(10);
    assert_eq!(
        (play.stage(), play.room(), health.get(&play.game)),
        ("climb", 19, 255)
    );
}

/// The training level, with room 4 where the original has it, just after the player has entered that.
fn at_the_pies() -> Play {
    let mut level = with_unplaced(16, 1, 564, Flight::Splats);
    level.add(121, PROP, 6);
    level.someone(590, 16, 4);
    level.shift(Vec3::new(-3072, -1024, -12288));
    // Where he faces once the camera has turned him, and tall enough to be hit from his stand.
    level.level.placements[1].position = Vec3::new(33189, -1269, -10141);
    let target = level.character(16);
    level.level.characters[target].skeleton.body.lo.y = -2000;
    let mut play = Play::new(&level);
    enter_training_room(&mut play, 33500);
    play
}

fn enter_training_room(play: &mut Play, x: i32) {
    play.put(Vec3::new(x, -1269, -8141));
    play.game.pin_camera(None);
}

/// Measured: held at (31189, −1750, −8141), his heading goes 1888, 1728, 1568, 1536.
#[test]
fn level_16_waits_for_its_message_to_be_read_and_holds_the_player_as_the_original_does() {
    let mut play = at_the_pies();
    play.pad("100 none\n1 cross");
    assert_eq!(play.game.clock(), Some(Ticks(9000)));
    for heading in [1888, 1728, 1568, 1536, 1536] {
        play.pad("1 none");
        let place = play.game.player().place();
        assert_eq!(
            (place.position, place.heading.get()),
            (Vec3::new(31189, -1750, -8141), heading)
        );
    }
}

#[test]
fn level_16s_pie_stage_ends_at_five_hits_or_30_seconds_and_starts_at_each_entry() {
    let mut play = at_the_pies();
    play.pad("1 cross\n9 none");
    assert_eq!(pies_needed(&mut play), 5);
    assert!(play.game.clock().is_none() && !play.game.player().is_held_in_place());
    enter_training_room(&mut play, 25000);
    enter_training_room(&mut play, 33500);
    play.wait(29);
    assert_eq!((play.stage(), play.present(590).len()), ("pies", 1));
    play.wait(1);
    assert_eq!(
        (play.stage(), play.is_carrying(564), play.outcome()),
        ("roam", false, None)
    );
    play.pad("30 up");
    assert_eq!(play.game.player().floor(), -1024);
    assert!(play.game.player().position().y > -1400);
}

#[test]
fn level_16_stops_for_a_message_only_the_first_time_and_refills_an_empty_meter() {
    let mut level = StandIn::new(16, 1);
    level.add(121, PROP, 6);
    level.someone(495, 16, 10);
    for room in [1, 2] {
        level.add(863, Behaviour::Collectible(Prize::Health(63)), room);
    }
    let mut play = Play::new(&level);
    let passes = [1, 2].map(|room| {
        play.put(middle(room) - Vec3::ahead(1200));
        play.pad("20 up");
        let passed = play.game.player().position().z > middle(room).z;
        play.wait(5);
        passed
    });
    assert_eq!(passes, [false, true]);
    play.be_caught_in(10);
    assert_eq!((play.room(), play.outcome()), (10, None));
}
