//! How the follow camera senses what is round it, and where it can go when it is lost.

use psx_math::Vec3;

use super::Subject;
use crate::level::CameraStyle;

const FEELER: i32 = 768;
/// How far the eye keeps from floors and ceilings.
const HEADROOM: i32 = 256;
/// Within this of its height the eye is left alone.
const HEIGHT_TOLERANCE: i32 = 64;
const VERTICAL_PUSH: i32 = 9;
/// The distance of the second round of places tried for the eye.
const CLOSE: i32 = 2048;
/// Behind, in front, the sides, then the diagonals: how far left of the player, and how far behind.
#[doc(alias = "0x800b6e18")]
const PLACES: [(i32, i32); 8] = [
    (0, 1),
    (0, -1),
    (1, 0),
    (-1, 0),
    (1, 1),
    (-1, 1),
    (1, -1),
    (-1, -1),
];

/// The eye is lost, and must jump to this place.
pub struct Rescue(pub Vec3);

impl Subject<'_> {
    /// The point behind the player that the eye makes for, short of any wall.
    pub fn goal(&self) -> Vec3 {
        let behind = self.anchor + self.matrix * Vec3::ahead(-self.settings.distance);
        let wall = self.space.level.grid.trace(self.anchor, behind).surface();
        wall.map_or(behind, |wall| wall.point)
    }

    /// The push away from what the eye's three feelers touch, if they touch anything.
    #[doc(alias = "0x800263c4")]
    pub fn feel(&self, eye: Vec3, push: Vec3) -> Option<Vec3> {
        let is_still = push == Vec3::ZERO;
        let direction = if is_still { self.anchor - eye } else { push };
        let way = direction.flat().normalized();
        let ahead = way.mul_toward_zero(FEELER);
        let aside = Vec3::new(ahead.z, 0, -ahead.x);
        let front = self
            .line(eye, eye + ahead)
            .map(|hit| (hit.normal.flat().normalized() * 2 + way).scaled_to(37));
        let sides = [aside, -aside].map(|feeler| {
            let hit = self.line(eye, eye + feeler)?;
            let nearness = 2048 - ((hit.point - eye).length().min(FEELER) << 11) / FEELER;
            // The original's division by 1,800,000, done as a product.
            let strength = ((i64::from(nearness << 16) * 0x4a90_be59) >> 51) as i32;
            Some(hit.normal.flat().map(|c| c / 2).scaled_to(strength))
        });
        sides
            .into_iter()
            .chain([front])
            .flatten()
            .reduce(|all, next| all + next)
    }

    /// If the eye cannot see the player, the push off whatever is in the way.
    ///
    /// When the line starts inside a box the original pushes along a normal that was never written,
    /// which holds an address. Here there is no push.
    #[doc(alias = "0x80026914")]
    pub fn check_sight(&self, eye: Vec3, parked: bool) -> Option<Vec3> {
        let mut from = self.anchor;
        if !parked && self.body.speed != 0 {
            let ahead = self.anchor + self.matrix * Vec3::ahead(512);
            let short = self.line(self.anchor, ahead).map_or(Some(ahead), |hit| {
                Some(hit.point + (self.anchor - hit.point).map(|c| c / 256))
                    .filter(|point| *point != hit.point)
            });
            from = short
                .filter(|point| self.space.level.room_at(*point, self.room).is_some())
                .unwrap_or(from);
        }
        self.line(from, eye)
            .map(|hit| hit.normal.scaled_to(18).flat())
    }

    /// The push up or down; none if the eye is at its height.
    #[doc(alias = "0x80027a94")]
    pub fn vertical_push(&self, eye: Vec3, look_y: i32) -> Result<Option<i32>, Rescue> {
        let style = self.settings.style;
        let blocked_at = |y: i32| self.line(eye.with_y(y), self.anchor.with_y(y)).is_some();
        let storey = self.space.level.grid.storey_at(eye);
        let storey = storey.filter(|storey| storey.is_open_at(eye.y));
        if storey.is_none() {
            self.rescue(eye)?;
        }
        let may_duck = !self.floating && style != CameraStyle::Quick;
        if may_duck && blocked_at(eye.y - HEADROOM) && !blocked_at(self.anchor.y - self.aim / 2) {
            return Ok(Some(match storey {
                Some(storey) if style == CameraStyle::Low && storey.ceiling + HEADROOM < eye.y => {
                    -VERTICAL_PUSH
                }
                Some(storey) if style != CameraStyle::Low && eye.y < storey.floor - self.height => {
                    VERTICAL_PUSH
                }
                _ => 0,
            }));
        }
        let over = |point: Vec3| {
            if style == CameraStyle::Low {
                return i32::MIN;
            }
            let hit = self.line(point, point - Vec3::down(self.height));
            hit.map_or(i32::MIN, |hit| hit.point.y)
        };
        let mut height = look_y + self.settings.lift - self.height;
        if let Some(storey) = storey {
            height = height
                .min(storey.floor - HEADROOM)
                .max(storey.ceiling + HEADROOM)
                .max(over(eye));
        }
        height = height.max(over(self.anchor) + HEADROOM);
        if (height - eye.y).abs() <= HEIGHT_TOLERANCE {
            return Ok(None);
        }
        let blocked_back = || self.line(self.anchor.with_y(height), eye.with_y(height));
        let strength = match style {
            CameraStyle::Quick => 2 * VERTICAL_PUSH,
            _ if self.floating => 4,
            _ if blocked_at(height) || blocked_back().is_some() => 0,
            _ => VERTICAL_PUSH,
        };
        Ok(Some(strength * (height - eye.y).signum()))
    }

    /// Where a reset puts the eye: close behind is better than far in front or at a side.
    pub fn eye_behind(&self) -> Option<Vec3> {
        let from = self.body.position - Vec3::down(self.aim);
        let far = self.settings.distance;
        let round_about = |distance| self.usable_places(from, distance, &PLACES[1..4]);
        self.usable_places(from, far, &PLACES[..1])
            .chain(self.usable_places(from, CLOSE, &PLACES[..1]))
            .chain(round_about(far))
            .chain(round_about(CLOSE))
            .next()
    }

    /// Sends an eye that has strayed into the solid to the nearest usable place, if there is one.
    pub fn rescue(&self, eye: Vec3) -> Result<(), Rescue> {
        let rounds = [self.settings.distance, CLOSE].into_iter();
        let places = rounds.flat_map(|distance| self.usable_places(self.anchor, distance, &PLACES));
        let distance = |place: &Vec3| (*place - eye).flat().dot_wide((*place - eye).flat());
        places.min_by_key(distance).map(Rescue).map_or(Ok(()), Err)
    }

    /// Those of `places`, at `distance`, that can be seen from `from`.
    fn usable_places(
        &self,
        from: Vec3,
        distance: i32,
        places: &[(i32, i32)],
    ) -> impl Iterator<Item = Vec3> {
        let eyes = places.iter().map(move |(left, behind)| {
            from - self.matrix * Vec3::new(left * distance, self.height, behind * distance)
        });
        eyes.filter(move |eye| self.line(from, *eye).is_none())
    }
}
