//! The whole retail suite. Its profile is untried, so one scenario's error must not hide the others' results.

use indicatif::ProgressBar;
use lockstep::Scenario;
use miette::miette;
use playpen_compare::Bench;
use rayon::prelude::*;

use super::looking::Looking;
use super::results;
use crate::output::{Answer, tell};

pub fn run(
    bench: &Bench<'_>,
    looking: &Looking,
    scenarios: &[Scenario],
    as_json: bool,
) -> miette::Result<Answer> {
    let bar = ProgressBar::new(scenarios.len() as u64);
    let play = |scenario: &Scenario| -> miette::Result<_> {
        let case = bench.subject.case(scenario);
        let played = case.and_then(|case| Ok((bench.compare(&case, None)?, case)));
        bar.inc(1);
        played
    };
    // The first asks for little but a boot. If that fails, so would the rest, and slowly.
    let (first, rest) = scenarios.split_at(1);
    let mut outcomes = vec![Ok(play(&first[0]).inspect_err(|_| bar.finish_and_clear())?)];
    outcomes.par_extend(rest.par_iter().with_max_len(1).map(play));
    bar.finish_and_clear();

    let (mut sections, mut cases, mut unanswered) = (Vec::new(), Vec::new(), Vec::new());
    for (outcome, scenario) in outcomes.into_iter().zip(scenarios) {
        match outcome {
            Ok((section, case)) => {
                sections.push(section);
                cases.push(case);
            }
            Err(error) => {
                tell(format_args!(
                    "{} gave no answer:\n{error:?}",
                    scenario.name()
                ));
                unanswered.push(scenario.name());
            }
        }
    }
    results::print_all(&sections, &unanswered, cases[0].plan.note(), as_json)?;
    let answer = looking.follow_up(bench.subject, &cases, &sections)?;
    match unanswered.first() {
        None => Ok(answer),
        Some(name) => Err(miette!(
            help = format!(
                "each one's error is above; to play one alone, name it, as in `compare {name}`"
            ),
            "{} of {} scenarios gave no answer",
            unanswered.len(),
            scenarios.len()
        )),
    }
}
