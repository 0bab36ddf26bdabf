//! Reading a Deflate stream at any offset, with no copy of it in memory or on disk.
//!
//! The decompressor's state is saved at intervals as the stream is first read. A later read starts from
//! the last of those before it. For a full disc they take about 13 MB.

use std::io;
use std::sync::Mutex;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush};

use crate::store::{Bytes, Store, by_pages, invalid_data, lock};

/// Bytes unpacked at a time.
const PAGE: u64 = 1 << 18;
/// Pages from one saved state to the next.
const PAGES_APART: u64 = 8;

/// The decompressor at the start of a page.
#[derive(Clone)]
struct Place {
    state: Box<InflateState>,
    /// Packed bytes used so far.
    used: u64,
    page: u64,
}

struct Progress {
    saved: Vec<Place>,
    /// The last page unpacked, and the place after it.
    latest: Option<(Vec<u8>, Place)>,
}

struct Inflated {
    packed: Store,
    size: u64,
    progress: Mutex<Progress>,
}

/// The `size` bytes that `packed` unpacks to.
pub(super) fn inflated(packed: Store, size: u64) -> Store {
    let start = Place {
        state: InflateState::new_boxed(DataFormat::Raw),
        used: 0,
        page: 0,
    };
    let progress = Mutex::new(Progress {
        saved: vec![start],
        latest: None,
    });
    Store::new(
        packed.clone().name(),
        size,
        Inflated {
            packed,
            size,
            progress,
        },
    )
}

impl Inflated {
    /// Unpacks the page at `place`, and moves it on.
    fn unpack(&self, place: &mut Place) -> io::Result<Vec<u8>> {
        let mut page = vec![0; PAGE.min(self.size - place.page * PAGE) as usize];
        let mut buffer = [0; 1 << 15];
        let mut filled = 0;
        while filled < page.len() {
            let part = self.packed.slice(place.used, buffer.len() as u64);
            let input = &mut buffer[..part.len() as usize];
            part.read_at(0, input)?;
            let result = inflate(&mut place.state, input, &mut page[filled..], MZFlush::None);
            if result.bytes_consumed + result.bytes_written == 0 {
                return Err(invalid_data("its packed data is broken"));
            }
            place.used += result.bytes_consumed as u64;
            filled += result.bytes_written;
        }
        place.page += 1;
        Ok(page)
    }

    fn page<'a>(&self, progress: &'a mut Progress, wanted: u64) -> io::Result<&'a [u8]> {
        let saved =
            &progress.saved[((wanted / PAGES_APART) as usize).min(progress.saved.len() - 1)];
        let usable =
            |(_, after): &(Vec<u8>, Place)| (saved.page..=wanted + 1).contains(&after.page);
        let (mut page, mut place) = progress
            .latest
            .take()
            .filter(usable)
            .unwrap_or_else(|| (Vec::new(), saved.clone()));
        while place.page <= wanted {
            page = self.unpack(&mut place)?;
            if place.page == progress.saved.len() as u64 * PAGES_APART {
                progress.saved.push(place.clone());
            }
        }
        Ok(&progress.latest.insert((page, place)).0)
    }
}

impl Bytes for Inflated {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let mut progress = lock(&self.progress);
        by_pages(offset, into, PAGE, |page, start, part| {
            part.copy_from_slice(&self.page(&mut progress, page)?[start..][..part.len()]);
            Ok(())
        })
    }
}
