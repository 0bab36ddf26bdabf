//! Tries, the clock, stages, the vocabulary of rules, and the campaign.

use std::boxed::Box;
use std::vec;
use std::vec::Vec;

use super::things::{PICK_UP, thing};
use super::yard::*;
use crate::game::Game;
use crate::level::*;
use crate::world::{Event, Exit, Outcome, Progress};

const SAY: Effect = Effect::Say(MessageId(1));
const SAID: Event = Event::Said(MessageId(1));

fn exit(outcome: Outcome, to: u8) -> Option<Exit> {
    Some(Exit {
        outcome,
        to: Some(LevelNumber(to)),
    })
}

fn these(ids: &[ObjectId]) -> Target {
    Target::Group(ids.to_vec())
}

fn coin(yard: &mut Yard, name: &str, z: i32) -> ObjectId {
    let coin = Template {
        shape: Shape::collectible(),
        behaviour: Behaviour::Collectible(Prize::Token),
        ..Template::default()
    };
    yard.add(name, coin, place(20000, 600, z, 0))
}

fn switch(yard: &mut Yard) -> ObjectId {
    yard.add(
        "switch",
        Template {
            usable: true,
            ..cube(200)
        },
        place(20000, 800, 20700, 0),
    )
}

#[test]
fn reaching_a_room_wins_and_then_nothing_moves() {
    let mut yard = Yard::new();
    let far = yard.split_at(21000);
    yard.rule(Some(Trigger::Enter(far)), &[], &[Effect::Win]);
    let mut play = yard.play();
    assert_eq!(play.run("6 up").game.exit(), None);
    assert_eq!(play.run("1 up").game.exit(), exit(Outcome::Won, 1));
    let ended = play.game.clone();
    assert_eq!(play.run("5 up").game, ended);
    assert!(ended.progress().won.contains(play.level.number));
}

#[test]
fn collecting_against_the_clock_can_be_won_and_lost() {
    let mut yard = Yard::new();
    let coins = vec![coin(&mut yard, "", 21000), coin(&mut yard, "", 23000)];
    yard.at_start(&[Effect::StartClock(1)]).rule(
        Some(Trigger::Collect(coins.clone())),
        &[],
        &[Effect::AddTime(1)],
    );
    yard.rule(
        None,
        &[Condition::AtLeast(Count::Done(coins), 2)],
        &[Effect::Win],
    );
    yard.rule(Some(Trigger::TimeUp), &[], &[Effect::Lose]);
    assert_eq!(yard.play().run("20 up").game.exit(), exit(Outcome::Won, 1));
    let mut play = yard.play();
    assert_eq!(play.run("5 up").get("clock"), 560);
    assert_eq!(play.run("55 none").game.exit(), None);
    assert_eq!(play.run("1 none").game.exit(), exit(Outcome::Lost, 1));
    assert_eq!(
        [
            play.game.progress().played.count(),
            play.game.progress().won.count()
        ],
        [1, 0]
    );
}

/// Measured: the world moves again after 210 frames.
#[test]
fn a_cry_stops_the_world_then_returns_the_player_to_the_checkpoint() {
    let mut yard = Yard::new();
    yard.level.settings.tries = 2;
    let id = switch(&mut yard);
    yard.at_start(&[
        Effect::StartClock(99),
        Effect::Checkpoint(Some(place(9000, 0, 9000, 1024))),
    ]);
    yard.rule(
        Some(Trigger::Use(vec![id])),
        &[],
        &[Effect::Damage(Target::Player, 300)],
    );
    yard.rule(
        Some(Trigger::Retry),
        &[Condition::AtLeast(Count::Tries, 1)],
        &[SAY],
    );
    let mut play = yard.play();
    assert_eq!(
        play.run("1 none; 1 circle")
            .all(["health", "tries", "clip", "clip_speed"]),
        [0, 1, 60, 2560]
    );
    assert_eq!(frames_of(&play.steps("211 none", "clock")), [211]);
    assert_eq!(
        (play.all(["x", "y", "heading", "health"]), play.saw(SAID)),
        ([9000, STANDING, 1024, 255], 1)
    );
    play.put(place(20000, STANDING, 20000, 0))
        .run("1 circle; 210 none");
    assert_eq!(play.game.exit(), None);
    assert_eq!(play.run("1 none").game.exit(), exit(Outcome::Lost, 1));
}

