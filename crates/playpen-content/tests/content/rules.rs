//! Each phrase of the rules' vocabulary.

use playpen_sim::level::*;
use psx_math::{Heading, Vec3};

use crate::compile::room_with;

fn level(rule: &str) -> Level {
    room_with(&format!(
        "objects = [{{ kind = 'collectible', at = 'c', tags = 'coins' }}, {{ kind = 'beacon', at = 'a', name = 'bell' }}]
        counters = ['score', 'laps']
        places.porch = {{ at = 'b', heading = 'west' }}
        spots.hides = 'c'
        stages = [{{ name = 'first' }}, {{ name = 'second' }}]
        rules = [{{ {rule} }}]"
    ))
}

fn rule(rule: &str) -> Rule {
    level(rule).rules.rules.remove(0)
}

fn coins() -> Group {
    [0, 1, 2].map(ObjectId).into()
}

fn bell() -> Group {
    vec![ObjectId(3)]
}

#[test]
fn triggers() {
    let cases = [
        ("begin", Trigger::Begin),
        ("enter main", Trigger::Enter(RoomId(0))),
        ("use bell", Trigger::Use(bell())),
        ("collect coins#2", Trigger::Collect(vec![ObjectId(1)])),
        (
            "Pick  Up bell + coins#1",
            Trigger::PickUp(vec![ObjectId(0), ObjectId(3)]),
        ),
        ("hit beacon", Trigger::Hit(bell())),
        ("defeat bell", Trigger::Defeat(bell())),
        ("break bell", Trigger::Defeat(bell())),
        ("arrive bell", Trigger::Arrive(bell())),
        ("time_up", Trigger::TimeUp),
        ("retry", Trigger::Retry),
        ("frame", Trigger::Frame),
    ];
    for (phrase, trigger) in cases {
        assert_eq!(
            rule(&format!("on = '{phrase}', do = 'win'")).trigger,
            Some(trigger)
        );
    }
}

#[test]
fn conditions() {
    let delivered = Count::Delivered {
        things: coins(),
        at: bell(),
        radius: 900,
    };
    let cases = [
        ("2 of coins", Condition::AtLeast(Count::Done(coins()), 2)),
        (
            "all of coins near bell 900",
            Condition::AtLeast(delivered, 3),
        ),
        (
            "5 laps",
            Condition::AtLeast(Count::Counter(CounterId(1)), 5),
        ),
        ("pressing use", Condition::Pressing(Button::Action)),
        ("2 tries", Condition::AtLeast(Count::Tries, 2)),
        ("3 levels won", Condition::AtLeast(Count::LevelsWon, 3)),
        ("4 pieces", Condition::AtLeast(Count::Pieces, 4)),
        ("5 keepsakes", Condition::AtLeast(Count::Keepsakes, 5)),
        ("in main", Condition::InRoom(RoomId(0))),
        ("near bell 1500", Condition::Near(bell(), 1500)),
        ("inside bell", Condition::Inside(bell())),
        ("standing on bell", Condition::StandingOn(bell())),
        ("carrying coins", Condition::Carrying(coins())),
        ("mode bell chase", Condition::InMode(bell(), Mode::Chase)),
        ("playing 1", Condition::Playing(CharacterId(0))),
        ("won other", Condition::Won(LevelNumber(9))),
        (
            "not flag dusk",
            Condition::Not(Box::new(Condition::Flag(1))),
        ),
    ];
    for (phrase, condition) in cases {
        assert_eq!(
            rule(&format!("if = '{phrase}', do = 'win'")).conditions,
            [condition]
        );
    }
}

