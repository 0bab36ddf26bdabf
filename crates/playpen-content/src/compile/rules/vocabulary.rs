//! The phrases that rules are written in.

use playpen_sim::level::{
    Button, Condition, Count, CounterId, Effect, Group, MessageId, Mode, RoomCamera, RoomId,
    SpotGroupId, StageId, Tally, Target, Trigger, WORLD_LIMIT,
};
use psx_files::Result;
use psx_files::toml::{Value, Word};

use super::phrase::{Entry, Phrase};
use crate::compile::draft::{Draft, MODES};

/// The longest goal or message, in characters.
const MAX_MESSAGE: usize = 240;
/// The most walls that reflect one beam.
const MAX_BOUNCES: u8 = 8;

type Reader<T> = for<'v> fn(&mut Phrase<'v>, &mut Draft<'v>) -> Result<T>;

// In these tables `p` is the rest of the phrase, and `d` the draft of the level.
const TRIGGERS: &[Entry<Reader<Trigger>>] = &[
    ("begin", |_, _| Ok(Trigger::Begin)),
    ("enter ROOM", |p, d| room(p, d).map(Trigger::Enter)),
    ("use GROUP", |p, d| group(p, d).map(Trigger::Use)),
    ("collect GROUP", |p, d| group(p, d).map(Trigger::Collect)),
    ("pick-up GROUP", |p, d| group(p, d).map(Trigger::PickUp)),
    ("hit GROUP", |p, d| group(p, d).map(Trigger::Hit)),
    ("defeat GROUP", |p, d| group(p, d).map(Trigger::Defeat)),
    ("break GROUP", |p, d| group(p, d).map(Trigger::Defeat)),
    ("arrive GROUP", |p, d| group(p, d).map(Trigger::Arrive)),
    ("time-up", |_, _| Ok(Trigger::TimeUp)),
    ("retry", |_, _| Ok(Trigger::Retry)),
    ("frame", |_, _| Ok(Trigger::Frame)),
];

const CONDITIONS: &[Entry<Reader<Condition>>] = &[
    ("in ROOM", |p, d| room(p, d).map(Condition::InRoom)),
    ("near GROUP DISTANCE", |p, d| {
        Ok(Condition::Near(group(p, d)?, distance(p)?))
    }),
    ("inside GROUP", |p, d| group(p, d).map(Condition::Inside)),
    ("standing-on GROUP", |p, d| {
        group(p, d).map(Condition::StandingOn)
    }),
    ("carrying GROUP", |p, d| {
        group(p, d).map(Condition::Carrying)
    }),
    ("mode GROUP MODE", |p, d| {
        Ok(Condition::InMode(group(p, d)?, mode(p)?))
    }),
    ("playing CHARACTER", |p, d| {
        d.character(&p.word()?).map(Condition::Playing)
    }),
    ("won LEVEL", |p, d| {
        d.level_number(&p.word()?).map(Condition::Won)
    }),
    ("flag FLAG", |p, d| flag(p, d).map(Condition::Flag)),
    ("pressing jump|walk|grab|use", |p, _| {
        button(p).map(Condition::Pressing)
    }),
];