#[test]
fn without_crying_or_a_checkpoint_or_a_count_of_tries_play_goes_on_in_place() {
    let mut yard = Yard::new();
    (
        yard.level.settings.crying,
        yard.level.settings.respawn_at_start,
    ) = (false, false);
    yard.at_start(&[Effect::StartClock(1)])
        .rule(Some(Trigger::TimeUp), &[], &[Effect::LoseTry]);
    let mut play = yard.play();
    assert!(play.run("40 up").get("z") > 26000);
    assert_eq!(
        (play.saw(Event::Cried), play.game.exit(), play.game.tries()),
        (1, None, None)
    );
}

#[test]
fn a_level_without_damage_posts_none() {
    let mut yard = Yard::new();
    yard.level.settings.damage = false;
    yard.add(
        "",
        Template {
            damage: 10,
            ..cube(2000)
        },
        place(20000, 0, 23000, 0),
    );
    assert_eq!(yard.play().run("30 up").get("health"), 255);
}

#[test]
fn a_rule_applies_only_in_its_stages_and_one_happening_advances_one_stage() {
    let mut yard = Yard::new();
    let id = switch(&mut yard);
    yard.level.rules.stages = vec![Stage::default(); 3];
    for stage in 0..2 {
        yard.rule(
            Some(Trigger::Use(vec![id])),
            &[],
            &[Effect::Stage(StageId(stage + 1))],
        )
        .stages = vec![StageId(stage)];
    }
    yard.rule(Some(Trigger::Begin), &[], &[Effect::Tries(5), SAY])
        .stages = vec![StageId(2)];
    let mut play = yard.play();
    assert_eq!(
        play.watch("1 circle; 1 none; 1 circle", |play| play
            .all(["stage", "tries"])),
        [[1, 0], [1, 0], [2, 5]]
    );
    assert_eq!(play.saw(SAID), 1);
}

#[test]
fn a_rule_with_no_trigger_fires_each_time_that_it_comes_to_hold() {
    for (once, times) in [(false, 2), (true, 1)] {
        let mut yard = Yard::new();
        let zone = yard.add(
            "",
            Template {
                solid: false,
                ..cube(500)
            },
            place(20000, 700, 21500, 0),
        );
        yard.rule(None, &[Condition::Inside(vec![zone])], &[SAY])
            .once = once;
        assert_eq!(
            yard.play()
                .run("20 up")
                .put(place(20000, STANDING, 20000, 0))
                .run("20 up")
                .saw(SAID),
            times
        );
    }
}

#[test]
fn rules_that_begin_each_others_stages_do_not_hang_a_frame() {
    let mut yard = Yard::new();
    yard.level.rules.stages = vec![Stage::default()];
    yard.rule(Some(Trigger::Begin), &[], &[Effect::Stage(StageId(0))]);
    assert_eq!(yard.play().run("3 up").get("z"), 20340);
}

#[test]
fn conditions_name_the_object_that_effects_act_on() {
    let mut yard = Yard::new();
    let marks = [(30000, "far"), (21000, "near")]
        .map(|(x, name)| yard.add(name, Template::default(), place(x, STANDING, 20000, 0)));
    let toy = yard.add(
        "toy",
        thing(200, Flight::Bounces),
        place(20000, 824, 20600, 0),
    );
    yard.level.rules.counters = vec!["found".into()];
    let carrying = Condition::Carrying(vec![toy]);
    yard.rule(
        None,
        &[carrying.clone(), Condition::Near(marks.into(), 1001)],
        &[Effect::Hide(Target::It), Effect::Add(CounterId(0), 2)],
    );
    yard.rule(
        Some(Trigger::PickUp(vec![toy])),
        &[Condition::Not(Box::new(carrying))],
        &[Effect::Lose],
    );
    let mut play = yard.play();
    assert_eq!(
        play.run(PICK_UP).all(["far.presence", "near.presence"]),
        [1, 0]
    );
    assert_eq!(
        (
            play.game.count(&play.level, &Count::Counter(CounterId(0))),
            play.game.exit()
        ),
        (2, None)
    );
}

