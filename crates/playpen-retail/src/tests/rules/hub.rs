//! The hub, and the way from level to level.

use std::sync::Arc;

use playpen_content::{Run, Scenario};
use playpen_stand_in::{Poke, at};

use super::*;

#[test]
fn the_hubs_gated_entrances_work_once_level_15_has_been_started() {
    let mut hub = StandIn::new(1, 1);
    for (room, (kind, to)) in
        (1..).zip([(572, 2), (441, 3), (105, 4), (473, 6), (836, 15), (881, 15)])
    {
        hub.add(kind, PROP, room).entrance = Some(LevelNumber(to));
    }
    hub.someone(9, 6, 40);
    let leaves = |mut play: Play, room| {
        play.work(middle(room));
        play.game.exit().and_then(|it| it.to).map(|it| it.0)
    };
    let new = Play::new(&hub);
    assert_eq!(
        [1, 2, 3, 4, 5].map(|room| leaves(new.clone(), room)),
        [Some(2), None, None, None, None]
    );
    let later = new.again(Play::new(&balloons()).game.progress().clone());
    assert_eq!(
        [2, 3, 4, 5].map(|room| leaves(later.clone(), room)),
        [3, 4, 6, 15].map(Some)
    );
}

#[test]
fn only_the_first_visit_gives_a_piece() {
    let first = Play::new(&StandIn::new(1, 1));
    let second = first.again(first.game.progress().clone());
    assert_eq!(
        [first, second].map(|it| it.game.progress().pieces.count_ones()),
        [1, 1]
    );
}

#[test]
fn the_win_that_brings_the_twelfth_piece_leads_to_the_finale() {
    let mut progress = Progress::seeded(0);
    progress.pieces = 0x7ff;
    let mut play = Play::new(&StandIn::new(5, 3)).again(progress);
    play.enter(38);
    assert_eq!(play.game.exit().unwrap().to, Some(LevelNumber(7)));
}

#[test]
fn the_dog_leads_the_trigger_list_follows_on_its_leash_and_sleeps_when_left() {
    let mut hub = StandIn::new(1, 1);
    hub.someone(9, 6, 1);
    hub.add(572, PROP, 9).entrance = Some(LevelNumber(2));
    let mut play = Play::new(&hub);
    let dog = play.id(9);
    assert_eq!(play.game.trigger_list(), [dog, play.id(572)]);
    play.wait(5);
    assert!((play.present(9)[0] - middle(0)).rough_flat_length() < 3000);
    play.enter(8);
    assert!(!play.game.object(dog).is_awake());
}

#[test]
fn a_campaign_goes_from_the_hub_through_a_level_and_back_beside_its_entrance() {
    let (mut hub, mut space) = (StandIn::new(1, 1), StandIn::new(5, 3));
    hub.add(828, PROP, 3).entrance = Some(LevelNumber(5));
    space.character(1);
    let mut press = space.press();
    // Both levels have their characters' animations in the same order, so they share the tables.
    hub.character(3);
    press.files.extend(hub.press().files);
    let beside = middle(3) + Vec3::ahead(2000);
    press
        .text
        .words(at(0x800b_8718) + 16 * 5, &beside.to_array());
    let library = Arc::new(crate::tests::open(&press));
    let mut run = Run::start(library, &Scenario::of_campaign(), Detail::Rules).unwrap();
    let visit = |run: &mut Run, position: Vec3, pad: &str| {
        let (level, heading) = (Arc::clone(run.level()), Heading::default());
        run.game_mut().put(&level, Place { position, heading });
        run.play(&pad.parse().unwrap()).unwrap();
        (
            run.level().number.0,
            run.game().progress().pieces.count_ones(),
        )
    };
    let door = middle(3) - Vec3::ahead(750);
    assert_eq!(visit(&mut run, door, "3 none\n1 triangle\n40 none"), (5, 1));
    visit(&mut run, middle(30), "3 none");
    assert_eq!(visit(&mut run, middle(28), "240 none"), (1, 1), "lost");
    assert_eq!(run.game().player().position().flat(), beside.flat());
    assert_eq!(visit(&mut run, door, "3 none\n1 triangle\n40 none"), (5, 1));
    assert_eq!(visit(&mut run, middle(38), "3 none"), (1, 2), "won");
}