#[test]
fn effects() {
    let porch = Place {
        position: Vec3::new(7680, -256, 4608),
        heading: Heading::new(3072),
    };
    let bell = || Target::Group(bell());
    let beam = |length, bounces| Effect::Beam { length, bounces };
    let cases = [
        ("win", Effect::Win),
        ("win campaign", Effect::WinCampaign),
        ("lose", Effect::Lose),
        ("lose-try", Effect::LoseTry),
        ("leave other", Effect::Leave(LevelNumber(9))),
        ("stage second", Effect::Stage(StageId(1))),
        ("clock 90", Effect::StartClock(90)),
        ("add-time -5", Effect::AddTime(-5)),
        ("stop-clock", Effect::StopClock),
        ("tries 3", Effect::Tries(3)),
        ("checkpoint", Effect::Checkpoint(None)),
        ("checkpoint porch", Effect::Checkpoint(Some(porch))),
        (
            "teleport b",
            Effect::Teleport(Place {
                heading: Heading::new(0),
                ..porch
            }),
        ),
        ("become 6", Effect::Become(CharacterId(1))),
        ("float on", Effect::Float(true)),
        ("hold off", Effect::Hold(false)),
        ("water-hurts on", Effect::WaterHurts(true)),
        ("camera follow", Effect::Camera(RoomCamera::Follow(None))),
        (
            "camera follow 200",
            Effect::Camera(RoomCamera::Follow(Some(200))),
        ),
        (
            "camera at porch",
            Effect::Camera(RoomCamera::Post(porch.position)),
        ),
        ("add score", Effect::Add(CounterId(0), 1)),
        ("add laps +4", Effect::Add(CounterId(1), 4)),
        ("set laps -2", Effect::Set(CounterId(1), -2)),
        ("show it", Effect::Show(Target::It)),
        ("hide bell", Effect::Hide(bell())),
        ("reset bell", Effect::Reset(bell())),
        (
            "scatter bell hides",
            Effect::Scatter(bell(), SpotGroupId(0)),
        ),
        ("lock bell", Effect::Lock(bell(), true)),
        ("unlock bell", Effect::Lock(bell(), false)),
        ("open bell", Effect::Open(bell(), true)),
        ("shut bell", Effect::Open(bell(), false)),
        ("mode it route", Effect::SetMode(Target::It, Mode::Route)),
        ("damage player 5", Effect::Damage(Target::Player, 5)),
        ("heal player 5", Effect::Damage(Target::Player, -5)),
        ("flag 31", Effect::SetFlag(31)),
        ("award 2", Effect::Award(2)),
        ("piece", Effect::GivePiece),
        ("pause 5", Effect::Pause(5)),
        ("give bell", Effect::Give(bell())),
        ("drop", Effect::Drop),
        ("hold at porch", Effect::HoldAt(porch)),
        ("beam 4096", beam(4096, 0)),
        ("beam 900 2", beam(900, 2)),
        ("stun it 20", Effect::Stun(Target::It, 20)),
        ("free hides", Effect::FreeSpots(SpotGroupId(0))),
    ];
    for (phrase, effect) in cases {
        assert_eq!(
            rule(&format!("on = 'begin', do = '{phrase}'")).effects,
            [effect]
        );
    }
}

#[test]
fn a_message_keeps_its_case_and_spacing() {
    let level = level("on = 'begin', do = 'SAY 1 + 1  is Two, señor! '");
    assert_eq!(level.rules.rules[0].effects, [Effect::Say(MessageId(0))]);
    assert_eq!(level.scenery.messages, ["1 + 1  is Two, señor!"]);
}

#[test]
fn a_stages_rules_come_after_the_levels_and_apply_only_in_it() {
    let level = room_with(
        "objects = [{ kind = 'collectible', at = 'c' }]
        rules = [{ on = 'retry', do = 'lose', in = ['b'], once = true }]
        stages = [
            { name = 'a', rules = [{ on = 'begin', do = 'stage b' }] },
            { name = 'b', goal = 'Go', tally = 'all of collectible' },
        ]",
    );
    let scopes: Vec<_> = level
        .rules
        .rules
        .iter()
        .map(|it| (&it.stages[..], it.once))
        .collect();
    assert_eq!(
        scopes,
        [(&[StageId(1)][..], true), (&[StageId(0)][..], false)]
    );
    let tally = Some(Tally {
        count: Count::Done(coins()),
        target: 3,
    });
    assert_eq!(
        level.rules.stages[1],
        Stage {
            name: "b".into(),
            goal: Some(MessageId(0)),
            tally
        }
    );
}
