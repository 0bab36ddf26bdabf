//! The openings between a plan's rooms.

use std::collections::BTreeMap;

use playpen_sim::level::{Bounds, Portal, RoomId};
use psx_math::Vec3;

use crate::compile::plan::{Plan, Point, Tile};

/// An upright opening along a straight run of edges.
#[derive(Clone, Copy)]
struct Gap {
    ends: [Point; 2],
    top: i32,
    bottom: i32,
}

/// Each room's portals.
pub(crate) fn portals(plan: &Plan<'_>) -> Vec<Vec<Portal>> {
    let mut portals = vec![Vec::new(); plan.rooms.len()];
    for ((from, to), gap) in gaps(plan) {
        let corner = |end: usize, y| Vec3::new(gap.ends[end][0], y, gap.ends[end][1]);
        let corners = [
            corner(0, gap.top),
            corner(1, gap.top),
            corner(1, gap.bottom),
            corner(0, gap.bottom),
        ];
        portals[from.index()].push(Portal { corners, to });
    }
    for ((upper, lower, y), Bounds { lo, hi }) in holes(plan) {
        let x = [lo.x, hi.x + 1];
        let z = [lo.z, hi.z + 1];
        let mut corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(i, j)| Vec3::new(x[i], y, z[j]));
        portals[upper.index()].push(Portal { corners, to: lower });
        corners.reverse();
        portals[lower.index()].push(Portal { corners, to: upper });
    }
    portals
}

/// The upright openings from one room to another, with those that adjoin in line made one.
fn gaps(plan: &Plan<'_>) -> Vec<((RoomId, RoomId), Gap)> {
    let mut pieces = Vec::new();
    for tile in plan.tiles() {
        for ends @ [a, b] in tile.edges() {
            let way = [b[0] - a[0], b[1] - a[1]].map(i32::signum);
            let line = (way, way[0] * a[1] - way[1] * a[0]);
            let along = way[0] * a[0] + way[1] * a[1];
            for other in plan.across(ends).filter(|other| other.room != tile.room) {
                let found = gap(tile, other, ends);
                pieces.extend(found.map(|gap| (((tile.room, other.room), line), along, gap)));
            }
        }
    }
    pieces.sort_by_key(|(line, along, _)| (*line, *along));
    pieces.dedup_by(|(line, _, next), (last_line, _, last)| {
        let adjoins = line == last_line && last.ends[1] == next.ends[0];
        if adjoins {
            last.ends[1] = next.ends[1];
            last.top = last.top.min(next.top);
            last.bottom = last.bottom.max(next.bottom);
        }
        adjoins
    });
    pieces
        .into_iter()
        .map(|((rooms, _), _, gap)| (rooms, gap))
        .collect()
}

fn gap(tile: &Tile<'_>, other: &Tile<'_>, ends: [Point; 2]) -> Option<Gap> {
    let [a, b] = ends.map(|end| tile.floor_at(end).min(other.floor_at(end)));
    let top = tile.ceiling.max(other.ceiling);
    let bottom = a.max(b);
    (top < bottom).then_some(Gap { ends, top, bottom })
}

/// The extent of the holes from each room into each room below, by their y.
fn holes(plan: &Plan<'_>) -> BTreeMap<(RoomId, RoomId, i32), Bounds> {
    let mut holes = BTreeMap::new();
    for hole in plan.tiles().filter(|tile| tile.open_below) {
        let under = |tile: &&Tile<'_>| tile.open_above && tile.ceiling == hole.floor;
        for below in plan.cells[&hole.cell].iter().filter(under) {
            let extent = holes
                .entry((hole.room, below.room, hole.floor))
                .or_insert(hole.bounds());
            *extent = extent.union(&hole.bounds());
        }
    }
    holes
}
