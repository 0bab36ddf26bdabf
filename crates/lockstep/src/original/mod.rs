//! The original: an image, booted and played as a plan says.

mod cache;
mod identity;
mod replica;
mod trace;
mod why;

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lockstep_port::Picture;
use psx_oracle::{Image, Snapshot};
use psx_pad::{Frame, Script};
use xxhash_rust::xxh3::Xxh3;

pub use self::cache::Cache;
pub use self::replica::Replica;
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::recording::{Event, Recording};
use crate::session::{Flow, Guest, Halt, Session, State};

/// Takes what scripts `log` and what the program prints, a line at a time.
pub(crate) type Log = dyn Fn(&str) + Send + Sync;

/// A boot as bytes, once somebody has made it.
type Booted = Arc<Mutex<Option<Arc<[u8]>>>>;

/// The most boots kept in memory, at about 4 MB each.
const BOOTS_KEPT: usize = 16;

/// A PlayStation program to compare a port with. Threads may share one.
pub struct Original {
    name: String,
    image: Image,
    path: Option<PathBuf>,
    content_key: OnceLock<u128>,
    /// Whether it must be what a profile's `[recognise]` says.
    is_checked: bool,
    cache: Option<Cache>,
    log: Option<Box<Log>>,
    boots: Mutex<HashMap<u128, Booted>>,
}

impl fmt::Debug for Original {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Original({})", self.name)
    }
}

impl Original {
    /// An original from an image at hand. `name` is for messages.
    pub fn new(name: &str, image: Image) -> Self {
        Self {
            name: name.to_owned(),
            image,
            path: None,
            content_key: OnceLock::new(),
            is_checked: true,
            cache: None,
            log: None,
            boots: Mutex::default(),
        }
    }

    /// Opens a disc image or a PS-X EXE.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let original = Self::new(&path.to_string_lossy(), Image::open(path)?);
        Ok(Self {
            path: Some(path.to_owned()),
            ..original
        })
    }

    /// The program.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Plays it whatever a profile's `[recognise]` says, as a patched copy needs.
    #[must_use]
    pub fn unchecked(self) -> Self {
        Self {
            is_checked: false,
            ..self
        }
    }

    /// Keeps boots in `cache`, for later runs.
    #[must_use]
    pub fn cached_in(self, cache: Cache) -> Self {
        Self {
            cache: Some(cache),
            ..self
        }
    }

    /// Gives `log` what scripts `log` and what the program prints, a line at a time.
    #[must_use]
    pub fn logging_to(self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            log: Some(Box::new(log)),
            ..self
        }
    }

    /// Plays the original's side of `plan`.
    ///
    /// A failed boot is an error here. A later failure ends the recording, and is given by whatever
    /// uses the recording and gets that far.
    pub fn record(&self, plan: &Plan) -> Result<Recording> {
        let mut session = self.boot(plan)?;
        let played = session.scenario();
        let failure = conclude(&mut session, played)
            .and_then(|()| session.check_seen())
            .err();
        let failure = failure.map(|error| blame(&session, error));
        Ok(Recording {
            events: session.events,
            digests: plan.digests,
            failure,
        })
    }

    /// A console at power-on.
    fn power_on<'p>(&'p self, plan: &'p Plan) -> Session<'p> {
        let guest = Guest::new(&self.image, &plan.rules, NonZeroU8::MIN);
        Session::new(plan, guest, self.log.as_deref())
    }

    /// A console at the first frame boundary: from memory, from the cache, or by booting it.
    fn boot<'p>(&'p self, plan: &'p Plan) -> Result<Session<'p>> {
        let mut session = self.power_on(plan);
        if self.is_checked {
            identity::recognise(&self.name, &self.image, &mut session)?;
        }
        let booted = {
            let mut boots = self.boots.lock().unwrap_or_else(PoisonError::into_inner);
            if boots.len() >= BOOTS_KEPT && !boots.contains_key(&plan.boot_key) {
                boots.clear();
            }
            Arc::clone(boots.entry(plan.boot_key).or_default())
        };
        // Held throughout, so that threads which want one boot wait for the first of them.
        let mut booted = booted.lock().unwrap_or_else(PoisonError::into_inner);
        let cache = self
            .cache
            .as_ref()
            .map(|cache| (cache, self.cache_key(plan)));
        let known = booted.clone().or_else(|| {
            cache
                .and_then(|(cache, key)| cache.load(key))
                .map(Arc::from)
        });
        *booted = known.filter(|bytes| session.resume(bytes).is_some());
        if booted.is_none() {
            let overclock = session.overclock()?;
            session.guest = Guest::new(&self.image, &plan.rules, overclock);
            session.boot()?;
            *booted = session.to_bytes().map(Arc::from);
            if let (Some((cache, key)), Some(bytes)) = (cache, &*booted)
                && let (Err(error), Some(log)) = (cache.store(key, bytes), &self.log)
            {
                log(&format!("the boot could not be cached: {error}"));
            }
        }
        session.guest.set_drawing(plan.rules.machine.draw);
        Ok(session)
    }

    fn cache_key(&self, plan: &Plan) -> u128 {
        let content = self
            .content_key
            .get_or_init(|| identity::content_key(&self.image, self.path.as_deref()));
        let mut hasher = Xxh3::new();
        (
            content,
            plan.boot_key,
            psx_oracle::BUILD,
            env!("LOCKSTEP_BUILD"),
        )
            .hash(&mut hasher);
        hasher.digest128()
    }

    /// The session just before `frame`, and the input that the frame is to be given.
    fn pause_before<'p>(
        &'p self,
        plan: &'p Plan,
        frame: u32,
        draw: bool,
    ) -> Result<(Session<'p>, Frame)> {
        let mut session = self.boot(plan)?;
        session.guest.set_drawing(draw || plan.rules.machine.draw);
        session.pause_before = Some(frame);
        match session.scenario() {
            Err(Halt::Paused(given)) => Ok((session, given)),
            Err(Halt::Error(error)) => Err(blame(&session, error)),
            Ok(()) | Err(Halt::Stop(_)) => Err(Error::new(
                format!("{} has no frame {frame}", plan.name()),
                format!("its frames are 1 to {}", session.frames()),
            )),
        }
    }

    /// The screen that shows `frame`. Drawing is left out of comparisons, so this plays the scenario again.
    pub fn screen(&self, plan: &Plan, frame: u32) -> Result<Picture> {
        let (mut session, given) = self.pause_before(plan, frame, true)?;
        session.play_original(given)?;
        Ok(session.screen()?)
    }

    /// Plays up to the start of `frame`, and hands the console to the first debugger that connects.
    ///
    /// The hooks go on acting, the frame's input stays held, and the debugger gets control again at
    /// each frame boundary that is an address.
    pub fn debug(
        &self,
        plan: &Plan,
        frame: u32,
        listener: &psx_oracle::gdb::Listener,
    ) -> Result<()> {
        let (mut session, given) = self.pause_before(plan, frame, true)?;
        Ok(session.debug(given, listener)?)
    }

    /// The state after the scenario's steps, from which any number of pads can be played.
    pub(crate) fn prepare<'p>(&'p self, plan: &'p Plan) -> Result<Start<'p>> {
        let mut session = self.boot(plan)?;
        let prepared = session.prelude().and_then(|()| session.compare_for_pad());
        prepared.map_err(|halt| blame(&session, halt.into()))?;
        let snapshot = session.guest.oracle.snapshot();
        Ok(Start {
            original: self,
            plan,
            snapshot,
            state: session.state,
            events: session.events,
        })
    }
}

