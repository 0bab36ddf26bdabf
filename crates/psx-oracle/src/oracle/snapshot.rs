//! Snapshots, in memory and as bytes.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use psx_disc::{Digest, Disc};
use psx_files::FileKind;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Oracle;
use super::controls::Hands;
use crate::BUILD;
use crate::backtrace::Tracker;
use crate::cpu::Cpu;
use crate::cpu::overclock::Overclock;
use crate::cpu::timing::Ticks;
use crate::error::{Error, Result};
use crate::gte::Gte;
use crate::io::Io;
use crate::kernel::{self, Kernel};
use crate::ram::Contents;

/// A stored snapshot is this, the build's name, a hash of the rest, and the state.
const MAGIC: &[u8] = b"psx-oracle snapshot 1\n";
const PLACE: &str = "the snapshot";
const REMAKE: &str = "make it again with this build";

/// All that decides what the console does next.
#[derive(Serialize, Deserialize)]
struct Console {
    cpu: Cpu,
    gte: Gte,
    ram: Contents,
    io: Io,
    kernel: Kernel,
    overclock: Overclock,
    hands: Hands,
}

#[derive(Serialize, Deserialize)]
struct State {
    console: Console,
    fingerprint: u64,
    hooks_ran_at: Option<Ticks>,
    discs: Mutex<Discs>,
}

/// The discs that a state came of. It holds for any others with the same bytes where these were read.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<Digest>", into = "Vec<Digest>")]
enum Discs {
    Open(Arc<[Disc]>),
    Stored(Vec<Digest>),
}

impl From<Vec<Digest>> for Discs {
    fn from(digests: Vec<Digest>) -> Self {
        Self::Stored(digests)
    }
}

impl From<Discs> for Vec<Digest> {
    fn from(discs: Discs) -> Self {
        match discs {
            Discs::Open(discs) => discs.iter().map(Disc::digest).collect(),
            Discs::Stored(digests) => digests,
        }
    }
}

impl State {
    /// Checks the discs once, and from then on knows them.
    fn adopt(&self, discs: &Arc<[Disc]>) -> Result<()> {
        let mut own = self.discs.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(&*own, Discs::Open(known) if Arc::ptr_eq(known, discs)) {
            return Ok(());
        }
        let digests = Vec::from(own.clone());
        if digests.len() > discs.len() {
            let cause = format_args!("it is of a set of {} discs", digests.len());
            return Err(Error::input(PLACE, cause, "give the whole set"));
        }
        for (digest, disc) in digests.iter().zip(discs.iter()) {
            if !digest.matches(disc) {
                let cause = format_args!(
                    "{} differs in what the program had read by then",
                    disc.name()
                );
                return Err(Error::input(PLACE, cause, "make it again from this disc"));
            }
        }
        if let Discs::Stored(_) = *own {
            *own = Discs::Open(discs.clone());
        }
        Ok(())
    }
}

/// A console at one instant, its pads and cards included. It clones cheaply, and any number of
/// threads may restore it. It belongs to one [build](crate::BUILD), one executable, and discs with
/// the same bytes in every sector that had been read.
#[derive(Clone)]
pub struct Snapshot(Arc<State>);

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Snapshot(blank {})", self.0.console.io.gpu.blanks())
    }
}

fn serialise(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value)
        .unwrap_or_else(|error| unreachable!("the state is plain data: {error}"))
}

impl Snapshot {
    /// No snapshot's bytes are more than this. Most are under 4 MB.
    pub const MAX_BYTES: u64 = 64 << 20;
    /// A snapshot's file, whichever build made it, as the output of a command.
    pub const KIND: FileKind = FileKind::new("a snapshot", |_, head| head.starts_with(MAGIC));

    /// The snapshot as bytes, to keep in a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let state = serialise(&*self.0);
        [
            MAGIC,
            BUILD.as_bytes(),
            &xxh3_64(&state).to_le_bytes(),
            &state,
        ]
        .concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. One that is damaged or another build's is refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(MAGIC);
        let rest = rest.ok_or_else(|| {
            Error::input(
                PLACE,
                "it is not a snapshot of this oracle's",
                "give a file that the oracle saved",
            )
        })?;
        let rest = rest.strip_prefix(BUILD.as_bytes());
        let rest =
            rest.ok_or_else(|| Error::input(PLACE, "another build of the oracle made it", REMAKE))?;
        let intact = rest
            .split_first_chunk()
            .filter(|(hash, state)| u64::from_le_bytes(**hash) == xxh3_64(state));
        let state = intact.and_then(|(_, state)| postcard::from_bytes(state).ok());
        let state =
            state.ok_or_else(|| Error::input(PLACE, "it is damaged or cut short", REMAKE))?;
        Ok(Self(Arc::new(state)))
    }
}

/// Snapshots. One may be taken at any stop, and resumes identically.
impl Oracle {
    /// The console as it is now. Hooks, symbols and output that has not been taken are left out.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(Arc::new(State {
            console: self.console(),
            fingerprint: self.fingerprint,
            hooks_ran_at: self.hooks_ran_at,
            discs: Mutex::new(Discs::Open(self.discs.clone())),
        }))
    }

    /// Puts the console back as it was, whatever its [`Config`](crate::Config) said of the clock,
    /// the video, the controllers and the cards. The snapshot must be of the same image.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let State {
            console,
            fingerprint,
            hooks_ran_at,
            ..
        } = &*snapshot.0;
        if *fingerprint != self.fingerprint {
            return Err(Error::input(
                PLACE,
                "it is of another program",
                "boot the image that it was taken from",
            ));
        }
        snapshot.0.adopt(&self.discs)?;
        let m = &mut *self.machine;
        m.cpu.clone_from(&console.cpu);
        m.gte.clone_from(&console.gte);
        m.ram.restore(&console.ram);
        m.io.clone_from(&console.io);
        m.kernel.clone_from(&console.kernel);
        m.overclock = console.overclock;
        m.ram.touches.clear();
        kernel::after_restore(m);
        self.hands.clone_from(&console.hands);
        self.load_tray();
        self.hooks_ran_at = *hooks_ran_at;
        self.stops.clear();
        self.log.abandon_open_calls();
        self.tracker = self.tracker.take().map(|_| Tracker::default());
        self.apply_output();
        // The snapshot may have been taken with sound waiting in it.
        self.take_sound();
        Ok(())
    }

    /// A hash of the whole console and its time. Within one build, equal states have equal hashes.
    pub fn state_hash(&self) -> u64 {
        xxh3_64(&serialise(&self.console()))
    }

    fn console(&self) -> Console {
        let m = &self.machine;
        Console {
            cpu: m.cpu.clone(),
            gte: m.gte.clone(),
            ram: Contents::copy_of(m.ram.contents()),
            io: m.io.clone(),
            kernel: m.kernel.clone(),
            overclock: m.overclock,
            hands: self.hands.clone(),
        }
    }
}
