//! A thread that paints batches of jobs.
//!
//! A caller that needs the pixels paints the remaining batches itself. So nobody waits for the
//! thread to wake, and a host that gives no thread loses only speed.

use std::collections::VecDeque;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::job::{Job, Surface};
use crate::gpu::raster::Rasteriser;

/// The [size](Job::size) of a batch that is worth waking the thread for.
const BATCH: u32 = 1_000_000;
/// The most batches that may wait.
const BACKLOG: usize = 4;

#[derive(Debug)]
struct Shared {
    surface: Mutex<Surface>,
    /// Oldest first. A batch is taken only by the holder of `surface`, which keeps them in order.
    batches: Mutex<VecDeque<Vec<Job>>>,
    rasteriser: Rasteriser,
}

#[derive(Debug)]
pub struct Worker {
    shared: Arc<Shared>,
    /// The batch being gathered, and its size.
    gathered: Mutex<(Vec<Job>, u32)>,
    /// Dropping it ends the thread.
    wake: SyncSender<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    /// Paints batches until no more than `left` are waiting.
    fn work(&self, left: usize) -> MutexGuard<'_, Surface> {
        let mut surface = lock(&self.surface);
        let next = || {
            let mut batches = lock(&self.batches);
            (batches.len() > left).then(|| batches.pop_front())?
        };
        while let Some(batch) = next() {
            self.paint(&mut surface, &batch);
        }
        surface
    }

    #[inline(never)]
    fn paint(&self, surface: &mut Surface, batch: &[Job]) {
        for job in batch {
            surface.paint(*job, self.rasteriser);
        }
    }
}

impl Worker {
    pub fn start(surface: Surface, rasteriser: Rasteriser) -> Self {
        let shared = Arc::new(Shared {
            surface: Mutex::new(surface),
            batches: Mutex::default(),
            rasteriser,
        });
        let (wake, wakings) = sync_channel(1);
        let theirs = Arc::clone(&shared);
        let work = move || wakings.iter().for_each(|()| drop(theirs.work(0)));
        let thread = std::thread::Builder::new().name("painter".into());
        let _ = thread.spawn(work);
        Self {
            shared,
            gathered: Mutex::default(),
            wake,
        }
    }

    #[inline]
    pub fn add(&mut self, job: Job) {
        let (jobs, size) = (self.gathered.get_mut()).unwrap_or_else(PoisonError::into_inner);
        *size += job.size();
        jobs.push(job);
        if *size < BATCH {
            return;
        }
        *size = 0;
        let batch = std::mem::replace(jobs, Vec::with_capacity(jobs.len()));
        let mut batches = lock(&self.shared.batches);
        batches.push_back(batch);
        let is_behind = batches.len() > BACKLOG;
        drop(batches);
        // If the channel is full, the thread is already due to wake and will find this batch too.
        let _ = self.wake.try_send(());
        if is_behind {
            drop(self.shared.work(BACKLOG / 2));
        }
    }

    /// The surface, with every job done.
    pub fn finish(&self) -> MutexGuard<'_, Surface> {
        let mut surface = self.shared.work(0);
        let (jobs, size) = &mut *lock(&self.gathered);
        self.shared.paint(&mut surface, jobs);
        jobs.clear();
        *size = 0;
        surface
    }
}
