//! Points of a level: the start, arrivals, named places and cameras.

use std::collections::BTreeMap;

use playpen_sim::Level;
use playpen_sim::level::{Place, RoomCamera, SpotGroupId, WaypointId};
use psx_files::toml::{Table, Value, Word};
use psx_files::{Result, fold};
use psx_math::{Heading, Vec3};

use super::Draft;
use super::behaviour::SHORT;
use crate::compile::coordinates;
use crate::compile::terrain::{Cells, Location, Site};

/// How far over the floor a place to stand is, so that it lies in open space.
pub(super) const STANDING: i32 = 256;

/// The map, if there is one, and the names that a source has given to points.
#[derive(Default)]
pub(crate) struct Places<'v> {
    pub site: Option<&'v Site<'v>>,
    named: BTreeMap<String, Place>,
    /// Routes by their first waypoints, and named waypoints.
    pub waypoints: BTreeMap<String, WaypointId>,
    pub spots: BTreeMap<String, SpotGroupId>,
}

/// A point as a source gives it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Point {
    /// By `position`.
    Exact(Vec3),
    /// On the map, and perhaps so far `up` from the floor.
    Mapped(Location, Option<i32>),
}

impl Point {
    /// Where it is, if a point on the map is `rest` over the floor unless it says otherwise.
    pub fn resting(self, rest: i32) -> Vec3 {
        match self {
            Self::Exact(position) => position,
            Self::Mapped(location, up) => location.floor + Vec3::down(-up.unwrap_or(rest)),
        }
    }
}

impl<'v> Places<'v> {
    pub fn new(site: Option<&'v Site<'v>>) -> Self {
        Self {
            site,
            ..Self::default()
        }
    }

    /// The one or more points that a table's keys give.
    pub(super) fn points(&self, keys: &mut Table<'v>) -> Result<Vec<Point>> {
        if let Some(position) = keys.with("position", coordinates::point)? {
            return Ok(vec![Point::Exact(position)]);
        }
        let Some(site) = self.site else {
            return Err(keys.missing("position", "say where it is: `position = [x, y, z]`"));
        };
        let locations = site.locate(keys)?;
        if locations.is_empty() {
            let remedy = "say where it is: `at = \"MARK\"` or `at = [column, row]`";
            return Err(keys.missing("at", remedy));
        }
        let up = keys.get::<Cells>("up")?.map(|Cells(up)| up);
        Ok(locations
            .into_iter()
            .map(|location| Point::Mapped(location, up))
            .collect())
    }

    /// Reads a table that gives points and has other keys, which `rest` reads. With no other keys
    /// it may be a bare mark or `[column, row]`, or where there is no map `[x, y, z]`.
    pub(super) fn points_with<T>(
        &self,
        value: &'v Value,
        rest: impl FnOnce(&mut Table<'v>) -> Result<T>,
    ) -> Result<(Vec<Point>, T)> {
        if value.is_table() {
            return value.table(|keys| Ok((self.points(keys)?, rest(keys)?)));
        }
        let points = match self.site {
            Some(site) => site
                .locate_bare(value)?
                .into_iter()
                .map(|location| Point::Mapped(location, None))
                .collect(),
            None => vec![Point::Exact(coordinates::point(value)?)],
        };
        Ok((points, rest(&mut Table::empty(value))?))
    }

    fn place(&self, value: &'v Value) -> Result<Place> {
        let (points, heading) =
            self.points_with(value, |keys| keys.with("heading", coordinates::heading))?;
        let heading = heading.unwrap_or_default();
        let position = match points[..] {
            [Point::Mapped(location, Some(up))] => location.floor + Vec3::down(-up.max(STANDING)),
            [point] => point.resting(STANDING),
            _ => {
                let cause = format!("this is {} places, and one is wanted", points.len());
                return Err(value.error(cause, "use a mark that is on the map once"));
            }
        };
        Ok(Place { position, heading })
    }

    /// The place that a rule names: one of `[places]`, or a mark.
    pub fn find(&self, word: &Word<'_>) -> Result<Place> {
        let is_mark = word.text.chars().count() == 1 && !self.named.contains_key(&fold(word.text));
        let site = match self.site {
            Some(site) if is_mark => site,
            _ => return word.look_up("place", &self.named).copied(),
        };
        match site.marked(word.text, &word.origin)?[..] {
            [location] => Ok(Place {
                position: Point::Mapped(location, None).resting(STANDING),
                heading: Heading::default(),
            }),
            _ => Err(word.error("this mark is on the map more than once", "use another")),
        }
    }

    /// A room's camera: `"follow"`, the follow camera's height, or the place of a fixed one.
    pub fn camera(&self, value: &'v Value) -> Result<RoomCamera> {
        if value.is_table() {
            Ok(RoomCamera::Post(self.place(value)?.position))
        } else if value.is_text() {
            value.choose("camera", &[("follow", RoomCamera::Follow(None))])
        } else {
            Ok(RoomCamera::Follow(Some(value.within(SHORT)?)))
        }
    }
}

/// Reads `start`, `[places]` and `[arrivals]`.
pub(super) fn read<'v>(source: &mut Table<'v>, draft: &mut Draft<'v>) -> Result<()> {
    if let Some(start) = source.value("start") {
        draft.level.start = standing(draft.places.place(start)?, start, &draft.level)?;
    } else if draft.places.site.is_some() {
        return Err(source.missing(
            "start",
            "mark a cell of the map with @, and add `start = \"@\"`",
        ));
    }
    for entry in source.named("places")? {
        let place = draft.places.place(&entry.value)?;
        draft.places.named.insert(entry.name.clone(), place);
    }
    for entry in source.named("arrivals")? {
        let from = draft.level_number(&entry.key.read()?)?;
        let place = standing(
            draft.places.place(&entry.value)?,
            &entry.value,
            &draft.level,
        )?;
        draft.level.arrivals.retain(|(other, _)| *other != from);
        draft.level.arrivals.push((from, place));
    }
    Ok(())
}

fn standing(place: Place, source: &Value, level: &Level) -> Result<Place> {
    let open = !level.grid.spans_at(place.position).is_empty();
    if open && level.room_at(place.position, None).is_some() {
        return Ok(place);
    }
    Err(source.error(
        "nobody can stand here",
        "choose a point in a room, between floor and ceiling",
    ))
}
