//! Cinematic streams: a header, and then a sector for each frame that says where everything is.

use playpen_content::Result;
use psx_disc::{Sector, Submode};
use psx_math::Vec3;

use crate::disc::bytes::{Bytes, bad_image, signed_bits};

const MAGICS: [u32; 2] = [0xf00d_babe, 0xbabe_d00d];
const END: u32 = 0xdddd_dddd;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub version: u16,
    pub frames: u16,
    /// The length of a block that has not been deciphered.
    pub block: u16,
}

/// Where a frame puts an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    pub id: u16,
    pub position: Vec3,
    pub posture: Posture,
}

/// Quaternions that turn the opposite way to a placement's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Posture {
    Prop([i16; 4]),
    /// A rotation for each of some channels.
    Posed(Vec<(u8, [i16; 4])>),
}

/// What a whole stream comes to.
#[derive(Debug, Default)]
pub struct Cinematic {
    pub header: Header,
    /// Each object as the last frame that has it leaves it, by id.
    pub actors: std::collections::BTreeMap<u16, Actor>,
    /// Which of the sectors given held the first frame and the last.
    pub sectors: Option<(usize, usize)>,
}

/// Reads a stream. One that shares its file with others has a `channel`.
pub fn read(
    name: &str,
    sectors: impl Iterator<Item = Result<Sector>>,
    channel: Option<u8>,
) -> Result<Cinematic> {
    let (mut found, mut frames): (Option<Cinematic>, u16) = (None, 0);
    for (index, sector) in sectors.enumerate() {
        let sector = sector?;
        if !sector.subheader().submode.contains(Submode::DATA) {
            continue;
        }
        let name = format!("{name}, sector {index},");
        let mut bytes = Bytes::new(&name, sector.data());
        if let Some(channel) = channel {
            if bytes.u32(0)? != u32::from(channel) {
                continue;
            }
            bytes = bytes.rest(4)?;
        }
        let Some(all) = &mut found else {
            found = Some(Cinematic {
                header: header(bytes)?,
                ..Cinematic::default()
            });
            continue;
        };
        if bytes.u32(0)? == END {
            break;
        }
        // Frames count from 1. The opening has empty sectors after its header.
        if bytes.u16(0)? != 0 {
            all.actors
                .extend(frame(bytes)?.into_iter().map(|actor| (actor.id, actor)));
            all.sectors = Some((all.sectors.map_or(index, |span| span.0), index));
            frames += 1;
        }
        if frames >= all.header.frames {
            break;
        }
    }
    found.ok_or_else(|| bad_image(format!("{name} has no header")))
}

fn header(bytes: Bytes<'_>) -> Result<Header> {
    if !MAGICS.contains(&bytes.u32(0)?) {
        return Err(bytes.fault(0, "this is not a cinematic's header"));
    }
    Ok(Header {
        version: bytes.u16(4)?,
        frames: bytes.u16(8)?,
        block: bytes.u16(10)?,
    })
}

/// A quaternion of four 13-bit fields, and the six bits left over in each of its two words.
fn packed(bytes: Bytes<'_>, at: usize) -> Result<([i16; 4], [u8; 2])> {
    let a = bytes.u32(at)?;
    let b = bytes.u32(at + 4)?;
    let fields = [(a, 0), (a, 13), (b, 0), (b, 13)];
    Ok((
        fields.map(|(word, low)| signed_bits(word, low, 13)),
        [a, b].map(|word| (word >> 26) as u8),
    ))
}

fn frame(bytes: Bytes<'_>) -> Result<Vec<Actor>> {
    let (_, [props, poses]) = packed(bytes, 16)?;
    let mut actors = Vec::new();
    for prop in bytes.records(24, props, 24)? {
        let posture = Posture::Prop(packed(prop, 0)?.0);
        actors.push(Actor {
            id: prop.u16(20)?,
            position: prop.point(8)?,
            posture,
        });
    }
    let mut at = 24 + 24 * actors.len();
    for _ in 0..poses {
        let keys = bytes.records(at + 16, bytes.u8(at + 14)?, 8)?;
        let keys = keys.map(|key| packed(key, 0).map(|(turn, [channel, _])| (channel, turn)));
        let keys: Vec<_> = keys.collect::<Result<_>>()?;
        let length = 16 + 8 * keys.len();
        actors.push(Actor {
            id: bytes.u16(at + 12)?,
            position: bytes.point(at)?,
            posture: Posture::Posed(keys),
        });
        at += length;
    }
    Ok(actors)
}
