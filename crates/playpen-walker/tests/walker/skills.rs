//! The levels in `tests/pack`. Each says at its top what it asks for.

use playpen_content::{Detail, Scenario};
use playpen_sim::{Event, Level, State, Ticks};
use psx_pad::Pad;

use crate::{replay, retuned, skills, start, win};

/// Whether a run shows the skill that its level is there for.
type Sign = fn(&[Event], State) -> bool;

fn check(name: &str, sign: Sign) {
    let library = skills();
    let level = library.load(name, Detail::Rules).unwrap();
    for seed in 0..3 {
        let (pad, trail) = win(&level, seed);
        assert_eq!(trail.tries_lost, 0);
        let mut game = start(&level, seed);
        let shown = pad.frames().any(|frame| {
            game.step(&level, frame.pad, frame.dt.into());
            sign(game.events(), game.player().state())
        });
        assert!(shown, "{name} was won some other way");
        let mut scenario = Scenario::of_level(&level);
        (scenario.seed, scenario.pad) = (seed, pad);
        assert_eq!(*replay(&library, &scenario).game(), trail.game);
    }
    for percent in [-10, 10] {
        win(&retuned(&level, percent), 0);
    }
    assert!(!idling_ends_it(&level));
}

fn idling_ends_it(level: &Level) -> bool {
    let mut game = start(level, 0);
    (0..100).for_each(|_| _ = game.step(level, Pad::IDLE, Ticks::FRAME));
    game.exit().is_some()
}

macro_rules! skills {
    ($($test:ident $level:literal $event:pat,)*) => {$(
        #[test]
        fn $test() {
            check($level, |events, _| events.iter().any(|event| matches!(event, $event)));
        }
    )*};
}

skills! {
    it_climbs_ledges_and_takes_ramps "ledges" Event::Climbed(_),
    it_jumps_gaps "gaps" Event::Jumped(_),
    it_opens_doors_and_finds_what_unlocks_them "doors" Event::Used(_),
    it_collects_against_a_clock "coins" Event::Jumped(_),
    it_rides_a_lift "lift" Event::Started(_),
    it_goes_from_raft_to_raft "rafts" Event::Landed(_),
    it_bounces_on_springboards "springs" Event::Tossed(_),
    it_defeats_enemies_by_throwing "fight" Event::Defeated(_),
    it_throws_while_held_in_place "held" Event::Struck(_),
    it_finds_hiders_and_beats_them_home "hiders" Event::Used(_),
    it_delivers_things_through_a_door "deliver" Event::PutDown(_),
    it_builds_a_step "step" Event::PutDown(_),
    it_builds_a_stair_of_three_boxes "stairs" Event::PutDown(_),
    it_becomes_the_character_who_can_get_there "dog" Event::Cut,
    it_passes_guards_and_stuns_a_blocker "guards" Event::Thrown(_),
    it_keeps_to_an_order_and_leaves_a_drop_to_the_last "order" Event::Used(_),
    it_wins_a_race_and_sees_a_friend_home "race" Event::StageBegan(_),
    it_carries_boxes_up_by_half_steps "halfsteps" Event::PutDown(_),
    it_builds_a_stair_of_six_boxes "tall" Event::PutDown(_),
    it_gets_through_a_gate_before_it_shuts "timed" Event::Used(_),
    it_finds_a_bridge_and_a_teleport "bridge" Event::Struck(_),
    it_outlasts_a_chaser "survive" Event::Footstep(..),
    it_steers_the_dog_through_corridors "dogmaze" Event::Jumped(_),
    it_unlocks_a_lift_and_calls_a_ferry "calllift" Event::Used(_),
    it_hops_along_stepping_stones "stones" Event::Jumped(_),
    it_passes_what_swings_spins_and_breaks "swings" Event::Collected(_),
    it_stands_back_from_a_door_that_opens_toward_it "toward" Event::Stopped(_),
    it_picks_up_time_when_the_clock_is_too_short "time" Event::Collected(_),
    it_leads_a_follower "herd" Event::Used(_),
    it_takes_a_lift_to_the_storey_above "storeys" Event::Started(_),
    it_collects_over_a_pit_and_from_a_raft "aircoin" Event::Jumped(_),
}

#[test]
fn it_floats_over_and_under() {
    check("afloat", |_, state| state == State::Float);
}

#[test]
fn it_neither_bumps_nor_slips() {
    let level = skills().load("coins", Detail::Rules).unwrap();
    let mut game = start(&level, 0);
    for frame in win(&level, 0).0.frames() {
        let events = game.step(&level, frame.pad, frame.dt.into());
        assert!(
            !events
                .iter()
                .any(|event| matches!(event, Event::Bumped(_) | Event::Slipped(_)))
        );
    }
}

#[test]
fn it_does_not_keep_a_friend_waiting() {
    // Left alone he would wait for 1500 frames.
    let (pad, _) = win(&skills().load("race", Detail::Rules).unwrap(), 0);
    assert!(pad.len() < 400, "{}", pad.len());
}

#[test]
fn a_seed_always_gives_the_same_run() {
    let level = skills().load("fight", Detail::Rules).unwrap();
    let elsewhere = std::thread::scope(|scope| scope.spawn(|| win(&level, 5).0).join().unwrap());
    assert_eq!(win(&level, 5).0, elsewhere);
}

#[test]
fn the_clock_to_spare_is_what_was_left_of_it() {
    let level = skills().load("coins", Detail::Rules).unwrap();
    let (pad, trail) = win(&level, 0);
    // The clock is 1200 frames, and starts at the end of the first.
    let left = 1200 - (pad.len() - 2);
    assert_eq!(trail.clock_to_spare, Some((left * 100 / 1200) as u8));
}
