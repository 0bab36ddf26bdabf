//! A level's `[routes]` and `[spots]`.

use playpen_sim::level::{MAX_OBJECTS, MAX_SPOTS, Shape, Spot, SpotGroupId, Waypoint, WaypointId};
use psx_files::toml::{Entry, OneOrMany, Table, Value, Word};
use psx_files::{Origin, Result, fold};

use super::{Draft, Places};

/// What a walker does at a route's last point.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Loop,
    Return,
    Stop,
}

/// The waypoints that one names as its neighbours, which may be defined after it.
type Links<'v> = Vec<(WaypointId, Vec<Word<'v>>)>;

pub(super) fn read<'v>(source: &mut Table<'v>, draft: &mut Draft<'v>) -> Result<()> {
    let mut links = Links::new();
    for entry in source.named("routes")? {
        add_route(entry, &mut links, draft)?;
    }
    for (waypoint, names) in links {
        let mut neighbours = [None; 4];
        for (slot, name) in neighbours.iter_mut().zip(&names) {
            *slot = Some(*name.look_up("waypoint", &draft.places.waypoints)?);
        }
        draft.level.waypoints[waypoint].neighbours = neighbours;
    }
    for entry in source.named("spots")? {
        let group = spot_group(&entry.value, &draft.places)?;
        let groups = &mut draft.level.spot_groups;
        draft
            .places
            .spots
            .insert(entry.name.clone(), SpotGroupId::new(groups.len()));
        groups.push(group);
        if groups.iter().map(Vec::len).sum::<usize>() > MAX_SPOTS {
            return Err(entry.key.over_limit(
                "there are too many spots",
                format!("keep to {MAX_SPOTS} in all"),
            ));
        }
    }
    Ok(())
}

fn add_route<'v>(entry: &'v Entry, links: &mut Links<'v>, draft: &mut Draft<'v>) -> Result<()> {
    const ENDINGS: [(&str, Ending); 3] = [
        ("loop", Ending::Loop),
        ("return", Ending::Return),
        ("stop", Ending::Stop),
    ];
    let (points, ending): (&[Value], _) = if entry.value.is_table() {
        let ending = |keys: &mut Table<'v>| keys.choose("then", &ENDINGS, Ending::Loop);
        entry
            .value
            .table(|keys| Ok((keys.require("points")?, ending(keys)?)))?
    } else {
        (entry.value.read()?, Ending::Loop)
    };
    if points.is_empty() {
        return Err(entry.value.error(
            "this route has no points",
            "list them: [\"a\", \"b\", [3, 4]]",
        ));
    }
    let first = draft.level.waypoints.len();
    name_waypoint(
        &entry.name,
        &entry.key.origin,
        WaypointId::new(first),
        &mut draft.places,
    )?;
    for point in points {
        add_waypoints(point, links, draft)?;
    }
    let route = &mut draft.level.waypoints[first..];
    let last = route.len() - 1;
    for (index, waypoint) in route.iter_mut().enumerate() {
        let next = match ending {
            _ if index < last => Some(index + 1),
            Ending::Loop => Some(0),
            Ending::Return | Ending::Stop => None,
        };
        let back = match ending {
            Ending::Return => index.checked_sub(1),
            Ending::Loop | Ending::Stop => None,
        };
        for (slot, neighbour) in waypoint
            .neighbours
            .iter_mut()
            .zip(next.into_iter().chain(back))
        {
            *slot = Some(WaypointId::new(first + neighbour));
        }
        waypoint.end |= index == last && ending == Ending::Stop;
    }
    Ok(())
}

fn add_waypoints<'v>(
    source: &'v Value,
    links: &mut Links<'v>,
    draft: &mut Draft<'v>,
) -> Result<()> {
    let mut waypoint = Waypoint::default();
    let (points, (name, next)) = draft.places.points_with(source, |keys| {
        keys.switches([
            ("end", &mut waypoint.end),
            ("wait", &mut waypoint.wait),
            ("random", &mut waypoint.random),
            ("lap", &mut waypoint.lap),
            ("goal", &mut waypoint.goal),
            ("jump", &mut waypoint.jump),
        ])?;
        waypoint.speed_change = keys.within("speed_change", -1..=1, 0)?;
        let has_next = keys.value("next").is_some();
        let next = keys.names("next", waypoint.neighbours.len())?;
        let next = has_next.then_some(next);
        Ok((keys.get::<Word<'v>>("name")?, next))
    })?;
    for point in points {
        let id = WaypointId::new(draft.level.waypoints.len());
        if id.index() == MAX_OBJECTS {
            return Err(source.over_limit(
                "there are too many waypoints",
                format!("keep to {MAX_OBJECTS}"),
            ));
        }
        if let Some(name) = &name {
            name_waypoint(name.text, &name.origin, id, &mut draft.places)?;
        }
        links.extend(next.clone().map(|next| (id, next)));
        draft.level.waypoints.push(Waypoint {
            position: point.resting(0),
            ..waypoint.clone()
        });
    }
    Ok(())
}

fn name_waypoint(
    name: &str,
    origin: &Origin,
    id: WaypointId,
    places: &mut Places<'_>,
) -> Result<()> {
    match places.waypoints.insert(fold(name), id) {
        None => Ok(()),
        Some(_) => Err(origin.error(
            format!("two routes or waypoints are named `{name}`"),
            "rename one",
        )),
    }
}

/// A table's `route`: the name of a route or of a waypoint.
pub(super) fn route(keys: &mut Table<'_>, places: &Places<'_>) -> Result<Option<WaypointId>> {
    let name = keys.get::<Word<'_>>("route")?;
    name.map(|name| name.look_up("route", &places.waypoints).copied())
        .transpose()
}

fn spot_group<'v>(source: &'v Value, places: &Places<'v>) -> Result<Vec<Spot>> {
    /// A chance is a whole percentage, and each spot needs one.
    const MOST: usize = 100;
    let floating = Shape::collectible().outline().hi.y;
    let mut weighted = Vec::new();
    for item in source.read::<OneOrMany<&Value>>()?.0 {
        let (points, (chance, route)) = places.points_with(item, |keys| {
            Ok((keys.within("chance", 1..=MOST, 1)?, route(keys, places)?))
        })?;
        weighted.extend(
            points
                .iter()
                .map(|point| (point.resting(floating), chance, route)),
        );
        if weighted.len() > MOST {
            return Err(item.over_limit("this group has too many spots", format!("keep to {MOST}")));
        }
    }
    if weighted.is_empty() {
        return Err(source.error(
            "this group has no spots",
            "give a mark, or a list of places",
        ));
    }
    let total = weighted.iter().map(|(_, chance, _)| chance).sum::<usize>();
    let mut so_far = 0;
    let spot = |(position, chance, route)| {
        so_far += chance;
        Spot {
            position,
            percent: (100 * so_far / total) as u8,
            route,
        }
    };
    Ok(weighted.into_iter().map(spot).collect())
}
