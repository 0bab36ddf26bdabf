//! An image with no cue sheet: one data track, whose sector size is found from its content.

use crate::disc::{Layout, Plan, Run, TrackKind};
use crate::error::{Result, unsupported};
use crate::iso::{DESCRIPTOR, DESCRIPTOR_MAGIC};
use crate::sector::SYNC;
use crate::store::Store;

/// Each way to keep sectors: the layout, the bytes from one to the next, and where the data is in one.
const SHAPES: [(TrackKind, Layout, u32, u64); 6] = [
    (TrackKind::Mode2, Layout::Raw, 2352, 24),
    (TrackKind::Mode1, Layout::Raw, 2352, 16),
    (TrackKind::Mode2, Layout::DataOnly, 2048, 0),
    (TrackKind::Mode2, Layout::Headerless, 2336, 8),
    (TrackKind::Mode2, Layout::Raw, 2448, 24),
    (TrackKind::Mode1, Layout::Raw, 2448, 16),
];

/// How `store` keeps a data track, if it holds one: found from its volume descriptor, or else from the
/// sync pattern of its first two sectors. The run starts at sector 0, even if the image starts earlier.
pub(super) fn sniff(store: &Store) -> Result<Option<(TrackKind, Run)>> {
    let run = |store, layout, stride| Run {
        store,
        layout,
        stride,
    };
    for lead_in in [0, 150] {
        for (kind, layout, stride, data) in SHAPES {
            let store = store.slice(lead_in * u64::from(stride), u64::MAX);
            if store.read(u64::from(DESCRIPTOR.0 * stride) + data, 6)? == DESCRIPTOR_MAGIC {
                return Ok(Some((kind, run(store, layout, stride))));
            }
        }
    }
    let head = store.read(0, 16)?;
    for stride in [2352, 2448] {
        if head.starts_with(&SYNC) && store.read(stride.into(), 12)? == SYNC {
            let kind = if head[15] == 1 {
                TrackKind::Mode1
            } else {
                TrackKind::Mode2
            };
            return Ok(Some((kind, run(store.clone(), Layout::Raw, stride))));
        }
    }
    Ok(None)
}

/// Adds all the whole sectors of `run` to the track being laid down.
pub(super) fn append_all(plan: &mut Plan, run: Run) -> Result<()> {
    let size = run.store.len();
    let stride = u64::from(run.stride);
    if !size.is_multiple_of(stride) {
        plan.lacks(format_args!(
            "{} ends in part of a sector; those {} bytes are left out",
            run.store.name(),
            size % stride
        ));
    }
    plan.append(size / stride, Some(run))
}

pub(super) fn plan(store: &Store) -> Result<Plan> {
    let (kind, run) = sniff(store)?.ok_or_else(|| {
        unsupported(
            store.name(),
            "it holds no data track",
            "if it is one track of several, give the disc's .cue",
        )
    })?;
    let format = match (run.layout, run.stride) {
        (Layout::DataOnly, _) => "bare image, 2048 bytes a sector",
        (Layout::Headerless, _) => "bare image, 2336 bytes a sector",
        (_, 2448) => "bare image, 2448 bytes a sector",
        _ => "bare image, 2352 bytes a sector",
    };
    let mut plan = Plan::new(run.store.name(), format);
    plan.begin_track(kind)?;
    append_all(&mut plan, run)?;
    Ok(plan)
}
