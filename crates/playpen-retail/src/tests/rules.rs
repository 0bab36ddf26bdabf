//! Each rule file, played on a stand-in level that has been through the retail formats.

use playpen_content::{Detail, Library};
use playpen_sim::level::*;
use playpen_sim::{Exit, Game, Level, Outcome, Progress, Ticks};
use psx_math::{Heading, Vec3};
use psx_pad::Script;

use super::stand_in::{StandIn, middle};

const PROP: Behaviour = Behaviour::Prop;
const TOKEN: Behaviour = Behaviour::Collectible(Prize::Token);

#[derive(Clone)]
struct Play {
    level: std::rc::Rc<Level>,
    game: Game,
}

impl Play {
    fn new(stand_in: &StandIn) -> Self {
        let mut press = stand_in.press();
        // Rules may name the hub, so it has to be on the list.
        press.files.entry(435).or_insert(vec![0]);
        let retail = super::open(&press);
        let (_, ruled) = retail
            .decode(retail.levels().last().unwrap(), Detail::Rules.into())
            .unwrap();
        let level = std::rc::Rc::new(ruled.unwrap().unwrap());
        Self {
            game: Game::new(&level, Progress::seeded(0)),
            level,
        }
        .again(Progress::seeded(0))
    }

    fn again(&self, progress: Progress) -> Self {
        let mut play = Self {
            game: Game::new(&self.level, progress),
            ..self.clone()
        };
        play.pad("2 none");
        play
    }

    fn pad(&mut self, script: &str) {
        for frame in script.parse::<Script>().unwrap().frames() {
            self.game.step(&self.level, frame.pad, Ticks::FRAME);
        }
    }

    fn wait(&mut self, seconds: i32) {
        self.pad(&format!("{} none", 30 * seconds));
    }

    fn put(&mut self, position: Vec3) {
        self.game.put(
            &self.level,
            Place {
                position,
                heading: Heading::default(),
            },
        );
        self.game.pin_camera(Some(Heading::default()));
        self.pad("3 none");
    }

    fn enter(&mut self, room: i32) {
        self.put(middle(room) - Vec3::ahead(3000));
    }

    /// Those of a type that are in the world.
    fn present(&self, kind: usize) -> Vec<Vec3> {
        let of_kind =
            |it: &Placement| self.level.templates[it.template].name == format!("type-{kind}");
        let all = self.level.placements.iter().zip(self.game.objects());
        all.filter(|(placed, now)| of_kind(placed) && now.is_visible())
            .map(|(_, it)| it.position())
            .collect()
    }

    fn work(&mut self, target: Vec3) {
        // From whichever side has more room.
        let heading = Heading::new(if target.z < middle(0).z { 2048 } else { 0 });
        let position = target.with_y(-245) - heading.to_world() * Vec3::ahead(750);
        self.game.put(&self.level, Place { position, heading });
        self.pad("3 none");
        self.pad("1 triangle\n40 none");
    }

    fn collect(&mut self, kind: usize) {
        for position in self.present(kind) {
            self.put(position - Vec3::ahead(1200));
            self.pad("12 up\n2 none");
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.exit().map(|it| it.outcome)
    }

    fn playing(&self) -> u8 {
        self.level.characters[self.game.player().character()].number
    }

    fn stage(&self) -> &str {
        &self.level.rules.stages[self.game.stage()].name
    }
}

fn balloons() -> StandIn {
    let mut level = StandIn::new(15, 1);
    for set in 0..6 {
        level.add(1102, PROP, 1 + set);
        level.scattered(845 + set as usize, 10 + 2 * set..12 + 2 * set, false);
    }
    level
}

#[test]
fn the_hubs_gated_entrances_work_once_level_15_has_been_started() {
    let mut hub = StandIn::new(1, 1);
    for (room, (kind, to)) in
        (1..).zip([(572, 2), (441, 3), (105, 4), (473, 6), (836, 15), (881, 15)])
    {
        hub.add(kind, PROP, room).entrance = Some(LevelNumber(to));
    }
    hub.someone(9, 6, 40);
    let leaves = |mut play: Play, room| {
        play.work(middle(room));
        play.game.exit().and_then(|it| it.to).map(|it| it.0)
    };
    let new = Play::new(&hub);
    assert_eq!(
        [1, 2, 3, 4, 5].map(|room| leaves(new.clone(), room)),
        [Some(2), None, None, None, None]
    );
    let later = new.again(Play::new(&balloons()).game.progress().clone());
    assert_eq!(
        [2, 3, 4, 5].map(|room| leaves(later.clone(), room)),
        [3, 4, 6, 15].map(Some)
    );
}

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
