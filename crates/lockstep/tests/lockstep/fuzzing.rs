use std::num::NonZeroUsize;

use lockstep::{Fuzz, Fuzzed};

use crate::ball::*;

const SCENARIO: &str =
    "# The old run.\nstart = 5\npad = '50 right'\n[compare]\nsteps = 'put(9)'\nsees = 'x > 100'";

fn fuzz(fault: Fault, threads: usize, seed: u64) -> Fuzzed {
    let mut fuzz = Fuzz::new(6);
    (fuzz.threads, fuzz.seed) = (NonZeroUsize::new(threads).unwrap(), seed);
    let new_port = || Ok(Box::new(Ball::with(fault)) as _);
    fuzz.run(&original(), &plan("", SCENARIO), &new_port, &|| {})
        .unwrap()
}

#[test]
fn random_pads_agree_with_a_true_port_whether_or_not_it_can_save() {
    for fault in [Fault::None, Fault::Forgetful] {
        let fuzzed = fuzz(fault, 2, 1);
        assert_eq!(
            (fuzzed.pads, fuzzed.frames, fuzzed.finding.is_none()),
            (6, 600, true)
        );
    }
}

#[test]
fn a_fault_is_found_and_shrunk_to_a_scenario_that_repeats_it() {
    for (fault, pad, place) in [
        (Fault::SlowLeft, "1 left\n", (1, vec!["x"])),
        (Fault::DoubleJump, "2 cross\n", (2, vec!["y", "vy"])),
    ] {
        let finding = fuzz(fault, 2, 1).finding.unwrap();
        assert_eq!(finding.pad.to_string(), pad);
        assert_eq!(found(&compare(&finding.scenario, fault)), Some(place));
        assert_eq!(found(&compare(&finding.scenario, Fault::None)), None);
        assert!(finding.scenario.contains("put(9)") && !finding.scenario.contains("old run"));
    }
}

#[test]
fn the_seed_alone_decides_what_is_found() {
    let find = |threads, seed| {
        let fuzzed = fuzz(Fault::DoubleJump, threads, seed);
        (fuzzed.pads, fuzzed.finding.unwrap().found_after)
    };
    assert_eq!(find(1, 7), find(3, 7));
    assert!((8..12).any(|seed| find(1, seed) != find(1, 7)));
}

#[test]
fn random_pads_are_held_to_the_checks_of_a_plain_comparison() {
    let run = |amendment: &str| {
        let new_port = || Ok(Box::new(Ball::default()) as _);
        Fuzz::new(2).run(
            &original(),
            &plan(amendment, "pad = '1 none'"),
            &new_port,
            &|| {},
        )
    };
    assert_says(
        run("fields.ghost = 'none'").unwrap_err(),
        &["`ghost` was `none` on both sides"],
    );
    assert_says(
        run("frame.after = 'stop \"late\"'").unwrap_err(),
        &["random pad 1", "stopped the run early: late"],
    );
    assert_eq!(
        run("fuzz.buttons = 'left, right'").unwrap().to_string(),
        "2 random pads, 200 frames, 4 fields; 2 never changed (vy, y)"
    );
}
