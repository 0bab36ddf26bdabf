//! Why a level was not won.

use std::fmt;

use playpen_sim::level::ObjectId;
use playpen_sim::{Game, Level};
use psx_math::Vec3;
use psx_pad::{Pad, Script};

use crate::geometry::cell_of;
use crate::goals::{Errand, name_of};
use crate::guide::focus;
use crate::map::Map;
use crate::pilot::Halt;
use crate::search::Leg;

/// What the walker could not do, and from where. It displays as a sentence or two.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What it set out to do, such as "collect `key`".
    pub goal: String,
    /// What stopped it.
    pub cause: Cause,
    /// Where it set out from.
    pub from: Vec3,
    /// Where the goal is, if it is at one place.
    pub target: Option<Vec3>,
    /// The nearest that it came or, if it saw no way, the nearest that it could have.
    pub nearest: Vec3,
    /// Its play from the start of the level to where it gave up.
    pub pad: Script,
    /// The floor that it could have got to, as the middles of squares.
    pub(crate) reachable: Vec<Vec3>,
    /// The side of those squares.
    pub(crate) pitch: i32,
    message: String,
}

/// What stopped the walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// No rule that leads to a win can be made to fire.
    NoRule,
    /// Its map has no way there, or none but past this object, which it cannot shift.
    NoWay(Option<ObjectId>),
    /// Its map has a way, which no move that it tried would follow.
    Stuck,
    /// The same, and this character stood there.
    Blocked(ObjectId),
    /// The clock ran out.
    TimeUp,
    /// Each way that it tried cost a try, or lost the level.
    Beaten,
    /// It did what the rules ask for, and was none the nearer.
    InVain,
    /// It used up its effort.
    TooLong,
}

impl Cause {
    pub(crate) fn of(halt: Option<Halt>, blocker: Option<ObjectId>) -> Self {
        match halt {
            Some(Halt::TimeUp) => Self::TimeUp,
            Some(Halt::Cried | Halt::Lost) => Self::Beaten,
            _ => blocker.map_or(Self::Stuck, Self::Blocked),
        }
    }
}

impl Failure {
    pub(crate) fn new(
        level: &Level,
        map: &Map,
        (game, mut pads): (&Game, Vec<Pad>),
        errand: Option<&Errand>,
        cause: Cause,
        nearest: Option<&Leg>,
    ) -> Self {
        let from = game.player().position();
        let target = errand.and_then(|errand| focus(level, game, errand));
        let seen = map.reachable(game);
        let nodes = map.ids().filter(|id| seen[id.index()]);
        let reachable: Vec<Vec3> = nodes
            .map(|id| map[id].position - Vec3::down(map.gait().waist))
            .collect();
        let nearest_floor = target.and_then(|target| {
            let distance = |point: &Vec3| (target - *point).dot_wide(target - *point);
            reachable.iter().copied().min_by_key(distance)
        });
        let nearest_played = nearest.map(|leg| leg.game.player().position());
        pads.extend(nearest.iter().flat_map(|leg| &leg.pads));
        let mut failure = Self {
            goal: errand.map_or_else(|| "win".to_owned(), |errand| errand.describe(level)),
            cause,
            from,
            target,
            nearest: nearest_played.or(nearest_floor).unwrap_or(from),
            pad: pads.into_iter().collect(),
            reachable,
            pitch: map.pitch,
            message: String::new(),
        };
        failure.message = failure.explain(level, game);
        failure
    }

    fn explain(&self, level: &Level, game: &Game) -> String {
        let nearest = place(level, self.nearest);
        let why = match self.cause {
            Cause::NoRule if !level.rules.has_goal() => {
                "no rule wins this level, and it leads nowhere new".to_owned()
            }
            Cause::NoRule => "no rule that leads to a win can be made to fire".to_owned(),
            Cause::NoWay(Some(gate)) => format!(
                "{} is in the way, and it found nothing that moves it. It can get as near as {nearest}",
                name_of(level, gate)
            ),
            Cause::NoWay(None) => format!("there is no way there. It can get as near as {nearest}"),
            Cause::Stuck => format!("it got stuck at {nearest}"),
            Cause::Blocked(who) => format!("it got stuck at {nearest}, by {}", name_of(level, who)),
            Cause::TimeUp => format!("the clock ran out at {nearest}"),
            Cause::Beaten => {
                format!("every way that it tried lost a try or the level, near {nearest}")
            }
            Cause::InVain => "doing so brings a win no nearer".to_owned(),
            Cause::TooLong => format!("it used up its effort at {nearest}"),
        };
        let mut text = format!("could not {}", self.goal);
        if let Some(target) = self.target {
            text += &format!(" at {}", place(level, target));
        }
        text += &format!(", from {}", place(level, self.from));
        if level.rules.stages.len() > 1 {
            text += &format!(" in the stage `{}`", level.rules.stages[game.stage()].name);
        }
        format!("{text}: {why}.")
    }
}

/// A point as a level's source would give it: its column and row, how high it is, and its room.
fn place(level: &Level, point: Vec3) -> String {
    let (column, row) = cell_of(level, point);
    let room = level.room_at(point, None);
    match room.map_or("", |room| &level.rooms[room].name) {
        "" => format!("[{column}, {row}]"),
        name => format!("[{column}, {row}] in `{name}`"),
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
