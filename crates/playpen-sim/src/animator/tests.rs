//! The animator's rules, on small clips. Each expected value is worked out by hand from the rule.

use std::vec::Vec;

use super::*;
use crate::math::Quaternion;
use crate::tests::yard::{Key, Yard, animate, runs, still};

/// A body's animator by itself, with the height that its root keys have added.
struct Bench {
    level: Level,
    animator: Animator,
    /// Below standing.
    y: i32,
    scaled: bool,
}

fn key(duration: u16, y: i16) -> Key {
    (duration, Cues::NONE, [0, y, 0])
}

impl Bench {
    fn new(clips: &[(Clip, usize, &[Key])]) -> Self {
        let mut level = Yard::new().level;
        clips
            .iter()
            .for_each(|(clip, track, keys)| _ = animate(&mut level, 0, *clip, *track, keys));
        let (animator, y) = Animator::new(Rig::new(&level, CharacterId(0)));
        Self {
            level,
            animator,
            y,
            scaled: false,
        }
    }

    fn ask(&mut self, clip: Clip, speed: i32) -> &mut Self {
        self.animator
            .ask(Rig::new(&self.level, CharacterId(0)), clip, speed);
        self
    }

    fn step(&mut self) -> Played {
        let stance = Stance {
            above_standing: -self.y,
            heading: Heading::new(1024),
            scaled: self.scaled,
        };
        let played =
            self.animator
                .step(Rig::new(&self.level, CharacterId(0)), Ticks::FRAME, stance);
        self.y += played.root.y;
        played
    }

    fn watch<T>(&mut self, steps: usize, read: impl Fn(&Self, Played) -> T) -> Vec<T> {
        let step = |_| {
            let played = self.step();
            read(self, played)
        };
        (0..steps).map(step).collect()
    }

    fn heights(&mut self, steps: usize) -> Vec<i32> {
        self.watch(steps, |bench, _| bench.y)
    }

    /// A track's frame, counted from its animation's first.
    fn frame(&self, track: usize) -> i16 {
        let first = self.level.characters[0]
            .animation(self.animator.tracks[track].clip, track)
            .unwrap()
            .first;
        self.animator.tracks[track].current - first as i16
    }
}

#[test]
fn a_new_body_starts_on_the_idles_second_frame_with_the_first_ones_height() {
    let bench = Bench::new(&[(Clip::IDLE, 0, &[key(10, 7), key(30, 0)])]);
    assert_eq!(
        (bench.y, bench.frame(0), bench.animator.tracks[0].left),
        (7, 1, 30)
    );
    assert_eq!(bench.animator.tracks[1].clip, Clip::NONE);
}

#[test]
fn an_ask_starts_at_the_next_step_and_restarts_a_clip_that_is_playing() {
    let mut bench = Bench::new(&[]);
    bench.heights(3);
    assert_eq!(
        (
            bench.ask(Clip::IDLE, ONE).frame(0),
            bench.animator.tracks[0].phase
        ),
        (4, TrackPhase::Asked)
    );
    assert_eq!(bench.watch(2, |bench, _| bench.frame(0)), [1, 2]);
}

#[test]
fn the_height_bobs_by_each_keys_share_rounded_toward_zero() {
    let mut bench = Bench::new(&[(Clip::RUN, 0, &[key(10, 0), key(30, -20), key(30, 20)])]);
    assert_eq!(
        bench.ask(Clip::RUN, ONE).heights(7),
        [0, -6, -13, -20, -14, -7, 0]
    );
}

#[test]
fn a_first_frame_glides_from_where_the_body_is_to_its_own_key() {
    let mut bench = Bench::new(&[
        (Clip::IDLE, 0, &[key(40, 0); 2]),
        (Clip::LAND, 0, &[key(40, 30), key(99, 0)]),
    ]);
    bench.y = -154;
    assert_eq!(
        bench.ask(Clip::LAND, ONE).heights(5),
        [-108, -62, -16, 30, 30]
    );
}

#[test]
fn a_first_frame_after_a_shorter_one_loses_their_ratio_on_every_pass() {
    let mut bench = Bench::new(&[(Clip::LAND, 0, &[key(45, 0), key(99, 0)])]);
    assert_eq!(
        bench
            .ask(Clip::LAND, ONE)
            .watch(3, |bench, _| bench.animator.tracks[0].left),
        [31, 17, 3]
    );
}

#[test]
fn the_rest_of_a_clip_that_ends_in_the_same_step_stays_on_top_of_the_gap() {
    let idle: &[Key] = &[key(10, 0), key(500, 0)];
    let mut bench = Bench::new(&[
        (Clip::IDLE, 0, idle),
        (Clip::LAND, 0, &[key(10, 0), key(15, 30)]),
    ]);
    // The last 5 ticks add 11 to the 19, but the gap of -19 is taken without them.
    assert_eq!(bench.ask(Clip::LAND, ONE).heights(5), [0, 19, 21, 11, 11]);
}

#[test]
fn a_clip_that_starts_with_no_time_left_takes_its_gap_next_step_rest_included() {
    let idle: &[Key] = &[key(10, 0), key(500, 0)];
    let mut bench = Bench::new(&[
        (Clip::IDLE, 0, idle),
        (Clip::LAND, 0, &[key(10, 0), key(20, 30)]),
    ]);
    assert_eq!(bench.ask(Clip::LAND, ONE).heights(5), [0, 15, 30, 0, 0]);
}

