//! DBnnHIE.BIN: skeletons, by character number.

use playpen_content::Result;
use playpen_sim::level::{CHANNELS, Part, Skeleton};

use crate::disc::bytes::Bytes;

/// A skeleton whose parts have no models yet, and the id of each part's.
#[derive(Debug)]
pub struct Bones {
    pub skeleton: Skeleton,
    pub models: Vec<u32>,
}

pub fn read(file: Bytes<'_>, character: u8) -> Result<Option<Bones>> {
    let bytes = match file.size(4 * usize::from(character))? {
        0 => return Ok(None),
        offset => file.rest(offset)?,
    };
    let count = bytes.at_most(0, "parts", bytes.u16(0)?.into(), Skeleton::MAX_PARTS)?;
    let mut parts = Vec::new();
    let mut models = Vec::new();
    let mut depths = Vec::new();
    for record in bytes.records(0x34, count, 40)? {
        let depth = u32::from(record.u16(2)?);
        let parent = depths.iter().rposition(|above| above + 1 == depth);
        if parent.is_none() && !parts.is_empty() {
            return Err(record.fault(
                2,
                format_args!("no earlier part can hold one of depth {depth}"),
            ));
        }
        let offset = record.point(0x14)?;
        record.at_most(
            0x14,
            "units to this joint",
            offset.largest() as usize,
            32767,
        )?;
        parts.push(Part {
            parent: parent.map(|parent| parent as u8),
            offset,
            ..Part::default()
        });
        models.push(record.u32(0x24)?);
        depths.push(depth);
    }
    let channels = bytes.array::<CHANNELS>(0x14)?;
    let skeleton = Skeleton {
        body: bytes.short_box(4)?,
        // The engine needs the origin above the floor, which that of a jointed prop may not be.
        feet: parts.first().map_or(0, |root| root.offset.y).min(-1),
        channels: channels.map(|part| (usize::from(part) < count).then_some(part)),
        parts,
    };
    Ok(Some(Bones { skeleton, models }))
}
