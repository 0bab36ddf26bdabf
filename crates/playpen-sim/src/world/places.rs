//! Finding objects by where they are.
//!
//! The level is cut into slabs along x, and again along z. For each slab two sets are kept: the objects
//! that begin in or before it, and those that end in or after it. The objects that may touch a box are
//! then the intersection of four sets, however large the box is.

use alloc::boxed::Box;
use alloc::vec;

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::level::{Bounds, ObjectId};

const SLABS: usize = 32;

/// A set of the objects of one group, a bit each.
type Set = u64;
const GROUP: usize = Set::BITS as usize;

/// Along each of four directions (x, z, −x, −z), the first slab that a box reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Footprint([u8; 4]);

impl Footprint {
    /// That of an object which is not to be found.
    pub const NOWHERE: Self = Self([SLABS as u8; 4]);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Places {
    origin: Vec3,
    /// A slab's thickness, as a power of two.
    shift: u8,
    groups: Box<[Group]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Group {
    /// By direction and slab: those that begin in or before that slab.
    begun: [[Set; SLABS]; 4],
    /// The characters, the player included.
    bodies: Set,
}

impl Places {
    /// Room for `objects` objects. What lies outside `extent` counts as in the outermost slabs.
    pub fn new(extent: &Bounds, objects: usize) -> Self {
        let slab = extent.size().flat().largest() / SLABS as u32;
        Self {
            origin: extent.lo,
            shift: (u32::BITS - slab.leading_zeros()) as u8,
            groups: vec![Group::default(); objects.div_ceil(GROUP)].into(),
        }
    }

    #[inline]
    pub fn footprint(&self, bounds: &Bounds) -> Footprint {
        const LAST: i32 = SLABS as i32 - 1;
        let slab = |c: i32| (c >> self.shift).clamp(0, LAST);
        let Bounds { lo, hi } = bounds.shifted(-self.origin);
        let firsts = [slab(lo.x), slab(lo.z), LAST - slab(hi.x), LAST - slab(hi.z)];
        Footprint(firsts.map(|slab| slab as u8))
    }

    pub fn mark_as_body(&mut self, id: ObjectId) {
        self.groups[id.index() / GROUP].bodies |= 1 << (id.index() % GROUP);
    }

    /// Moves an object from the footprint that it was last given.
    pub fn shift(&mut self, id: ObjectId, from: Footprint, to: Footprint) {
        let group = &mut self.groups[id.index() / GROUP];
        let bit = 1 << (id.index() % GROUP);
        for ((sets, from), to) in group.begun.iter_mut().zip(from.0).zip(to.0) {
            for set in &mut sets[usize::from(from.min(to))..usize::from(from.max(to))] {
                *set ^= bit;
            }
        }
    }

    /// Visits every object whose footprint meets that of `bounds`, and every body too if asked.
    #[inline]
    pub fn each_near(&self, bounds: &Bounds, all_bodies: bool, mut visit: impl FnMut(ObjectId)) {
        // The last slab reached along one direction is the first along its opposite.
        let [x, z, back_x, back_z] = (self.footprint(bounds).0).map(|slab| !slab as usize % SLABS);
        for (number, group) in self.groups.iter().enumerate() {
            let sets = &group.begun;
            let mut near = sets[0][back_x] & sets[1][back_z] & sets[2][x] & sets[3][z];
            if all_bodies {
                near |= group.bodies;
            }
            while near != 0 {
                let index = number * GROUP + near.trailing_zeros() as usize;
                visit(ObjectId::new(index));
                near &= near - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const EXTENT: Bounds = Bounds::cube(16_000);

    fn found(places: &Places, bounds: &Bounds) -> Vec<usize> {
        let mut found = Vec::new();
        places.each_near(bounds, false, |id| found.push(id.index()));
        found
    }

    fn any_box() -> impl Strategy<Value = Bounds> {
        (-20_000..20_000, -20_000..20_000, 0..4000)
            .prop_map(|(x, z, half)| Bounds::cube(half).shifted(Vec3::new(x, 0, z)))
    }

    #[test]
    fn an_object_is_found_only_near_where_it_now_is() {
        let (mut places, id) = (Places::new(&EXTENT, 100), ObjectId::new(70));
        let [here, there] = [-5000, 5000].map(|x| Bounds::cube(100).shifted(Vec3::new(x, 0, 0)));
        let [first, second] = [here, there].map(|bounds| places.footprint(&bounds));
        let both = |places: &Places| [here, there].map(|bounds| found(places, &bounds));
        places.shift(id, Footprint::NOWHERE, first);
        assert_eq!(both(&places), [vec![70], vec![]]);
        places.shift(id, first, second);
        assert_eq!(both(&places), [vec![], vec![70]]);
        places.shift(id, second, Footprint::NOWHERE);
        assert_eq!(places, Places::new(&EXTENT, 100));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_object_that_touches_a_box_is_missed(
            moves in prop::collection::vec((any_box(), any_box()), 1..150),
            asked in any_box(),
        ) {
            let mut places = Places::new(&EXTENT, moves.len());
            for (index, (first, last)) in moves.iter().enumerate() {
                let [first, last] = [first, last].map(|bounds| places.footprint(bounds));
                places.shift(ObjectId::new(index), Footprint::NOWHERE, first);
                places.shift(ObjectId::new(index), first, last);
            }
            let found = found(&places, &asked);
            for (index, (_, last)) in moves.iter().enumerate() {
                prop_assert!(!last.overlaps(&asked) || found.contains(&index));
            }
        }
    }
}
