//! The default sound device, opened again whenever it falls silent.
//!
//! A device belongs to a thread that nothing waits for, since closing one never returns once its sound
//! server has gone or is suspended.

#[cfg_attr(any(windows, target_os = "macos"), path = "cpal.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "miniaudio.rs")]
mod backend;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use playpen_app::sound::RATE;

/// How often a device is looked at.
const PERIOD: Duration = Duration::from_secs(1);

type Fill = Box<dyn FnMut(&mut [[f32; 2]]) + Send>;

/// Plays what `fill` writes, at 44,100 frames a second, until the program ends. False if there is no
/// sound device.
pub fn play(fill: impl FnMut(&mut [[f32; 2]]) + Send + 'static) -> bool {
    Keeper::start(backend::open, Box::new(fill), PERIOD)
}

/// Keeps a device of type `D` playing.
struct Keeper<D> {
    open: fn(Fill) -> Option<D>,
    source: Mutex<Fill>,
    period: Duration,
}

impl<D: 'static> Keeper<D> {
    fn start(open: fn(Fill) -> Option<D>, source: Fill, period: Duration) -> bool {
        let source = Mutex::new(source);
        let keeper = Arc::new(Self {
            open,
            source,
            period,
        });
        let (no_device, answer) = mpsc::channel();
        thread::spawn(move || keeper.run(Some(no_device)));
        // A device that is slow to open does not hold up the window.
        answer.recv_timeout(PERIOD).is_err()
    }

    /// Plays through one device until it falls silent, and then starts a thread for the next. The first
    /// device's thread gives up if there is none, and says so to `no_device`.
    fn run(self: Arc<Self>, no_device: Option<Sender<()>>) {
        let calls = Arc::new(AtomicU64::new(0));
        let device = loop {
            if let Some(device) = (self.open)(self.callback(&calls)) {
                break device;
            }
            if let Some(no_device) = no_device {
                let _ = no_device.send(());
                return;
            }
            thread::sleep(self.period);
            self.skip_period();
        };
        drop(no_device);
        // One that never gets going is suspended, and another would fare no better.
        let mut periods_played = 0;
        loop {
            thread::sleep(self.period);
            if calls.swap(0, Relaxed) > 0 {
                periods_played += 1;
            } else if periods_played > 1 {
                break;
            } else {
                self.skip_period();
            }
        }
        drop(calls);
        thread::spawn(move || self.run(None));
        drop(device);
    }

    /// Counts each of a device's calls. Once the count has been dropped, that device plays silence.
    fn callback(self: &Arc<Self>, calls: &Arc<AtomicU64>) -> Fill {
        let keeper = Arc::clone(self);
        let calls = Arc::downgrade(calls);
        Box::new(move |frames| match calls.upgrade() {
            Some(calls) => {
                calls.fetch_add(1, Relaxed);
                keeper.fill(frames);
            }
            None => frames.fill([0.0; 2]),
        })
    }

    /// Lets sound go by unheard, so that none piles up.
    fn skip_period(&self) {
        let frames = self.period.as_secs_f32() * RATE as f32;
        self.fill(&mut vec![[0.0; 2]; frames as usize]);
    }

    fn fill(&self, frames: &mut [[f32; 2]]) {
        if let Ok(mut source) = self.source.lock() {
            source(frames);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A device whose closing never returns.
    struct Hangs;

    impl Drop for Hangs {
        fn drop(&mut self) {
            loop {
                thread::park();
            }
        }
    }

    #[test]
    fn a_device_that_falls_silent_is_replaced_though_it_cannot_be_closed() {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        // The nth device asks for n frames at a time, and its server goes after a while.
        let open = |mut fill: Fill| {
            let frames = OPENED.fetch_add(1, Relaxed) as usize + 1;
            thread::spawn(move || {
                for _ in 0..100 {
                    fill(&mut vec![[0.0; 2]; frames]);
                    thread::sleep(Duration::from_millis(2));
                }
            });
            (frames < 3).then(|| Hangs)
        };
        let (heard, lengths) = mpsc::channel();
        let source = Box::new(move |frames: &mut [[f32; 2]]| _ = heard.send(frames.len()));
        assert!(Keeper::start(open, source, Duration::from_millis(20)));
        assert!(lengths.iter().take(2000).any(|length| length == 2));
    }

    #[test]
    fn no_device_is_said_to_be_none() {
        assert!(!Keeper::<()>::start(|_| None, Box::new(|_| ()), PERIOD));
    }
}
