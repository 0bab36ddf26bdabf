//! The original: an image, booted and played as a plan says.

mod cache;
mod identity;
mod replica;
mod trace;
mod why;

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use lockstep_port::Picture;
use psx_files::{Error, Result};
use psx_oracle::{Bios, Image, Oracle};
use psx_pad::{Frame, Script};
use xxhash_rust::xxh3::Xxh3;

pub use self::cache::Cache;
pub use self::replica::Replica;
pub use self::trace::TraceLine;
use crate::event::{Event, Follower};
use crate::plan::Plan;
use crate::profile::Media;
use crate::session::{Checkpoint, Guest, Halt, Log, Output, Session, Switch};

/// A boot as bytes, or why it failed, once somebody has tried it.
type Booted = Arc<Mutex<Option<Result<Vec<u8>>>>>;

/// The most boots kept in memory, at about 4 MB each.
const BOOTS_KEPT: usize = 16;

/// A PlayStation program to compare a port with. Threads may share one.
pub struct Original {
    name: String,
    image: Image,
    /// Whether it must be what a profile's `[recognise]` says.
    is_checked: bool,
    cache: Option<Cache>,
    log: Option<Box<Log>>,
    /// The image with the further files that profiles have named.
    equipped: Mutex<HashMap<Media, Image>>,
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
            is_checked: true,
            cache: None,
            log: None,
            equipped: Mutex::default(),
            boots: Mutex::default(),
        }
    }

    /// Opens a disc image or a PS-X EXE.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let image = Image::open(path)?;
        for disc in image.discs() {
            disc.check_is_no_guess()?;
        }
        Ok(Self::new(&path.to_string_lossy(), image))
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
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

    /// Plays the original's side of `plan`, for as long as `follower` wants its events.
    pub(crate) fn play(&self, plan: &Plan, follower: &mut Follower<'_>) -> Result<()> {
        let mut session = self.boot(plan)?;
        session.output = Output::To(Box::new(follower));
        let played = session.scenario();
        let checked = match session.conclude(played) {
            Ok(()) => session.check_seen(),
            Err(Halt::Enough) => Ok(()),
            Err(halt) => Err(halt.into()),
        };
        checked.map_err(|error| blame(&session, error))
    }

    /// A console at power-on, as the profile wants it, unless the image is not the profile's.
    fn power_on<'p>(&'p self, plan: &'p Plan, switch: Switch) -> Result<Session<'p>> {
        // The checks and the clock's speed are worked out on the executable as it is loaded.
        let plain = Guest::new(&self.image, &plan.rules, 1.0, switch)?;
        let mut session = Session::new(plan, plain, self.log.as_deref());
        if self.is_checked {
            identity::recognise(&self.name, &self.image, &mut session)?;
        }
        let overclock = session.overclock()?;
        if overclock != 1.0 || plan.rules.machine.media != Media::default() {
            session.guest = Guest::new(&self.equip(plan)?, &plan.rules, overclock, switch)?;
        }
        Ok(session)
    }

    /// The image with the files that the profile's `[machine]` names.
    fn equip(&self, plan: &Plan) -> Result<Image> {
        let media = &plan.rules.machine.media;
        let mut equipped = self.equipped.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = equipped.get(media) {
            return Ok(image.clone());
        }
        let mut image = self.image.clone();
        for path in &media.discs {
            for disc in psx_disc::open_set(path)? {
                disc.check_is_no_guess()?;
                image = image.with_disc(disc)?;
            }
        }
        if let Some(path) = &media.bios {
            image = image.with_bios(Bios::open(path)?);
        }
        equipped.insert(media.clone(), image.clone());
        Ok(image)
    }

    /// A console at the first frame boundary: from memory, from the cache, or by booting it.
    fn boot<'p>(&'p self, plan: &'p Plan) -> Result<Session<'p>> {
        let mut session = self.power_on(plan, Oracle::power_on)?;
        let booted = {
            let mut boots = self.boots.lock().unwrap_or_else(PoisonError::into_inner);
            if boots.len() >= BOOTS_KEPT && !boots.contains_key(&plan.boot_key) {
                boots.clear();
            }
            Arc::clone(boots.entry(plan.boot_key).or_default())
        };
        // Held throughout, so that threads which want one boot wait for the first of them.
        let mut booted = booted.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = || self.cache.as_ref()?.load(self.cache_key(plan));
        let known = booted.clone().transpose()?.or_else(cached);
        // A snapshot is refused by a disc that differs in any sector which had been read.
        let bytes = match known {
            Some(bytes) if session.resume(&bytes).is_some() => Ok(bytes),
            _ => self.boot_afresh(&mut session),
        };
        booted.insert(bytes).as_ref().map_err(Error::clone)?;
        session.guest.set_drawing(plan.rules.machine.draw);
        Ok(session)
    }

    fn boot_afresh<'p>(&'p self, session: &mut Session<'p>) -> Result<Vec<u8>> {
        let plan = session.plan;
        // A ROM takes seconds to start the program, which a console that resumes a boot is spared.
        if !session.guest.oracle.has_started() {
            *session = self.power_on(plan, Oracle::boot_with)?;
        }
        session.boot()?;
        let bytes = session.to_bytes();
        if let Some(cache) = &self.cache
            && let Err(error) = cache.store(self.cache_key(plan), &bytes)
            && let Some(log) = &self.log
        {
            log(&format!("the boot could not be cached: {error}"));
        }
        Ok(bytes)
    }

    /// The name is there only so that two builds of one disc do not take turns in one entry.
    fn cache_key(&self, plan: &Plan) -> u128 {
        let mut hasher = Xxh3::new();
        (&self.name, self.image.fingerprint(), plan.boot_key).hash(&mut hasher);
        (psx_oracle::BUILD, env!("LOCKSTEP_BUILD")).hash(&mut hasher);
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
            Ok(()) | Err(Halt::Stop(_) | Halt::Enough) => Err(Error::new(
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
        session.output = Output::Kept(Vec::new());
        let prepared = session.prelude().and_then(|()| session.compare_for_pad());
        prepared.map_err(|halt| blame(&session, halt.into()))?;
        Ok(Start {
            original: self,
            plan,
            checkpoint: session.checkpoint(),
            events: session.take_events(),
        })
    }
}

/// Says in an error how far which scenario had got.
fn blame(session: &Session<'_>, error: Error) -> Error {
    let name = session.plan.name();
    let noted = |error: Error, note| error.noting(format_args!("note: {note}"));
    let error = session.notes().iter().fold(error, noted);
    match session.frames() {
        0 => error.during(format_args!("before frame 1 of {name}")),
        frames => error.during(format_args!("after frame {frames} of {name}")),
    }
}

/// The original at the end of a scenario's steps.
pub(crate) struct Start<'p> {
    original: &'p Original,
    plan: &'p Plan,
    checkpoint: Checkpoint<'p>,
    /// What brings the port to the same point.
    pub events: Vec<Event>,
}

impl<'p> Start<'p> {
    /// A console to [`play`](Self::play) on. It keeps its recompiled code from pad to pad.
    pub fn console(&self) -> Result<Session<'p>> {
        let mut session = self.original.power_on(self.plan, Oracle::power_on)?;
        session.guest.set_drawing(self.plan.rules.machine.draw);
        Ok(session)
    }

    /// Plays `pad` from here, and gives `follow` each frame's events for as long as it asks for more.
    pub fn play(
        &self,
        session: &mut Session<'p>,
        pad: &Script,
        follow: &mut dyn FnMut(&[Event]) -> Result<bool>,
    ) -> Result<()> {
        session.rewind(&self.checkpoint)?;
        session.output = Output::Kept(Vec::new());
        let mut followed = Ok(true);
        let played = session.play_pad(pad, |session| {
            followed = follow(&session.take_events());
            Ok(matches!(followed, Ok(true)))
        });
        followed?;
        let concluded = session.conclude(played);
        concluded.map_err(|halt| blame(session, halt.into()))?;
        follow(&session.take_events()).map(drop)
    }
}
