//! RetroArch's packing of save files: the size of a chunk and of the whole, and then each chunk as a
//! length and a zlib stream.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

pub(super) const MAGIC: &[u8] = b"#RZIPv\x01#";
const CHUNK_BYTES: u32 = 1 << 17;

/// The file's bytes, unless it is damaged or they are more than `most`.
pub(super) fn unpack(packed: &[u8], most: usize) -> Option<Vec<u8>> {
    let (size, mut rest) = packed.get(MAGIC.len() + 4..)?.split_first_chunk()?;
    let size = usize::try_from(u64::from_le_bytes(*size))
        .ok()
        .filter(|&size| size <= most)?;
    let mut bytes = Vec::new();
    while bytes.len() < size {
        let (length, after) = rest.split_first_chunk()?;
        let (chunk, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        bytes.extend(decompress_to_vec_zlib_with_limit(chunk, size - bytes.len()).ok()?);
        rest = after;
    }
    Some(bytes)
}

pub(super) fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut packed = [
        MAGIC,
        &CHUNK_BYTES.to_le_bytes(),
        &(bytes.len() as u64).to_le_bytes(),
    ]
    .concat();
    for chunk in bytes.chunks(CHUNK_BYTES as usize) {
        let chunk = compress_to_vec_zlib(chunk, 6);
        packed.extend((chunk.len() as u32).to_le_bytes());
        packed.extend(chunk);
    }
    packed
}