#[test]
fn a_thing_is_delivered_once_it_rests_near_its_place() {
    let mut yard = Yard::new();
    let toy = yard.add(
        "toy",
        thing(200, Flight::Rolls),
        place(20000, 824, 20600, 0),
    );
    let basket = yard.add("", Template::default(), place(20000, FLOOR, 24000, 0));
    yard.rule(
        None,
        &[Condition::AtLeast(
            Count::Delivered {
                things: vec![toy],
                at: vec![basket],
                radius: 900,
            },
            1,
        )],
        &[Effect::Win],
    );
    let mut play = yard.play();
    assert_eq!(play.run(PICK_UP).run("20 up; 9 none").game.exit(), None);
    assert_eq!(
        play.run("1 circle; 30 none").game.exit(),
        exit(Outcome::Won, 1)
    );
}

#[test]
fn hiding_what_is_carried_empties_the_hands_and_a_reset_puts_it_back() {
    let mut yard = Yard::new();
    let toy = yard.add(
        "toy",
        thing(200, Flight::Bounces),
        place(20000, 824, 20600, 0),
    );
    yard.at_start(&[Effect::StartClock(2)]).rule(
        Some(Trigger::TimeUp),
        &[],
        &[Effect::Reset(these(&[toy]))],
    );
    let mut play = yard.play();
    play.run(PICK_UP).run("40 up");
    assert_eq!(
        (
            play.game.player().carried(),
            play.all(["toy.z", "toy.presence"])
        ),
        (None, [20600, 1])
    );
}

#[test]
fn scattering_takes_the_first_free_spot_over_the_draw_or_else_the_first_free() {
    let mut yard = Yard::new();
    let coins = ["a", "b", "c"].map(|name| coin(&mut yard, name, 60000));
    let spot = |(z, percent)| Spot {
        position: v(20000, 600, z),
        percent,
        route: None,
    };
    yard.level.spot_groups = vec![[(30000, 20), (40000, 50), (50000, 100)].map(spot).into()];
    yard.at_start(&[Effect::Scatter(these(&coins), SpotGroupId(0))]);
    // The draws are 174, 131 and 25.
    assert_eq!(
        yard.play().run("1 none").all(["a.z", "b.z", "c.z"]),
        [50000, 40000, 30000]
    );
}

#[test]
fn a_hider_is_started_by_a_use_and_caught_while_it_runs() {
    let mut yard = Yard::new();
    let hider = yard.add_npc("hider", Mind::default(), 0, place(20000, 0, 21000, 0));
    yard.level.templates[0].usable = true;
    yard.route(hider, &[(20000, 60000)]);
    let base = yard.add(
        "",
        Template {
            climbable: true,
            ..cube(400)
        },
        place(20000, FLOOR, 18000, 0),
    );
    yard.rule(
        Some(Trigger::Use(vec![hider])),
        &[],
        &[Effect::SetMode(Target::It, Mode::Route)],
    );
    let caught = [
        Condition::StandingOn(vec![base]),
        Condition::InMode(vec![hider], Mode::Route),
    ];
    yard.rule(None, &caught, &[Effect::Hide(Target::It), Effect::Win]);
    assert_eq!(
        yard.play()
            .put(place(20000, STANDING, 20000, 2048))
            .run("40 down")
            .game
            .exit(),
        None
    );
    let mut play = yard.play();
    play.run("1 circle")
        .put(place(20000, STANDING, 20000, 2048))
        .run("40 down");
    assert_eq!(
        (play.game.exit(), play.get("hider.presence")),
        (exit(Outcome::Won, 1), 0)
    );
}

#[test]
fn rules_change_the_character_move_the_player_and_work_doors() {
    let mut yard = Yard::new();
    let dog = add_character(&mut yard.level, -688, Motion::DOG);
    let hinge = Behaviour::HingedDoor(Hinge {
        rate: 1024,
        open: 1024,
        two_way: false,
    });
    let door = yard.add(
        "door",
        Template {
            behaviour: hinge,
            ..cube(99)
        },
        place(40000, 0, 40000, 0),
    );
    let hidden = coin(&mut yard, "coin", 50000);
    yard.level.placements[hidden].hidden = true;
    yard.at_start(&[
        Effect::Become(dog),
        Effect::Teleport(place(9000, 0, 9000, 0)),
        Effect::Lock(these(&[door]), true),
    ]);
    yard.rule(
        None,
        &[Condition::Playing(dog), Condition::InRoom(RoomId(0))],
        &[
            Effect::Open(these(&[door]), true),
            Effect::Show(these(&[hidden])),
        ],
    );
    let mut play = yard.play();
    assert_eq!(play.get("coin.presence"), 0);
    assert_eq!(
        play.run("40 none; 2 up").all(["x", "y", "speed"]),
        [9000, FLOOR - 688, 20]
    );
    assert_eq!(
        play.all(["door.heading", "door.locked", "coin.presence"]),
        [1024, 1, 1]
    );
}