const EFFECTS: &[Entry<Reader<Effect>>] = &[
    ("win", |_, _| Ok(Effect::Win)),
    ("win-campaign", |_, _| Ok(Effect::WinCampaign)),
    ("lose", |_, _| Ok(Effect::Lose)),
    ("lose-try", |_, _| Ok(Effect::LoseTry)),
    ("leave LEVEL", |p, d| {
        d.level_number(&p.word()?).map(Effect::Leave)
    }),
    ("stage STAGE", |p, d| {
        stage(&p.word()?, d).map(Effect::Stage)
    }),
    ("clock SECONDS", |p, _| {
        p.number(1..=u16::MAX).map(Effect::StartClock)
    }),
    ("add-time SECONDS", |p, _| amount(p).map(Effect::AddTime)),
    ("stop-clock", |_, _| Ok(Effect::StopClock)),
    ("tries NUMBER", |p, _| {
        p.number(0..=u8::MAX).map(Effect::Tries)
    }),
    ("checkpoint [PLACE]", |p, d| {
        optional(p, |p| d.places.find(&p.word()?)).map(Effect::Checkpoint)
    }),
    ("teleport PLACE", |p, d| {
        d.places.find(&p.word()?).map(Effect::Teleport)
    }),
    ("become CHARACTER", |p, d| {
        d.character(&p.word()?).map(Effect::Become)
    }),
    ("float on|off", |p, _| switch(p).map(Effect::Float)),
    ("hold on|off | at PLACE", |p, d| {
        if p.eat("at") {
            return d.places.find(&p.word()?).map(Effect::HoldAt);
        }
        switch(p).map(Effect::Hold)
    }),
    ("water-hurts on|off", |p, _| {
        switch(p).map(Effect::WaterHurts)
    }),
    ("camera follow [HEIGHT] | at PLACE", |p, d| {
        camera(p, d).map(Effect::Camera)
    }),
    ("add COUNTER [NUMBER]", |p, d| {
        Ok(Effect::Add(
            counter(p, d)?,
            optional(p, amount)?.unwrap_or(1),
        ))
    }),
    ("set COUNTER NUMBER", |p, d| {
        Ok(Effect::Set(counter(p, d)?, amount(p)?))
    }),
    ("show TARGET", |p, d| target(p, d).map(Effect::Show)),
    ("hide TARGET", |p, d| target(p, d).map(Effect::Hide)),
    ("reset TARGET", |p, d| target(p, d).map(Effect::Reset)),
    ("scatter TARGET SPOTS", |p, d| {
        Ok(Effect::Scatter(target(p, d)?, spots(p, d)?))
    }),
    ("free SPOTS", |p, d| spots(p, d).map(Effect::FreeSpots)),
    ("give TARGET", |p, d| target(p, d).map(Effect::Give)),
    ("drop", |_, _| Ok(Effect::Drop)),
    ("beam LENGTH [BOUNCES]", |p, _| {
        Ok(Effect::Beam {
            length: p.number(1..=i32::from(i16::MAX))?,
            bounces: optional(p, |p| p.number(0..=MAX_BOUNCES))?.unwrap_or(0),
        })
    }),
    ("stun TARGET SECONDS", |p, d| {
        Ok(Effect::Stun(target(p, d)?, p.number(1..=u8::MAX)?))
    }),
    ("lock TARGET", |p, d| Ok(Effect::Lock(target(p, d)?, true))),
    ("unlock TARGET", |p, d| {
        Ok(Effect::Lock(target(p, d)?, false))
    }),
    ("open TARGET", |p, d| Ok(Effect::Open(target(p, d)?, true))),
    ("shut TARGET", |p, d| Ok(Effect::Open(target(p, d)?, false))),
    ("mode TARGET MODE", |p, d| {
        Ok(Effect::SetMode(target(p, d)?, mode(p)?))
    }),
    ("damage TARGET NUMBER", |p, d| {
        Ok(Effect::Damage(target(p, d)?, p.number(0..=i16::MAX)?))
    }),
    ("heal TARGET NUMBER", |p, d| {
        Ok(Effect::Damage(target(p, d)?, -p.number(0..=i16::MAX)?))
    }),
    ("flag FLAG", |p, d| flag(p, d).map(Effect::SetFlag)),
    ("award NUMBER", |p, _| {
        p.number(1..=u8::MAX).map(Effect::Award)
    }),
    ("piece", |_, _| Ok(Effect::GivePiece)),
    ("pause SECONDS", |p, _| {
        p.number(1..=u8::MAX).map(Effect::Pause)
    }),
    ("say TEXT", |p, d| message(&p.rest()?, d).map(Effect::Say)),
];

/// The counts that every level has.
pub(super) const COUNTS: [(&str, Count); 4] = [
    ("tries", Count::Tries),
    ("levels-won", Count::LevelsWon),
    ("pieces", Count::Pieces),
    ("keepsakes", Count::Keepsakes),
];

