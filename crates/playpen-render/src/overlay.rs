//! Lines that show what the rules see: the collision grid, boxes and the player's probes.

use playpen_sim::Game;
use playpen_sim::level::{Bounds, CELL, Half, Level, ObjectId, Surface};
use psx_math::{Matrix, Vec3};

use crate::{Colour, Line, Scene, space};

/// How many cells each way from the player are shown.
const REACH: i32 = 7;

const FLOOR: Colour = Colour([0x10, 0x60, 0xd0, 170]);
const SPECIAL_FLOOR: Colour = Colour::hex(0x00e0e0);
const WALL: Colour = Colour::hex(0xe02040);
const SOLID: Colour = Colour::hex(0xff8000);
const CLIMBABLE: Colour = Colour::hex(0x10b030);
const VOLUME: Colour = Colour::hex(0xb040ff);
const BODY: Colour = Colour::hex(0xffffff);

impl Scene {
    /// Adds the collision near the player, and his probes.
    pub fn show_collision(&mut self, level: &Level, game: &Game) {
        let player = game.player().position();
        for column in -REACH..=REACH {
            for row in -REACH..=REACH {
                self.cell(level, player + Vec3::new(column, 0, row) * CELL);
            }
        }
        for id in (0..game.objects().len()).map(ObjectId::new) {
            let object = game.object(id);
            let kind = object.kind(level);
            let at = object.position();
            let range = (REACH * CELL + kind.shape.size()).unsigned_abs();
            if !object.is_visible() || (at - player).largest() > range {
                continue;
            }
            if let Some(body) = game.body(id) {
                self.outline(body.bounds(), at, body.heading().to_world(), BODY);
                continue;
            }
            let colour = match (kind.solid, kind.climbable) {
                (false, _) => VOLUME,
                (true, true) => CLIMBABLE,
                (true, false) => SOLID,
            };
            for bounds in object.boxes(level) {
                self.outline(*bounds, at, object.angles().to_world(), colour);
            }
        }
        for probe in game.probes(level) {
            let colour = if probe.blocked { WALL } else { CLIMBABLE };
            self.line(probe.from, probe.to, colour);
        }
    }

    /// The floor of the cell that holds `point`, with a fence on each side that is solid.
    fn cell(&mut self, level: &Level, point: Vec3) {
        let corner = Vec3::new(point.x & -CELL, point.y, point.z & -CELL);
        let spans = level.grid.spans_at(point).iter();
        for span in spans.filter(|span| (span.floor - point.y).abs() < 4 * CELL) {
            let outline: &[(i32, i32)] = match span.half {
                None => &[(0, 0), (1, 0), (1, 1), (0, 1)],
                Some(Half::AlongX) => &[(0, 0), (1, 0), (1, 1)],
                Some(Half::Low) => &[(0, 0), (1, 0), (0, 1)],
                Some(Half::AlongZ) => &[(0, 0), (1, 1), (0, 1)],
                Some(Half::High) => &[(1, 0), (1, 1), (0, 1)],
            };
            let on_floor = |(x, z): (i32, i32)| {
                let at = corner + Vec3::new(x, 0, z) * (CELL - 1);
                at.with_y(level.grid.floor_of(span, at))
            };
            let special = span.surface.has(Surface::WATER) || span.surface.has(Surface::SLIPPERY);
            for (&(x, z), &(next_x, next_z)) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                let [a, b] = [(x, z), (next_x, next_z)].map(on_floor);
                let outward = Vec3::new(next_z - z, 0, x - next_x) * 16;
                let fence = Vec3::down(-CELL / 3);
                if level.grid.is_open((a + b).map(|c| c / 2) + outward + fence) {
                    self.line(a, b, if special { SPECIAL_FLOOR } else { FLOOR });
                } else {
                    for (a, b) in [(a, b), (a, a + fence), (a + fence, b + fence)] {
                        self.line(a, b, WALL);
                    }
                }
            }
        }
    }

    fn outline(&mut self, Bounds { lo, hi }: Bounds, origin: Vec3, turn: Matrix, colour: Colour) {
        let origin = space::point(origin);
        let turn = space::rotation(&turn);
        let corner = |index: u8| {
            let side = |bit: u8| if index & bit == 0 { lo } else { hi };
            origin + turn * space::point(Vec3::new(side(1).x, side(2).y, side(4).z))
        };
        for from in 0..8 {
            for axis in [1, 2, 4].into_iter().filter(|axis| from & axis == 0) {
                let ends = [corner(from), corner(from | axis)];
                self.lines.push(Line { ends, colour });
            }
        }
    }

    fn line(&mut self, from: Vec3, to: Vec3, colour: Colour) {
        let ends = [from, to].map(space::point);
        self.lines.push(Line { ends, colour });
    }
}
