//! Distances, directions and boxes as seen from above.

use playpen_sim::level::{Bounds, CELL};
use playpen_sim::{Level, Object};
use psx_math::{Angles, Heading, Vec3, cos, sin};

/// The distance between two points, whatever their heights.
pub fn flat_distance(a: Vec3, b: Vec3) -> i32 {
    let apart = (a - b).flat();
    (apart.dot_wide(apart) as f64).sqrt() as i32
}

/// The heading from one point to another.
pub fn toward(from: Vec3, to: Vec3) -> Heading {
    Heading::of((to - from).flat())
}

/// A level move of `distance` along `heading`.
pub fn along(heading: Heading, distance: i32) -> Vec3 {
    turned(Vec3::ahead(distance), heading.get())
}

/// `vector` turned to the right by `angle` about the vertical.
pub fn turned(vector: Vec3, angle: i32) -> Vec3 {
    let [x, z, s, c] = [vector.x, vector.z, sin(angle), cos(angle)].map(i64::from);
    Vec3::new(
        ((x * c + z * s) >> 12) as i32,
        vector.y,
        ((z * c - x * s) >> 12) as i32,
    )
}

/// The column and the row of a point, as the map in a level's source counts them if its first row is a wall.
pub fn cell_of(level: &Level, point: Vec3) -> (i32, i32) {
    let from_top = level.grid.bounds().hi.z - point.z;
    (point.x.div_euclid(CELL), from_top.div_euclid(CELL) + 1)
}

/// An upright box in the world. A tilted one is taken as the upright box that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    origin: Vec3,
    heading: Heading,
    bounds: Bounds,
}

impl Block {
    pub fn new(origin: Vec3, angles: Angles, bounds: Bounds) -> Self {
        let mut block = Self {
            origin,
            heading: angles.heading,
            bounds,
        };
        if angles != angles.heading.into() {
            let tilt = angles.to_world();
            block.bounds = around(bounds, |corner| {
                turned(tilt * corner, -angles.heading.get())
            });
        }
        block
    }

    /// The cube that reaches `half` each way from `centre`.
    pub fn cube(centre: Vec3, half: i32) -> Self {
        Self::new(centre, Angles::default(), Bounds::cube(half))
    }

    /// Each of an object's boxes, where it now is.
    pub fn each_of<'a>(level: &'a Level, object: &'a Object) -> impl Iterator<Item = Self> + 'a {
        let boxes = object.boxes(level).iter();
        boxes.map(|bounds| Self::new(object.position(), object.angles(), *bounds))
    }

    /// The box round all of an object's.
    pub fn outline_of(level: &Level, object: &Object) -> Self {
        let boxes = object.boxes(level).iter().copied();
        let outline = boxes.reduce(|all, next| all.union(&next));
        Self::new(
            object.position(),
            object.angles(),
            outline.unwrap_or_default(),
        )
    }

    #[must_use]
    pub fn shifted(self, by: Vec3) -> Self {
        Self {
            origin: self.origin + by,
            ..self
        }
    }

    /// The y of its top, which is its least.
    pub fn top(&self) -> i32 {
        self.origin.y + self.bounds.lo.y
    }

    pub fn bottom(&self) -> i32 {
        self.origin.y + self.bounds.hi.y
    }

    pub fn size(&self) -> Vec3 {
        self.bounds.size()
    }

    pub fn middle(&self) -> Vec3 {
        self.in_world(self.bounds.middle())
    }

    /// The radius about its middle that holds it, as seen from above.
    pub fn radius(&self) -> i32 {
        flat_distance(self.bounds.lo, self.bounds.hi) / 2
    }

    /// The unturned box that holds it.
    pub fn extent(&self) -> Bounds {
        around(self.bounds, |corner| self.in_world(corner))
    }

    /// The corners of its top, in order round it.
    pub fn corners(&self) -> [Vec3; 4] {
        let Bounds { lo, hi } = self.bounds;
        [(lo.x, lo.z), (hi.x, lo.z), (hi.x, hi.z), (lo.x, hi.z)]
            .map(|(x, z)| self.in_world(Vec3::new(x, lo.y, z)))
    }

    /// Whether `point` is over or under it, or within `margin` of that.
    pub fn covers(&self, point: Vec3, margin: i32) -> bool {
        let local = self.in_own_frame(point).with_y(self.bounds.lo.y);
        self.bounds
            .grown(Vec3::splat(margin).flat())
            .contains(local)
    }

    /// The point of its top nearest to `point`, at least `inset` from the edges or else midway between them.
    pub fn nearest(&self, point: Vec3, inset: i32) -> Vec3 {
        let margin = self.size().flat().map(|side| -inset.min(side / 2));
        let inner = self.bounds.grown(margin);
        self.in_world(inner.clamp(self.in_own_frame(point)))
            .with_y(self.top())
    }

    /// How far `point` is from being over it.
    pub fn gap(&self, point: Vec3) -> i32 {
        let local = self.in_own_frame(point);
        flat_distance(local, self.bounds.clamp(local))
    }

    fn in_own_frame(&self, point: Vec3) -> Vec3 {
        turned(point - self.origin, -self.heading.get())
    }

    fn in_world(&self, local: Vec3) -> Vec3 {
        self.origin + turned(local, self.heading.get())
    }
}

/// The box round the corners of `bounds` once they have been moved.
fn around(bounds: Bounds, moved: impl Fn(Vec3) -> Vec3) -> Bounds {
    let corner = |number: usize| {
        let point = moved(bounds.corner(number));
        Bounds::between(point, point)
    };
    (1..8).fold(corner(0), |all, number| all.union(&corner(number)))
}