#[test]
fn only_a_travelling_clip_moves_the_body_sideways_and_others_bodies_scale_their_keys() {
    let keys: &[Key] = &[key(10, 0), (10, Cues::NONE, [0, 561, 100])];
    let mut bench = Bench::new(&[(Clip::BUMP, 0, keys), (Clip::LAND, 0, keys)]);
    let second = |bench: &mut Bench, clip| {
        bench
            .ask(clip, ONE)
            .watch(2, |_, played| played.root.to_array())[1]
    };
    assert_eq!(
        [
            second(&mut bench, Clip::BUMP),
            second(&mut bench, Clip::LAND)
        ],
        [[100, 561, 0], [0, 561, 0]]
    );
    bench.scaled = true;
    assert_eq!(second(&mut bench, Clip::BUMP), [43, 244, 0]);
}

#[test]
fn clips_hand_on_loop_reverse_or_hold() {
    let clips = |clip, steps| {
        runs(
            &Bench::new(&[])
                .ask(clip, ONE)
                .watch(steps, |bench, _| bench.animator.clip().0),
        )
    };
    assert_eq!(clips(Clip::RUN, 13), [(3, 5), (4, 6), (3, 2)]);
    assert_eq!(clips(Clip::SLIP, 30), [(45, 9), (46, 21)]);
    assert_eq!(clips(Clip::LAND, 9), [(8, 6), (0, 3)]);
    let frames = |clip| {
        Bench::new(&[])
            .ask(clip, ONE)
            .watch(8, |bench, _| bench.frame(0))
    };
    assert_eq!(frames(Clip::WAIT), [1, 2, 3, 0, 1, 2, 3, 0]);
    assert_eq!(frames(Clip::SKID), [1, 2, 3, 2, 1, 0, 1, 2]);
}

#[test]
fn cues_are_raised_when_their_frame_runs_out_and_again_while_it_is_held() {
    let mut bench = Bench::new(&[(Clip::FALL, 0, &[key(10, 0), (20, Cues::GRAB, [0; 3])])]);
    assert_eq!(
        bench
            .ask(Clip::FALL, ONE)
            .watch(4, |_, played| played.cues.has(Cues::GRAB)),
        [false, false, true, true]
    );
}

#[test]
fn an_upper_ask_leaves_the_base_alone_and_its_speed_outlasts_it() {
    let mut bench = Bench::new(&[(Clip::IDLE, 0, &still(99)), (Clip::THROW, 1, &still(4))]);
    let rows = bench.ask(Clip::THROW, 2 * ONE).watch(3, |bench, played| {
        (bench.frame(0), played.cues.has(Cues::UPPER_DONE))
    });
    assert_eq!(rows, [(3, false), (5, true), (7, false)]);
    assert_eq!(bench.animator.tracks[1].clip, Clip::IDLE);
}

#[test]
fn the_other_tracks_follow_the_base_or_the_upper_track_where_it_has_a_part_for_them() {
    let idle = still(8);
    let mut bench = Bench::new(&[
        (Clip::IDLE, 1, &idle),
        (Clip::IDLE, 2, &idle),
        (Clip::RUN, 1, &idle),
        (Clip::RUN, 2, &idle),
        (Clip::CARRY, 2, &idle),
    ]);
    let state = |bench: &Bench| {
        [0, 1, 2].map(|track| (bench.animator.tracks[track].clip.0, bench.frame(track)))
    };
    bench.ask(Clip::RUN, ONE).heights(2);
    assert_eq!(state(&bench), [(3, 2); 3]);
    bench.ask(Clip::CARRY, ONE).heights(1);
    assert_eq!(state(&bench), [(3, 3), (19, 1), (19, 1)]);
    bench.ask(Clip::PUT_DOWN, ONE).heights(1);
    assert_eq!(bench.animator.tracks[1].clip, Clip::PUT_DOWN);
}

#[test]
fn the_fidgets_take_turns_after_1200_ticks_of_standing() {
    let mut bench = Bench::new(&[(Clip::FIDGET, 0, &still(5)), (Clip::FIDGET_2, 0, &still(5))]);
    let clips = runs(&bench.watch(255, |bench, _| bench.animator.clip().0));
    assert_eq!(clips, [(0, 119), (23, 5), (0, 119), (24, 5), (0, 7)]);
}

#[test]
fn a_missing_clip_ends_at_once_and_a_loop_that_takes_no_time_does_not_hang() {
    let mut bench = Bench::new(&[(Clip::WAIT, 0, &[key(0, 0); 2])]);
    assert!(bench.ask(Clip::BITE, ONE).step().cues.has(Cues::BASE_DONE));
    assert_eq!(bench.ask(Clip::WAIT, ONE).heights(2), [0, 0]);
}

#[test]
fn a_channel_blends_between_keys_and_keeps_its_last_value_when_no_track_keys_it() {
    let mut bench = Bench::new(&[]);
    let first = bench.level.animations.frames().len() as u16;
    for (duration, y) in [(10, 0), (20, 400)] {
        bench.level.animations.push_frame(
            duration,
            Cues::NONE,
            [0; 3],
            [(5, Quaternion([0, y, 0, 4076]))],
        );
    }
    bench.level.characters[0].set_animation(Clip::LAND, 0, Animation { first, count: 2 });
    let y = |bench: &Bench, _| {
        bench
            .animator
            .pose
            .rotation(Rig::new(&bench.level, CharacterId(0)), 5)
            .0[1]
    };
    assert_eq!(
        bench.ask(Clip::LAND, ONE).watch(5, y),
        [0, 200, 200, 200, 200]
    );
}
