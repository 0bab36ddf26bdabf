//! The engine with one fault switched on. `xtask/src/mutants/switch.rs` reads the statics.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use lockstep_port::{Frame, Parameter, Port, Result, Value};
use playpen_compare::Engine;
use playpen_content::Library;

/// In the place of a site's number: none is on, and each notes that it was reached.
pub const SURVEY: u32 = u32::MAX;
/// In the place of a site's number: none is on.
pub const NONE: u32 = u32::MAX - 1;
/// Far more turns of loops than any request takes.
const FUEL: u32 = 20_000_000;

#[unsafe(no_mangle)]
static MUTANT: AtomicU32 = AtomicU32::new(NONE);
#[unsafe(no_mangle)]
static MUTANT_REACHED: [AtomicBool; 1 << 16] = [const { AtomicBool::new(false) }; 1 << 16];
#[unsafe(no_mangle)]
static MUTANT_FUEL: AtomicU32 = AtomicU32::new(u32::MAX);

/// Whether each site has been reached since this was last called.
pub fn take_reached() -> Vec<bool> {
    MUTANT_REACHED
        .iter()
        .map(|site| site.swap(false, Relaxed))
        .collect()
}

/// Does `work` with this site's fault planted.
pub fn with_mutant<T>(site: u32, work: impl FnOnce() -> T) -> T {
    /// Puts the switch and the fuel back, even after a panic.
    struct Before {
        site: u32,
        fuel: u32,
    }
    impl Drop for Before {
        fn drop(&mut self) {
            MUTANT.store(self.site, Relaxed);
            MUTANT_FUEL.store(self.fuel, Relaxed);
        }
    }
    let _before = Before {
        site: MUTANT.swap(site, Relaxed),
        fuel: MUTANT_FUEL.swap(FUEL, Relaxed),
    };
    work()
}

/// A request that changes the game.
pub enum Request {
    Reset(Vec<Parameter>),
    Step(Frame),
    Set(Vec<(String, Value)>),
    Call(String, Vec<Value>),
}

/// The fault is on only while the game is played, and never while its fields or its hash are read.
pub struct Mutant {
    engine: Engine,
    site: u32,
    log: Option<Vec<(Request, u64)>>,
}

impl Mutant {
    pub fn new(library: &Arc<dyn Library>, site: u32) -> Self {
        let engine = Engine::new(Arc::clone(library));
        Self {
            engine,
            site,
            log: None,
        }
    }

    /// Keeps each request, with the game's hash after it.
    pub fn logging(mut self) -> Self {
        self.log = Some(Vec::new());
        self
    }

    pub fn into_log(self) -> Vec<(Request, u64)> {
        self.log.unwrap_or_default()
    }

    /// Makes the requests of a log, and gives the first frame after which the hash is another.
    pub fn first_change(mut self, log: &[(Request, u64)]) -> Option<usize> {
        let mut frame = 0;
        for (request, hash) in log {
            frame += usize::from(matches!(request, Request::Step(_)));
            if self.obey(request).and_then(|_| self.hash()).ok() != Some(*hash) {
                return Some(frame);
            }
        }
        None
    }

    fn hash(&mut self) -> Result<u64> {
        let game = self.engine.run()?.game();
        Ok(with_mutant(NONE, || game.state_hash()))
    }

    fn obey(&mut self, request: &Request) -> Result<Value> {
        let engine = &mut self.engine;
        let nothing = |()| Value::NONE;
        match request {
            Request::Reset(parameters) => {
                with_mutant(self.site, || engine.reset(parameters)).map(nothing)
            }
            Request::Step(frame) => with_mutant(self.site, || engine.step(*frame)).map(nothing),
            Request::Set(values) => engine.set(values).map(nothing),
            Request::Call(action, arguments) => {
                with_mutant(self.site, || engine.call(action, arguments))
            }
        }
    }

    fn serve(&mut self, request: Request) -> Result<Value> {
        let answer = self.obey(&request)?;
        if let Some(mut log) = self.log.take() {
            log.push((request, self.hash()?));
            self.log = Some(log);
        }
        Ok(answer)
    }
}

impl Port for Mutant {
    fn reset(&mut self, parameters: &[Parameter]) -> Result<()> {
        self.serve(Request::Reset(parameters.to_vec())).map(drop)
    }

    fn step(&mut self, frame: Frame) -> Result<()> {
        self.serve(Request::Step(frame)).map(drop)
    }

    fn get(&mut self, fields: &[String]) -> Result<Vec<Value>> {
        with_mutant(NONE, || self.engine.get(fields))
    }

    fn set(&mut self, values: &[(String, Value)]) -> Result<()> {
        self.serve(Request::Set(values.to_vec())).map(drop)
    }

    fn call(&mut self, action: &str, arguments: &[Value]) -> Result<Value> {
        self.serve(Request::Call(action.into(), arguments.to_vec()))
    }
}
