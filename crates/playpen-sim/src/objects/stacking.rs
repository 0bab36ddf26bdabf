//! Whether one object rests on another.

use psx_math::Vec3;

use crate::level::ObjectId;
use crate::space::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stack {
    pub top: ObjectId,
}

/// Which of the two is on the other, judged from the middles of `a`'s boxes in `b`'s frame.
///
/// Once one of `a`'s boxes has been found near one of `b`'s, the later ones count as near too, and
/// are compared with whichever of `b`'s was tried last.
#[doc(alias = "0x8006c7a0")]
pub fn stacking(space: Space, a: ObjectId, b: ObjectId) -> Option<Stack> {
    let (first, second) = (&space.objects[a], &space.objects[b]);
    let (to_world, to_local) = (first.angles.to_world(), second.angles.to_local());
    let mut found = false;
    space.boxes(a).iter().find_map(|own| {
        let middle = to_local * (first.position + to_world * own.middle() - second.position);
        let size = own.size();
        let margin = Vec3::splat(size.x.max(size.z) / 2).with_y(size.y * 3 / 4);
        let near = space
            .boxes(b)
            .iter()
            .find(|other| other.grown(margin).contains(middle));
        found |= near.is_some();
        let other = near.or(space.boxes(b).last()).filter(|_| found)?;
        let (top, bottom) = (middle.y - size.y / 2, middle.y + size.y / 2);
        let (gap, upper) = if top > other.lo.y {
            (other.hi.y - top, b)
        } else {
            (other.lo.y - bottom, a)
        };
        (gap.abs() < size.y.min(other.size().y) / 2).then_some(Stack { top: upper })
    })
}