pub(super) fn trigger<'v>(source: &'v Value, draft: &mut Draft<'v>) -> Result<Trigger> {
    Phrase::parse(source, |phrase| {
        phrase.keyword("trigger", TRIGGERS)?(phrase, draft)
    })
}

pub(super) fn effect<'v>(source: &'v Value, draft: &mut Draft<'v>) -> Result<Effect> {
    Phrase::parse(source, |phrase| {
        phrase.keyword("effect", EFFECTS)?(phrase, draft)
    })
}

pub(super) fn condition<'v>(source: &'v Value, draft: &mut Draft<'v>) -> Result<Condition> {
    Phrase::parse(source, |phrase| {
        let negated = phrase.eat("not");
        let all = phrase.eat("all");
        let condition = if all || phrase.at_number() {
            let Tally { count, target } = amount_of(phrase, all, draft)?;
            Condition::AtLeast(count, target)
        } else {
            phrase.keyword("condition", CONDITIONS)?(phrase, draft)?
        };
        Ok(if negated {
            Condition::Not(Box::new(condition))
        } else {
            condition
        })
    })
}

pub(super) fn tally<'v>(source: &'v Value, draft: &mut Draft<'v>) -> Result<Tally> {
    Phrase::parse(source, |phrase| {
        let all = phrase.eat("all");
        amount_of(phrase, all, draft)
    })
}

/// A count and how much of it is wanted. `all` has been read in place of the number, or not.
fn amount_of<'v>(phrase: &mut Phrase<'v>, all: bool, draft: &mut Draft<'v>) -> Result<Tally> {
    phrase.expect("NUMBER|all of GROUP [near GROUP DISTANCE]`, or `NUMBER COUNTER");
    let number = if all { None } else { Some(phrase.word()?) };
    if let Some(number) = &number
        && !phrase.eat("of")
    {
        let known = COUNTS
            .iter()
            .find(|(name, _)| phrase.eat(name))
            .map(|(_, count)| count.clone());
        let count = known.map_or_else(|| counter(phrase, draft).map(Count::Counter), Ok)?;
        return Ok(Tally {
            count,
            target: number.number(i16::MIN..=i16::MAX)?.into(),
        });
    }
    if all {
        phrase.require("of")?;
    }
    let things = group(phrase, draft)?;
    // A goal of more than there are could never be met.
    let most = things.len() as i32;
    let target = number.map_or(Ok(most), |word| word.number(1..=most))?;
    let count = if phrase.eat("near") {
        Count::Delivered {
            things,
            at: group(phrase, draft)?,
            radius: distance(phrase)?,
        }
    } else {
        Count::Done(things)
    };
    Ok(Tally { count, target })
}

/// A misspelt `{jump}` would be shown to the player as it was typed.
fn check_controls(text: &Word<'_>) -> Result<()> {
    const CONTROLS: [&str; 8] = [
        "move", "jump", "walk", "grab", "use", "camera", "pause", "rewind",
    ];
    for (name, _) in text
        .text
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'))
    {
        if let Some(meant) = psx_files::nearest(name, CONTROLS).filter(|meant| *meant != name) {
            let cause = format!("`{{{name}}}` is not a control");
            return Err(text.error(cause, format!("did you mean `{{{meant}}}`?")));
        }
    }
    Ok(())
}

/// Adds a goal or a message to the level's text.
pub(super) fn message(text: &Word<'_>, draft: &mut Draft<'_>) -> Result<MessageId> {
    if text.text.chars().count() > MAX_MESSAGE {
        let remedy = format!("keep it to {MAX_MESSAGE} characters");
        return Err(text.over_limit("this is too long to show", remedy));
    }
    check_controls(text)?;
    let messages = &mut draft.level.scenery.messages;
    messages.push(text.text.to_owned());
    Ok(MessageId::new(messages.len() - 1))
}

