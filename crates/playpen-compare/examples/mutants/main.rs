//! The half of `cargo xtask mutants` that is linked with the rewritten simulation.
//!
//! It takes a folder of runs and a file of sites' numbers, and prints what became of each site's mutant.
//! The console edition plays each scenario once. A mutant that changes the game's hash on some frame
//! is then compared with that recording, just as `playpen compare` would compare it.

mod levels;
mod port;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;

use lockstep::{Plan, Recording};
use miette::{IntoDiagnostic, Result, bail, ensure};
use playpen_compare::{Options, Subject};
use playpen_content::{Library, Pack};

use self::levels::BuiltOnce;
use self::port::{Mutant, Request, SURVEY};

/// The most that has been seen of a mutant.
enum Fate {
    Unreached,
    Harmless,
    /// Where it first changed the state.
    Missed(String),
    Diverged(String),
    Crashed(String),
}

/// A scenario, as the console edition and the true port played it.
struct Played<'a> {
    library: &'a Arc<dyn Library>,
    plan: &'a Plan,
    recording: Recording,
    /// What the port was asked to do, each with the game's hash after it.
    log: Vec<(Request, u64)>,
}

impl Played<'_> {
    /// What the scenario shows of a mutant whose site it reaches.
    fn try_mutant(&self, site: u32) -> Fate {
        let name = self.plan.name();
        let trial = || {
            let Some(frame) = Mutant::new(self.library, site).first_change(&self.log) else {
                return Fate::Harmless;
            };
            let mut port = Mutant::new(self.library, site);
            match self
                .plan
                .compare(&self.recording, &mut port)
                .map(|outcome| outcome.divergence)
            {
                Ok(None) => Fate::Missed(format!("{name}, from frame {frame}")),
                Ok(Some(divergence)) => {
                    let field = &divergence.differences[0].field;
                    Fate::Diverged(format!("{name}, at frame {} in {field}", divergence.frame))
                }
                Err(error) => Fate::Crashed(error.to_string()),
            }
        };
        panic::catch_unwind(AssertUnwindSafe(trial)).unwrap_or_else(|_| Fate::Crashed(name.into()))
    }
}

fn main() -> Result<()> {
    let [_, runs, list] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("run this by `cargo xtask mutants`");
    };
    let list = std::fs::read_to_string(list).into_diagnostic()?;
    let sites: Result<Vec<u32>, _> = list.lines().map(str::parse).collect();
    let sites = sites.into_diagnostic()?;
    let mut fates: Vec<Fate> = sites.iter().map(|_| Fate::Unreached).collect();

    let library: Arc<dyn Library> = Arc::new(BuiltOnce::new(Pack::built_in()?)?);
    let subject = Subject::new(Arc::clone(&library), Options::default())?;
    let mut entries = subject.scenarios(&[])?;
    entries.extend(subject.scenarios(&[PathBuf::from(runs)])?);
    let cases = entries.iter().map(|entry| subject.case(&entry.open()?));
    let mut cases = cases.collect::<Result<Vec<_>>>()?;
    // The short ones catch most, and cost least.
    cases.sort_by_key(|case| case.plan.pad().len());
    for case in cases {
        let plan = &case.plan;
        let recording = subject.original(&case)?.record(plan)?;
        let mut port = Mutant::new(&library, SURVEY).logging();
        let outcome = plan.compare(&recording, &mut port)?;
        ensure!(
            outcome.verdict().passes(),
            "with no fault planted, {outcome}"
        );
        eprint!("{outcome}");
        let reached = port::take_reached();
        let played = Played {
            library: &library,
            plan,
            recording,
            log: port.into_log(),
        };
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(|_| {}));
        for (&site, fate) in sites.iter().zip(&mut fates) {
            if reached[site as usize] && !matches!(fate, Fate::Diverged(_) | Fate::Crashed(_)) {
                match played.try_mutant(site) {
                    Fate::Harmless | Fate::Missed(_) if matches!(fate, Fate::Missed(_)) => {}
                    seen => *fate = seen,
                }
            }
        }
        panic::set_hook(usual_hook);
    }
    for fate in fates {
        match fate {
            Fate::Unreached => println!("unreached"),
            Fate::Harmless => println!("harmless"),
            Fate::Missed(place) => println!("missed in {place}"),
            Fate::Diverged(place) => println!("diverged in {place}"),
            Fate::Crashed(place) => println!("crashed in {}", place.replace('\n', " ")),
        }
    }
    Ok(())
}