/// Turns a `stop` into the recording's last event.
fn conclude(session: &mut Session<'_>, played: Flow) -> Result<()> {
    match played {
        Err(Halt::Stop(why)) => session.events.push(Event::Stop(why)),
        other => other?,
    }
    Ok(())
}

/// Says in an error how far which scenario had got.
fn blame(session: &Session<'_>, error: Error) -> Error {
    let name = session.plan.name();
    match session.frames() {
        0 => error.during(format_args!("before frame 1 of {name}")),
        frames => error.during(format_args!("after frame {frames} of {name}")),
    }
}

/// The original at the end of a scenario's steps.
pub(crate) struct Start<'p> {
    original: &'p Original,
    plan: &'p Plan,
    snapshot: Snapshot,
    state: State<'p>,
    /// What brings the port to the same point.
    pub events: Vec<Event>,
}

impl<'p> Start<'p> {
    /// A console to [`play`](Self::play) on. It keeps its recompiled code from pad to pad.
    pub fn console(&self) -> Session<'p> {
        let mut session = self.original.power_on(self.plan);
        session.guest.set_drawing(self.plan.rules.machine.draw);
        session
    }

    /// Plays `pad` from here, and gives `follow` each frame's events for as long as it asks for more.
    pub fn play(
        &self,
        session: &mut Session<'p>,
        pad: &Script,
        follow: &mut dyn FnMut(&[Event]) -> Result<bool>,
    ) -> Result<()> {
        session.guest.oracle.restore(&self.snapshot)?;
        session.state.clone_from(&self.state);
        session.events.clear();
        let mut followed = Ok(true);
        let played = session.play_pad(pad, |session| {
            followed = follow(&std::mem::take(&mut session.events));
            Ok(matches!(followed, Ok(true)))
        });
        followed?;
        conclude(session, played).map_err(|error| blame(session, error))?;
        follow(&session.events).map(drop)
    }
}