pub(super) fn stage(name: &Word<'_>, draft: &Draft<'_>) -> Result<StageId> {
    let names = draft
        .level
        .rules
        .stages
        .iter()
        .map(|stage| stage.name.as_str());
    name.index("stage", names).map(StageId::new)
}

fn optional<'v, T>(
    phrase: &mut Phrase<'v>,
    read: impl FnOnce(&mut Phrase<'v>) -> Result<T>,
) -> Result<Option<T>> {
    (!phrase.is_over()).then(|| read(phrase)).transpose()
}

fn group(phrase: &mut Phrase<'_>, draft: &mut Draft<'_>) -> Result<Group> {
    draft.groups.union(&phrase.words()?)
}

fn target(phrase: &mut Phrase<'_>, draft: &mut Draft<'_>) -> Result<Target> {
    if phrase.eat("it") {
        Ok(Target::It)
    } else if phrase.eat("player") {
        Ok(Target::Player)
    } else {
        group(phrase, draft).map(Target::Group)
    }
}

fn room(phrase: &mut Phrase<'_>, draft: &Draft<'_>) -> Result<RoomId> {
    let word = phrase.word()?;
    let rooms = &draft.level.rooms;
    let named = word.index("room", rooms.iter().map(|room| room.name.as_str()));
    let numbered = word
        .text
        .parse()
        .ok()
        .filter(|number| *number < rooms.len());
    named
        .or_else(|error| numbered.ok_or(error))
        .map(RoomId::new)
}

fn counter(phrase: &mut Phrase<'_>, draft: &Draft<'_>) -> Result<CounterId> {
    let word = phrase.word()?;
    let counters = &draft.level.rules.counters;
    if draft.groups.find(&word).is_ok()
        && word.index("", counters.iter().map(String::as_str)).is_err()
    {
        let remedy = format!(
            "count objects with `of`, as in `2 of {}`, or list it in `counters`",
            word.text
        );
        return Err(word.error(format!("`{}` is no counter", word.text), remedy));
    }
    word.index("counter", counters.iter().map(String::as_str))
        .map(CounterId::new)
}

fn flag(phrase: &mut Phrase<'_>, draft: &Draft<'_>) -> Result<u8> {
    if phrase.at_number() {
        return phrase.number(0..=31);
    }
    let index = phrase
        .word()?
        .index("flag", draft.flags.iter().map(String::as_str))?;
    Ok(index as u8)
}

fn camera(phrase: &mut Phrase<'_>, draft: &Draft<'_>) -> Result<RoomCamera> {
    if phrase.eat("at") {
        return Ok(RoomCamera::Post(
            draft.places.find(&phrase.word()?)?.position,
        ));
    }
    phrase.require("follow")?;
    Ok(RoomCamera::Follow(optional(phrase, amount)?.map(i32::from)))
}

fn spots(phrase: &mut Phrase<'_>, draft: &Draft<'_>) -> Result<SpotGroupId> {
    let word = phrase.word()?;
    word.look_up("group of spots", &draft.places.spots).copied()
}

fn button(phrase: &mut Phrase<'_>) -> Result<Button> {
    const BUTTONS: [(&str, Button); 4] = [
        ("jump", Button::Jump),
        ("walk", Button::Walk),
        ("grab", Button::Grab),
        ("use", Button::Action),
    ];
    phrase.word()?.choose("button", &BUTTONS)
}

fn mode(phrase: &mut Phrase<'_>) -> Result<Mode> {
    phrase.word()?.choose("mode", &MODES)
}

fn switch(phrase: &mut Phrase<'_>) -> Result<bool> {
    phrase
        .word()?
        .choose("setting", &[("on", true), ("off", false)])
}

fn amount(phrase: &mut Phrase<'_>) -> Result<i16> {
    phrase.number(-i16::MAX..=i16::MAX)
}

fn distance(phrase: &mut Phrase<'_>) -> Result<i32> {
    phrase.number(1..=WORLD_LIMIT)
}
