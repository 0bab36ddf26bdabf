//! Finding the floors of each column.

use playpen_sim::Level;
use playpen_sim::level::{Behaviour, Surface};
use psx_math::Vec3;

use super::layout::{Piece, Role};
use super::{Footing, Map, Node, NodeId};

/// A box that stands out less than this from a floor is not in the way.
const FLUSH: i32 = 8;
/// Of a mover's places, only those this far apart in height get a node each in one column.
const DECK_SPACING: i32 = 200;
const WATER_TOLL: u16 = 2500;
const TRAP_TOLL: u16 = 20_000;
const NUISANCE_TOLL: u16 = 300;
/// Keeps routes out from under lifts, and out of the way of rafts.
const SWEPT_TOLL: u16 = 1500;
const MOST_RIDE_TOLL: i32 = 900;

pub fn lay(map: &mut Map, level: &Level) {
    let mut covers = covers(map).into_iter().peekable();
    let mut pieces = Vec::new();
    let mut column = Vec::new();
    for index in 0..map.width * map.depth {
        pieces.clear();
        while let Some((_, piece)) = covers.next_if(|(at, _)| *at == index as usize) {
            pieces.push(map.layout.pieces[piece]);
        }
        let middle = map.middle_of((index / map.depth, index % map.depth));
        add_storeys(map, level, middle, &mut column);
        add_tops(map, level, &pieces, &mut column);
        column.retain_mut(|node| fit(map, level, &pieces, node));
        map.first_node.push(map.nodes.len() as u32);
        map.nodes.append(&mut column);
    }
    map.first_node.push(map.nodes.len() as u32);
}

/// Each column with each piece that touches it, in order. Boxes are grown by half a column, so that
/// a thin one cannot slip between two.
fn covers(map: &Map) -> Vec<(usize, usize)> {
    let mut covers = Vec::new();
    for (index, piece) in map.layout.pieces.iter().enumerate() {
        let margin = map.pitch / 2;
        let area = piece.block.extent().grown(Vec3::splat(margin));
        let touched = map
            .addresses(area)
            .filter(|address| piece.block.covers(map.middle_of(*address), margin));
        covers.extend(touched.filter_map(|address| Some((map.column_index(address)?, index))));
    }
    covers.sort_unstable();
    covers
}

fn add_storeys(map: &Map, level: &Level, middle: Vec3, column: &mut Vec<Node>) {
    let grid = &level.grid;
    let mut y = grid.bounds().hi.y;
    while let Some(storey) = grid.storey_at(middle.with_y(y)) {
        let normal = grid.floor_normal(&storey.span);
        let slope = |across: i32| (across * (map.pitch / 2) / -normal.y.min(-1)) as i16;
        let on_foot = !map.gait().floats;
        let harmful = on_foot && map.layout.water_hurts && storey.span.surface.has(Surface::WATER);
        let slippery = on_foot && storey.span.surface.has(Surface::SLIPPERY);
        let slipping_toll = if slippery { map.pitch as u16 } else { 0 };
        column.push(Node {
            position: middle.with_y(storey.floor),
            ceiling: storey.ceiling,
            slope: [normal.x, normal.z].map(slope),
            footing: Footing::Terrain,
            gate: None,
            toll: if harmful { WATER_TOLL } else { slipping_toll },
            clearance: 0,
            harmful,
            slippery,
            climbable: true,
            by_wall: false,
            walks: [NodeId::NONE; 8],
        });
        y = storey.ceiling - 1;
    }
}

fn add_tops(map: &Map, level: &Level, pieces: &[Piece], column: &mut Vec<Node>) {
    let storeys = column.len();
    for piece in pieces {
        let id = piece.object;
        let top = piece.block.top();
        let kind = level.template_of(id);
        let footing = match (piece.role, &kind.behaviour) {
            (Role::Trap | Role::Deck { .. }, _) if map.gait().floats => Footing::Top(id),
            (Role::Nuisance | Role::Trap, _) => continue,
            (Role::Deck { calls, pace }, _) => Footing::Deck {
                mover: id,
                calls,
                pace,
            },
            (_, Behaviour::Springboard { velocity, .. }) if !map.gait().floats => {
                Footing::Springboard(id, *velocity)
            }
            _ => Footing::Top(id),
        };
        let holds_top = |node: &&Node| node.ceiling < top && top <= node.position.y;
        let Some(&storey) = column[..storeys].iter().find(holds_top) else {
            continue;
        };
        let gate = (piece.role == Role::Promised).then_some(id);
        let spacing = footing.mover().map_or(FLUSH, |_| DECK_SPACING);
        let twin = column.iter_mut().find(|node| {
            (node.footing.mover(), node.gate) == (footing.mover(), gate)
                && (node.position.y - top).abs() < spacing
                && (!node.harmful || node.footing != Footing::Terrain)
        });
        match twin {
            Some(twin) if matches!(footing, Footing::Deck { calls: true, .. }) => {
                twin.footing = footing;
                twin.position.y = top;
            }
            Some(_) => {}
            None => column.push(Node {
                position: storey.position.with_y(top),
                slope: [0; 2],
                footing,
                gate,
                toll: ride_toll(map, footing),
                harmful: false,
                slippery: false,
                climbable: kind.climbable,
                ..storey
            }),
        }
    }
}

fn ride_toll(map: &Map, footing: Footing) -> u16 {
    match footing {
        Footing::Deck { pace, .. } => {
            (map.pitch * map.gait().pace() / pace - map.pitch).clamp(0, MOST_RIDE_TOLL) as u16
        }
        _ => 0,
    }
}

/// Fits a node in among the boxes of its column. False if there is no room for the body.
fn fit(map: &Map, level: &Level, pieces: &[Piece], node: &mut Node) -> bool {
    let gait = map.gait();
    let floor = node.position.y;
    let mut toll = 0;
    for Piece {
        object,
        block,
        role,
    } in pieces
    {
        let above_floor = block.top() < floor - FLUSH;
        let overhead = block.bottom() <= floor - gait.height;
        match role {
            Role::Trap if !gait.floats => {
                if !overhead && block.top() < floor + FLUSH {
                    node.harmful = true;
                    toll = TRAP_TOLL;
                }
            }
            _ if !above_floor => {}
            Role::Promised => {}
            Role::Deck { .. } if node.footing.mover() == Some(*object) => {}
            Role::Deck { .. } if !overhead => toll = toll.max(SWEPT_TOLL),
            Role::Nuisance if !overhead => toll = toll.max(NUISANCE_TOLL),
            Role::Deck { .. } | Role::Nuisance => {}
            _ if overhead => node.ceiling = node.ceiling.max(block.bottom()),
            Role::Gate if node.footing.object() != Some(*object) => node.gate = Some(*object),
            Role::Solid | Role::Gate | Role::Trap => return false,
        }
    }
    if !map.layout.forbidden_rooms.is_empty() {
        let room = level.room_at(node.position - Vec3::down(gait.waist), None);
        if room.is_some_and(|room| map.layout.forbidden_rooms.contains(&room)) {
            node.harmful = true;
            toll = TRAP_TOLL;
        }
    }
    node.toll = node.toll.saturating_add(toll);
    floor - node.ceiling >= gait.height
}
