//! ANM, FRM and ROT: animations, their frames and the frames' keys.

use std::collections::BTreeMap;

use playpen_content::Result;
use playpen_sim::Quaternion;
use playpen_sim::level::{Animation, Animations, Cues};

use crate::disc::bytes::{Bytes, signed_bits};

/// The most keys in a frame, which has 32 channels and a root.
const MAX_KEYS: usize = 255;
const ROOT_KEY: u32 = 1 << 29;

/// ANM: each animation by number, if the database has it. `frames` is how many FRM has.
pub fn index(file: Bytes<'_>, frames: usize) -> Result<Vec<Option<Animation>>> {
    let entry = |record: Bytes<'_>| {
        let first = record.u16(0)?;
        let count = record.u16(2)?;
        // The opening's database lists animations, but has no frames in the file table.
        if first == u16::MAX || count == 0 || frames == 0 {
            return Ok(None);
        }
        if usize::from(first) + usize::from(count) > frames {
            return Err(record.fault(
                0,
                format_args!("this animation runs past the last of {frames} frames"),
            ));
        }
        Ok(Some(Animation { first, count }))
    };
    file.all(4)?.map(entry).collect()
}

/// FRM and ROT. `cues` replaces those of some frames.
pub fn frames(
    frames: Bytes<'_>,
    keys: Bytes<'_>,
    cues: &BTreeMap<usize, Cues>,
) -> Result<Animations> {
    let mut all = Animations::default();
    frames.at_most(0, "frames", frames.len() / 8, Animations::MAX_FRAMES)?;
    for (number, frame) in frames.all(8)?.enumerate() {
        let count = frame.at_most(6, "keys in this frame", frame.u16(6)?.into(), MAX_KEYS)?;
        let mut root = [0; 3];
        let mut rotations = Vec::new();
        for key in keys.records(8 * usize::from(frame.u16(4)?), count, 8)? {
            let a = key.u32(0)?;
            let b = key.u32(4)?;
            let [x, y, z] = [
                signed_bits(a, 0, 14),
                signed_bits(a, 14, 14),
                signed_bits(b, 0, 14),
            ];
            if a & ROOT_KEY == 0 {
                rotations.push((
                    (b >> 27) as u8,
                    Quaternion([x, y, z, signed_bits(b, 14, 13)]),
                ));
            } else {
                root = [x, y, z];
            }
        }
        let own = Cues(frame.u16(0)?.into());
        let duration = frame.u16(2)?.saturating_mul(5);
        all.push_frame(
            duration,
            cues.get(&number).copied().unwrap_or(own),
            root,
            rotations,
        );
    }
    Ok(all)
}