#[test]
fn an_entrance_leaves_for_its_level_and_the_player_comes_back_beside_it() {
    let mut yard = Yard::new();
    let id = yard.add("", cube(200), place(20000, 800, 20700, 0));
    yard.level.placements[id].entrance = Some(LevelNumber(5));
    yard.level.arrivals = vec![(LevelNumber(5), place(7000, 0, 8000, 0))];
    let mut play = yard.play();
    assert_eq!(
        play.run("1 triangle; 9 none").game.exit(),
        exit(Outcome::Left, 5)
    );
    assert_eq!(
        (
            play.game.progress().previous,
            play.game.progress().played.count()
        ),
        (Some(LevelNumber(2)), 0)
    );
    let mut progress = Progress::default();
    progress.previous = Some(LevelNumber(5));
    play.game = Game::new(&play.level, progress);
    assert_eq!(play.all(["x", "z"]), [7000, 8000]);
}

/// Wins each of `numbers` in turn, and returns where each led.
fn campaign(yard: &mut Yard, progress: &mut Progress, numbers: &[u8]) -> Vec<u8> {
    let win = |number: &u8| {
        yard.level.number = LevelNumber(*number);
        let mut play = yard.play();
        play.game = Game::new(&play.level, progress.clone());
        *progress = play.run("1 none").game.progress().clone();
        play.game.exit().unwrap().to.unwrap().0
    };
    numbers.iter().map(win).collect()
}

#[test]
fn first_wins_give_pieces_and_lead_to_bonus_levels_and_the_finale() {
    let mut yard = Yard::new();
    yard.at_start(&[Effect::Win]).level.settings.reward = Reward {
        piece: true,
        main: true,
    };
    let bonus_levels = vec![(2, LevelNumber(20))];
    yard.level.settings.campaign = Campaign {
        pieces: 4,
        finale: Some(LevelNumber(7)),
        bonus_levels,
        ..Campaign::default()
    };
    let mut progress = Progress::default();
    assert_eq!(campaign(&mut yard, &mut progress, &[2]), [1]);
    assert_eq!(progress.pieces, 1 << (174 % 4));
    assert_eq!(
        campaign(&mut yard, &mut progress, &[2, 3, 3, 4, 5, 6]),
        [1, 20, 1, 1, 7, 1]
    );
}

#[test]
fn keepsakes_buy_pieces_and_progress_opens_gates() {
    let mut yard = Yard::new();
    yard.level.settings.campaign = Campaign {
        pieces: 12,
        keepsakes_per_piece: 15,
        ..Campaign::default()
    };
    let gate = [
        Condition::Won(LevelNumber(2)),
        Condition::Flag(3),
        Condition::AtLeast(Count::LevelsWon, 2),
    ];
    yard.rule(
        Some(Trigger::Begin),
        &gate,
        &[Effect::Leave(LevelNumber(9))],
    );
    yard.at_start(&[Effect::Award(8), Effect::SetFlag(3), Effect::Win]);
    let mut progress = Progress::default();
    assert_eq!(campaign(&mut yard, &mut progress, &[2, 3, 4]), [1, 1, 9]);
    assert_eq!(
        (
            progress.pieces.count_ones(),
            progress.keepsakes(),
            progress.spent
        ),
        (1, 16, 15)
    );
}

#[test]
fn a_level_that_names_what_does_not_exist_is_refused() {
    let mut yard = Yard::new();
    let mut level = yard.build();
    level.rules.rules.push(Rule {
        effects: vec![Effect::Hide(these(&[ObjectId(4)]))],
        ..Rule::default()
    });
    assert_eq!(
        std::format!("{}", level.check().unwrap_err()),
        "rule 1: it names object 4, which does not exist"
    );
    let before = yard.build().fingerprint();
    yard.level.scenery.backdrop = [1; 3];
    assert_eq!(yard.build().fingerprint(), before);
    assert_ne!(yard.wall([0, 0, 1, 1]).build().fingerprint(), before);
}
