//! The main levels that need no gadget.

use super::*;

#[test]
fn level_4_hides_its_goal_afresh_when_time_runs_out() {
    let mut level = StandIn::new(4, 6);
    level.add(105, PROP, 43);
    level.someone(882, 41, 30);
    level.spots(10..13, None);
    level.spots(2..8, None);
    let mut play = Play::new(&level);
    assert!(play.present(105).is_empty() && !play.game.water_hurts());
    play.enter(26);
    assert!(play.game.water_hurts());
    play.enter(40);
    let first = play.present(105)[0];
    assert!((2..8).any(|room| middle(room) == first));
    play.wait(140);
    assert_eq!(play.game.tries(), Some(2));
    assert_eq!(
        play.level.room_at(play.game.player().position(), None),
        Some(RoomId(40))
    );
    let second = play.present(105)[0];
    assert!(second != first && play.game.clock().is_some());
    play.put(second - Vec3::ahead(2100));
    assert_eq!(play.outcome(), None);
    play.put(second - Vec3::ahead(1900));
    assert_eq!(play.outcome(), Some(Outcome::Won));
}

#[test]
fn level_6_changes_character_before_its_switch_works() {
    let mut level = StandIn::new(6, 2);
    level.character(1);
    level.add(355, PROP, 12);
    level.add(1102, PROP, 5);
    let mut play = Play::new(&level);
    play.work(middle(12));
    assert_eq!((play.playing(), play.outcome()), (2, None));
    play.enter(11);
    assert_eq!((play.playing(), play.game.tries()), (1, Some(3)));
    play.work(middle(12));
    assert_eq!(play.outcome(), Some(Outcome::Won));
}

#[test]
fn level_9_is_won_by_four_defeats_with_one_try_for_the_last() {
    let mut level = StandIn::new(9, 1);
    for (kind, room) in [(15, 2), (732, 12), (733, 22)] {
        level.someone(kind, 16, room);
    }
    let mut play = Play::new(&level);
    let defeat = |play: &mut Play, kind: usize| {
        let stage = play.game.stage();
        for _ in 0..30 {
            if let (Some(enemy), true) = (play.present(kind).first(), play.game.stage() == stage) {
                play.work(*enemy);
            }
        }
    };
    assert!(play.present(732).is_empty());
    defeat(&mut play, 15);
    assert_eq!(
        (
            play.stage(),
            [15, 732, 733].map(|it| play.present(it).len())
        ),
        ("three", [1; 3])
    );
    defeat(&mut play, 15);
    defeat(&mut play, 732);
    assert_eq!((play.game.tries(), play.outcome()), (Some(1), None));
    defeat(&mut play, 733);
    assert_eq!(play.outcome(), Some(Outcome::Won));
}

#[test]
fn level_10_is_won_by_three_catches_and_a_lost_race_costs_a_try() {
    let mut level = StandIn::new(10, 2);
    for (kind, character, id) in [(6, 4, 608), (7, 5, 609), (1, 1, 1492)] {
        level.someone(kind, character, 43).name = format!("id{id}");
    }
    level.add(1032, PROP, 1).position = middle(1) - Vec3::ahead(3000);
    let home = level.goal(1);
    level.spots(3..9, home);
    let mut play = Play::new(&level);
    play.work(play.present(6)[0]);
    assert_eq!(play.stage(), "run");
    play.wait(40);
    assert_eq!((play.stage(), play.game.tries()), ("seek", Some(2)));
    for kind in [6, 7, 1] {
        assert_eq!(play.outcome(), None);
        play.work(play.present(kind)[0]);
        play.enter(1);
        assert!(play.present(kind).is_empty());
    }
    assert_eq!(play.outcome(), Some(Outcome::Won));
}

#[test]
fn level_6_moves_its_checkpoint_and_gives_each_character_three_tries() {
    let mut level = StandIn::new(6, 2);
    level.someone(12, 1, 13);
    level.someone(15, 16, 5);
    level.add(355, PROP, 12);
    let mut play = Play::new(&level);
    play.be_caught_in(5);
    assert_eq!((play.room(), play.game.tries()), (0, Some(2)));
    play.enter(2);
    play.be_caught_in(5);
    assert_eq!((play.room(), play.game.tries()), (2, Some(1)));
    let mut unlucky = play.clone();
    unlucky.be_caught_in(5);
    assert_eq!(
        unlucky.game.exit(),
        Some(Exit {
            outcome: Outcome::Lost,
            to: Some(LevelNumber::HUB)
        })
    );
    assert_eq!(play.present(12).len(), 1);
    play.enter(11);
    play.be_caught_in(5);
    assert_eq!(
        (
            play.room(),
            play.playing(),
            play.game.tries(),
            play.present(12).len()
        ),
        (11, 1, Some(2), 0)
    );
}

#[test]
fn level_6_has_boxes_that_toss_and_break_and_an_emitter_that_deals_35() {
    let mut level = StandIn::new(6, 2);
    level.character(1);
    level.add(355, PROP, 12);
    level.add(1102, PROP, 5);
    level.level.templates.last_mut().unwrap().climbable = true;
    level.add(
        905,
        Behaviour::Emitter(Emitter {
            period: 100,
            reach: 0,
        }),
        30,
    );
    let mut play = Play::new(&level);
    play.put(middle(5) - Vec3::ahead(1200));
    play.pad("20 up\n90 none");
    assert!(play.present(1102).is_empty());
    let health = play.game.player().health();
    assert!(health <= 250);
    play.put(middle(30) - Vec3::ahead(900));
    play.wait(2);
    assert_eq!(play.game.player().health(), health - 35);
}

#[test]
fn level_14_goes_on_after_its_chaser_is_beaten_and_ends_at_the_first_cry() {
    let mut level = StandIn::new(14, 1);
    level.someone(15, 16, 2);
    let mut play = Play::new(&level);
    let mut idle = play.clone();
    idle.be_caught_in(2);
    assert_eq!(idle.outcome(), Some(Outcome::Lost));
    for _ in 0..9 {
        if let Some(chaser) = play.present(15).first() {
            play.work(*chaser);
        }
    }
    assert_eq!((play.present(15).len(), play.outcome()), (0, None));
}
