//! The order in which to collect many things.

use playpen_sim::level::{Condition, Count};
use playpen_sim::{Game, Level};

use crate::goals::Errand;
use crate::guide::seeds;
use crate::map::{Field, Limits, Map, Seed};

/// What a leg with no way is counted as.
const IMPASSABLE: u64 = 1 << 32;

/// The errands in the order that makes as many as are needed quickest, and how many nodes that took to find.
pub fn order(level: &Level, map: &Map, game: &Game, errands: &[Errand]) -> (Vec<Errand>, usize) {
    let seeds_of = |errand| seeds(level, map, game, errand);
    let seeds: Vec<_> = errands.iter().map(seeds_of).collect();
    let cheapest = |seeds: &Vec<Seed>| {
        let mut best = seeds.clone();
        best.sort_by_key(|(id, cost)| (*cost, *id));
        best.truncate(12);
        best
    };
    let stands: Vec<_> = seeds.iter().map(cheapest).collect();
    let mut effort = 0;
    // For each errand, the cost from each other and, last, from the player.
    let mut costs: Vec<Vec<u64>> = Vec::new();
    for seeds in &seeds {
        let field = Field::new(map, seeds, &Limits::default(), None);
        effort += field.effort;
        let cost_from = |stand: &Vec<Seed>| stand.iter().find_map(|(id, _)| field.cost(*id));
        let from_player = field.locate(map, game).map(|(_, cost)| cost);
        let from = stands.iter().map(cost_from).chain([from_player]);
        costs.push(
            from.map(|cost| cost.map_or(IMPASSABLE, u64::from))
                .collect(),
        );
    }
    let quota = quota(level, game, errands);
    let tour = shortest(errands.len(), quota, |from, to| costs[to][from]);
    let ordered = tour.into_iter().map(|index| errands[index].clone());
    (ordered.collect(), effort)
}

/// How many of the things must be collected, as far as the rules' counts tell.
fn quota(level: &Level, game: &Game, errands: &[Errand]) -> usize {
    let conditions = level.rules.rules.iter().flat_map(|rule| &rule.conditions);
    let lacking = conditions.filter_map(|condition| {
        let Condition::AtLeast(count @ Count::Done(group), least) = condition else {
            return None;
        };
        let mut subjects = errands.iter().filter_map(Errand::subject);
        let covers = subjects.all(|id| group.contains(&id));
        covers.then(|| least - game.count(level, count))
    });
    let most = lacking.max().filter(|most| *most > 0);
    most.map_or(errands.len(), |most| most as usize)
}

/// A short path from `count`, which is the start, through `quota` of the stops `0..count`; then the rest.
///
/// It goes nearest first, and then reverses and moves stretches for as long as that helps.
fn shortest(count: usize, quota: usize, cost: impl Fn(usize, usize) -> u64) -> Vec<usize> {
    let mut tour: Vec<usize> = (0..count).collect();
    for place in 0..count {
        let from = place.checked_sub(1).map_or(count, |last| tour[last]);
        let nearest = (place..count).min_by_key(|next| cost(from, tour[*next]));
        tour.swap(place, nearest.unwrap_or(place));
    }
    let length = |tour: &[usize]| -> u64 {
        let legs = std::iter::once(&count).chain(tour).zip(tour).take(quota);
        legs.map(|(from, to)| cost(*from, *to)).sum()
    };
    let mut best = length(&tour);
    let mut trial = tour.clone();
    loop {
        let before = best;
        for (first, last) in (0..quota.min(count)).flat_map(|a| (a + 1..count).map(move |b| (a, b)))
        {
            for change in 0..7 {
                let stretch = &mut trial[first..=last];
                match change {
                    0 => stretch.reverse(),
                    1..=3 => stretch.rotate_left(change % stretch.len()),
                    _ => stretch.rotate_right((change - 3) % stretch.len()),
                }
                match length(&trial) {
                    shorter if shorter < best => {
                        best = shorter;
                        tour.copy_from_slice(&trial);
                    }
                    _ => trial.copy_from_slice(&tour),
                }
            }
        }
        if best == before {
            return tour;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_a_line(stops: &[i64], quota: usize) -> Vec<i64> {
        let at = |index: usize| stops.get(index).copied().unwrap_or(0);
        let tour = shortest(stops.len(), quota, |from, to| at(from).abs_diff(at(to)));
        tour.into_iter().take(quota).map(at).collect()
    }

    #[test]
    fn the_short_side_is_cleared_first_though_it_is_not_the_nearest() {
        assert_eq!(on_a_line(&[1, 3, 20, -2], 4), [-2, 1, 3, 20]);
    }

    #[test]
    fn a_cluster_beats_a_nearer_stray_when_only_some_are_needed() {
        assert_eq!(on_a_line(&[-3, 5, 6, 7], 3), [5, 6, 7]);
    }

    #[test]
    fn a_drop_with_no_way_back_is_left_to_the_last() {
        let cost = |from: usize, to: usize| match (from, to) {
            (0, _) => IMPASSABLE,
            (_, 0) => 1,
            _ => 10,
        };
        assert_eq!(shortest(3, 3, cost)[2], 0);
    }
}
