//! The built-in characters, played: their clips last as long as the original's were seen to, and
//! their hands are where things are.

use playpen_content::{Detail, Run, Scenario};
use playpen_sim::level::Clip;
use playpen_sim::{Event, State};

use crate::play::{BUILT_IN, column};

const PLAYABLE: [u8; 3] = [1, 2, 6];
const FLOOR: i32 = 1024;

/// A character who faces +z at z 8000, with more `keys` in the arena.
fn scenario(character: u8, pad: &str, keys: &str) -> Scenario {
    let y = FLOOR - if character == 6 { 688 } else { 245 };
    let text = format!(
        "character = {character}\npad = '''{pad}'''\ncamera = {{ heading = 0 }}
         put = {{ position = [8000, {y}, 8000], heading = 0 }}\n[arena]\nfloor = {FLOOR}\n{keys}"
    );
    Scenario::parse("cast.toml", &text).unwrap()
}

fn frames_in(scenario: &Scenario, state: State) -> usize {
    column(scenario, "state")
        .iter()
        .filter(|it| **it == state as i32)
        .count()
}

fn frames_of(scenario: &Scenario, clip: Clip) -> usize {
    column(scenario, "clip")
        .iter()
        .filter(|it| **it == i32::from(clip.0))
        .count()
}

const BALL: &str = "[[objects]]\nname = 'ball'\nprop = 'ball'\nposition = [8000, 768, 8700]";

#[test]
fn a_crouch_is_9_frames_and_35_deep_and_a_landing_7() {
    for character in PLAYABLE {
        let jump = scenario(character, "1 cross\n50 none", "");
        let y = column(&jump, "y");
        assert_eq!(frames_of(&jump, Clip::CROUCH), 9);
        assert_eq!(y[8] - y[0], 35);
        assert!(y[9] < y[8]);
        assert_eq!(frames_in(&jump, State::Land), 7);
        assert_eq!(y[50], y[0]);
    }
}

#[test]
fn a_run_cycle_is_12_frames() {
    for character in PLAYABLE {
        let clips = column(&scenario(character, "40 up", ""), "clip");
        assert_eq!(clips[4..16], clips[16..28]);
        assert_eq!(
            clips[4..16]
                .iter()
                .filter(|it| **it == i32::from(Clip::RUN_2.0))
                .count(),
            6
        );
    }
}

#[test]
fn a_bump_is_13_frames() {
    for character in PLAYABLE {
        let wall = "walls = [[0, 11264, 16384, 12288]]";
        assert_eq!(
            frames_in(&scenario(character, "50 up", wall), State::Bump),
            13
        );
    }
}

#[test]
fn standing_and_fidgeting_never_move_the_body() {
    for character in PLAYABLE {
        let idle = scenario(character, "500 none", "");
        assert!(frames_of(&idle, Clip::FIDGET) > 0 && frames_of(&idle, Clip::FIDGET_2) > 0);
        let y = column(&idle, "y");
        assert!(y.iter().all(|it| *it == y[0]));
    }
}

#[test]
fn every_rise_up_to_a_cell_is_climbed_and_one_of_896_in_15_frames() {
    for character in PLAYABLE {
        for rise in [384, 512, 640, 768, 896, 1024] {
            let ledge = format!("ledges = [[0, 10240, 16384, 20480, {}]]", FLOOR - rise);
            let climb = scenario(character, "16 up\n30 none", &ledge);
            let y = column(&climb, "y");
            let standing = column(&scenario(character, "1 none", ""), "y")[0];
            assert_eq!(y[45], standing - rise, "character {character}, rise {rise}");
            assert!(rise != 896 || frames_in(&climb, State::Climb) == 15);
        }
    }
}

#[test]
fn picking_up_is_25_frames_and_a_throw_lets_go_after_13() {
    let throw = scenario(1, "1 circle\n39 none\n1 triangle\n30 none", BALL);
    assert_eq!(frames_in(&throw, State::PickUp), 25);
    let mut run = Run::start(BUILT_IN.clone(), &throw, Detail::Rules).unwrap();
    let thrown = throw.pad.frames().position(|frame| {
        let events = run.step(frame).unwrap();
        events.iter().any(|event| matches!(event, Event::Thrown(_)))
    });
    assert_eq!(thrown, Some(40 + 13));
}

#[test]
fn a_thing_is_taken_near_the_floor_and_carried_in_front() {
    for (character, ball) in [(1, BALL.into()), (6, BALL.replace("8700", "9700"))] {
        let carry = scenario(character, "1 circle\n40 none", &ball);
        let [x, y, z] = ["ball.x", "ball.y", "ball.z"].map(|field| column(&carry, field));
        let grab = z.iter().position(|it| *it != z[0]).unwrap();
        assert!(
            (100..400).contains(&(FLOOR - y[grab])),
            "{character} takes it at {}",
            y[grab]
        );
        assert!(
            (x[40] - 8000).abs() < 40,
            "{character} holds it at x {}",
            x[40]
        );
        assert!(
            FLOOR - y[40] > 500 && z[40] > 8450,
            "{character} holds it at {} {}",
            y[40],
            z[40]
        );
    }
}

#[test]
fn a_guard_of_any_build_attacks_every_23_frames() {
    for guard in ["tock", "nipper", "marmalade"] {
        let guard = format!(
            "[[objects]]\ncharacter = '{guard}'\nposition = [8000, 500, 9400]\nheading = 2048
             mode = 'guard'\nattacks = true\nreach = 1536\ndamage = 10"
        );
        let health = column(&scenario(1, "90 none", &guard), "health");
        let hits: Vec<usize> = (1..90).filter(|it| health[*it] < health[it - 1]).collect();
        assert!(
            hits.len() >= 3 && hits.windows(2).all(|it| it[1] - it[0] == 23),
            "{guard}: {hits:?}"
        );
    }
}

#[test]
fn the_cry_fills_the_210_frames_for_which_the_world_stops() {
    let thorn = "[[objects]]\nkind = 'frightening'\ndamage = 255\nposition = [8000, 500, 9000]";
    let cry = scenario(1, "260 none", thorn);
    let mut run = Run::start(BUILT_IN.clone(), &cry, Detail::Rules).unwrap();
    let mut poses = Vec::new();
    for frame in cry.pad.frames() {
        let was_crying = run.game().is_crying();
        run.step(frame).unwrap();
        if was_crying && run.game().is_crying() {
            poses.push(run.game().player().joints(run.level()));
        }
    }
    assert_eq!(poses.len(), 210);
    assert_ne!(poses[200], poses[205]);
}
