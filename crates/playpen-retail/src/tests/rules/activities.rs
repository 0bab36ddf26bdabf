//! Races, collecting against the clock, and the finale.

use super::*;

#[test]
fn level_7_ends_the_game_in_room_6() {
    let mut play = Play::new(&StandIn::new(7, 9));
    play.enter(6);
    assert_eq!(
        play.game.exit(),
        Some(Exit {
            outcome: Outcome::Won,
            to: None
        })
    );
}

#[test]
fn level_13_gives_its_bars_once_to_whoever_beats_the_rival() {
    let mut level = StandIn::new(13, 1);
    let route = level.goal(4);
    let rival = level.someone(1, 3, 1);
    (rival.name, rival.route) = ("id600".into(), route);
    level.add(863, Behaviour::Collectible(Prize::Health(63)), 10);
    let new = Play::new(&level);
    let (mut slow, mut quick, mut thorough) = (new.clone(), new.clone(), new.clone());
    slow.wait(10);
    assert_eq!(slow.outcome(), Some(Outcome::Lost));
    quick.enter(20);
    assert_eq!(
        (quick.outcome(), quick.game.progress().awarded),
        (Some(Outcome::Won), 2)
    );
    thorough.collect(863);
    thorough.enter(20);
    assert_eq!(thorough.game.progress().awarded, 4);
    let mut repeat = new.again(quick.game.progress().clone());
    repeat.enter(20);
    assert_eq!(
        (repeat.outcome(), repeat.game.progress().awarded),
        (Some(Outcome::Won), 2)
    );
}

#[test]
fn level_15_undoes_the_sets_since_the_first_or_third() {
    let mut play = Play::new(&balloons());
    let sets = |play: &Play| play.game.count(&play.level, &Count::Counter(CounterId(0)));
    let finish = |play: &mut Play, set: i32| {
        play.work(middle(1 + set));
        play.collect(845 + set as usize);
    };
    finish(&mut play, 3);
    finish(&mut play, 0);
    play.work(middle(2));
    play.work(middle(3));
    assert_eq!(
        (
            sets(&play),
            play.present(846).len(),
            play.present(847).len()
        ),
        (2, 2, 0)
    );
    play.wait(91);
    assert_eq!((sets(&play), play.present(846).len()), (1, 0));
    finish(&mut play, 3);
    assert_eq!(sets(&play), 1, "a secured box stays shut");
    for set in [0, 1, 2, 4, 5] {
        assert_eq!(play.outcome(), None);
        finish(&mut play, set);
    }
    assert_eq!(play.outcome(), Some(Outcome::Won));
}

#[test]
fn level_17_gives_the_other_twin_a_second_go() {
    let mut level = StandIn::new(17, 5);
    level.character(4);
    level.scattered(446, 1..5, true);
    level.add(1218, TOKEN, 9);
    let mut play = Play::new(&level);
    play.put(middle(1) - Vec3::ahead(1200));
    play.pad("12 up");
    assert_eq!((play.playing(), play.present(446).len()), (5, 3));
    play.wait(171);
    assert_eq!((play.playing(), play.present(446).len()), (4, 4));
    let mut slow = play.clone();
    slow.wait(171);
    assert_eq!(slow.outcome(), Some(Outcome::Lost));
    play.collect(1218);
    play.collect(446);
    assert_eq!(
        (play.outcome(), play.game.progress().awarded),
        (Some(Outcome::Won), 4)
    );
}

#[test]
fn level_18_has_one_try_and_rewards_only_the_first_win() {
    let mut level = StandIn::new(18, 1);
    level.scattered(496, 1..4, false);
    level.add(1219, TOKEN, 9);
    let mut play = Play::new(&level);
    let mut slow = play.clone();
    slow.wait(171);
    assert_eq!(slow.outcome(), Some(Outcome::Lost));
    for _ in 0..2 {
        play.collect(496);
        assert_eq!(
            (play.outcome(), play.game.progress().awarded),
            (Some(Outcome::Won), 3)
        );
        play = play.again(play.game.progress().clone());
    }
}

#[test]
fn balloons_and_coins_that_are_scattered_again_each_have_a_spot_of_their_own() {
    let distinct = |places: Vec<Vec3>| {
        let places: std::collections::BTreeSet<_> = places.iter().map(|it| it.x).collect();
        places.len()
    };
    let (mut coins, mut boxes) = (StandIn::new(17, 5), StandIn::new(15, 1));
    coins.character(4);
    coins.scattered(446, 1..21, true);
    coins.add(1218, TOKEN, 30);
    for set in 0..6 {
        boxes.add(1102, PROP, 1 + set);
        boxes.scattered(845 + set as usize, 10..30, false);
    }
    for (level, kind, seconds) in [(coins, 446, 171), (boxes, 845, 91)] {
        let mut play = Play::new(&level);
        let release = |play: &mut Play| {
            if kind == 845 {
                play.work(middle(1));
            }
        };
        release(&mut play);
        for position in &play.present(kind)[..10] {
            play.put(*position - Vec3::ahead(1200));
            play.pad("12 up\n2 none");
        }
        play.wait(seconds);
        release(&mut play);
        assert_eq!(distinct(play.present(kind)), 20, "{kind}");
    }
}

#[test]
fn levels_20_and_21_are_won_by_eating_and_a_catch_starts_the_count_again() {
    for (number, kind, units, frames) in [(20, 442, 15, 20), (21, 259, 20, 24)] {
        let mut level = StandIn::new(number, 1);
        level.thing(kind, Flight::Bounces, 1);
        level.someone(1, 3, 5);
        let mut play = Play::new(&level);
        let start = play.game.player().position().flat();
        play.pad(&format!("1 circle\n{} up+square", 3 * frames - 1));
        assert_eq!(
            (play.counter("eaten"), play.game.player().position().flat()),
            (3, start)
        );
        play.be_caught_in(5);
        assert_eq!(
            (
                play.counter("eaten"),
                play.game.tries(),
                play.is_carrying(kind)
            ),
            (0, Some(1), true)
        );
        let mut idle = play.clone();
        idle.wait(60);
        assert_eq!(idle.outcome(), Some(Outcome::Lost));
        play.pad(&format!("{} circle", (units - 1) * frames));
        assert_eq!(play.outcome(), None);
        play.pad("1 circle");
        assert_eq!(
            (play.outcome(), play.game.progress().awarded),
            (Some(Outcome::Won), 3)
        );
    }
}
