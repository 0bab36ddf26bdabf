//! The moves that the search chooses among, and the order in which it tries them.

use playpen_sim::Game;
use playpen_sim::level::Condition;
use psx_math::Turn;

use crate::geometry::{Block, flat_distance};
use crate::goals::Errand;
use crate::guide::{Guide, arms_length, throw_range};

/// Something to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Stand for some frames, then follow the map.
    Follow { wait: u8, style: Style },
    /// Run off at an angle to the route.
    Dash(Turn),
    /// Jump at an angle to the route.
    Hop(Turn),
    /// Stand for some frames, then do the errand from here.
    Finish { wait: u8, variant: Variant },
    /// Let time pass.
    Linger,
}

/// How the map is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub speed: Speed,
    /// How far short of the edge a jump starts.
    pub lead: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// Runs, and takes bends wide.
    Run,
    /// Slows for bends.
    Careful,
    Walk,
    /// Just short of a run, at which the body neither bumps nor slips.
    Trot,
}

/// One way of finishing an errand. Each kind of errand reads its own field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    /// How far to one side of an object the player faces to use it or pick it up.
    pub reach_aside: Turn,
    /// Frames added to the time for which a moving target is led.
    pub extra_lead: i32,
    pub delivery: Delivery,
    /// How far short of its site a box is put down.
    pub stack_short: i32,
    pub jump: Jump,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Facing this far to the side.
    PutDown(Turn),
    Throw,
}

/// How something overhead is jumped at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Running,
    Standing,
    /// At a run, and on past it.
    Past,
}

/// The likeliest first.
const VARIANTS: [Variant; 3] = [
    Variant {
        reach_aside: Turn::NONE,
        extra_lead: 0,
        delivery: Delivery::PutDown(Turn::NONE),
        stack_short: 0,
        jump: Jump::Running,
    },
    Variant {
        reach_aside: Turn(500),
        extra_lead: 5,
        delivery: Delivery::Throw,
        stack_short: 120,
        jump: Jump::Standing,
    },
    Variant {
        reach_aside: Turn(-500),
        extra_lead: -5,
        delivery: Delivery::PutDown(Turn(400)),
        stack_short: 240,
        jump: Jump::Past,
    },
];

/// The moves to try, the most promising last.
pub fn moves(guide: &Guide, game: &Game) -> Vec<Move> {
    let follow = |wait, speed, lead| Move::Follow {
        wait,
        style: Style { speed, lead },
    };
    let finish = |wait, variant| Move::Finish { wait, variant };
    let dashes = [400, -400, 1000, -1000, 1500, -1500, 2048].map(|turn| Move::Dash(Turn(turn)));
    let finishes = VARIANTS.map(|variant| finish(0, variant));
    let gait = guide.map.gait();
    let readiness = readiness(guide, game);
    let mut moves = Vec::new();
    if readiness == Readiness::Yes && !guide.errand.stays_put() {
        moves.extend(finishes);
    }
    if guide.errand.stays_put() {
        moves.push(Move::Linger);
        moves.extend(dashes);
    } else if game.player().is_held_in_place() {
        moves.push(Move::Linger);
    } else {
        moves.push(follow(0, Speed::Run, 0));
        if readiness == Readiness::Maybe {
            moves.extend(finishes);
        }
        moves.extend([follow(0, Speed::Careful, 500), follow(8, Speed::Run, 0)]);
        moves.extend([
            follow(0, Speed::Walk, -400),
            follow(20, Speed::Careful, 200),
        ]);
        moves.extend(&dashes[..4]);
        moves.push(follow(45, Speed::Run, 1000));
        if gait.jumps && !gait.floats {
            moves.extend([0, 350, -350].map(|turn| Move::Hop(Turn(turn))));
        }
        moves.extend(&dashes[4..]);
        if readiness != Readiness::No {
            moves.extend([20, 60].map(|wait| finish(wait, VARIANTS[0])));
        }
    }
    moves.reverse();
    moves
}

/// Whether the player is near enough to an errand's goal for [`Move::Finish`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    No,
    /// It might work from here, but nearer is better.
    Maybe,
    Yes,
}

pub fn readiness(guide: &Guide, game: &Game) -> Readiness {
    let level = guide.level;
    let gait = guide.map.gait();
    let player = game.player();
    let Some(focus) = guide.focus(game) else {
        return Readiness::No;
    };
    let subject = guide.errand.subject();
    let block = subject.map(|id| Block::outline_of(level, game.object(id)));
    let from = player.position();
    let distance = flat_distance(from, focus);
    let gap = block.map_or(distance, |block| block.gap(from));
    let rise = player.floor() - focus.y;
    let judge = |is_possible: bool, is_likely: bool| {
        if !is_possible || gait.floats {
            Readiness::No
        } else if is_likely || player.is_held_in_place() {
            Readiness::Yes
        } else {
            Readiness::Maybe
        }
    };
    match guide.errand {
        Errand::Use(id) | Errand::Open(id) | Errand::PickUp(id) => {
            let wall = level.grid.trace(from, focus.with_y(from.y)).any_stop();
            let in_reach =
                distance <= arms_length(level, game, *id) && (-300..4400).contains(&rise);
            judge(in_reach, wall.is_none() && gap < gait.depth + 800)
        }
        Errand::Strike { .. } => {
            let range = throw_range(level, game);
            judge(gap < range + 1000, gap < range * 3 / 4)
        }
        Errand::Deliver { radius, .. } => judge(
            distance < throw_range(level, game) + radius,
            distance < radius / 2 + player.bounds().hi.z,
        ),
        Errand::Stack { .. } => judge(
            distance < 2500 && rise.abs() < 100,
            distance < player.bounds().hi.z + 400,
        ),
        Errand::Touch(_) | Errand::Reach(Condition::Near(..) | Condition::Inside(_)) => {
            let above = block.map_or(rise, |block| player.floor() - block.bottom()) - gait.height;
            let in_reach = gait.jumps && gap < 4000 && above < 1700;
            judge(in_reach, above > -30 && gap < 1300)
        }
        Errand::Reach(_) | Errand::PutDown | Errand::Await(_) | Errand::Pause => Readiness::No,
    }
}
