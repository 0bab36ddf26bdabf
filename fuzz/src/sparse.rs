//! Files that are mostly zeros, kept short so that mutations land on the bytes that matter.

/// Stands, with the 16-bit count after it, for that many lots of [`LOT`] zeros.
const MARK: &[u8] = b"\xfe0s";
const LOT: usize = 64;
/// Where unpacking stops.
const MOST_BYTES: usize = 8 << 20;

/// The short form of a file.
pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let lots: Vec<&[u8]> = bytes.chunks(LOT).collect();
    let is_blank = |lot: &[u8]| lot == [0; LOT];
    let mut packed = Vec::new();
    for run in lots.chunk_by(|a, b| is_blank(a) && is_blank(b)) {
        if is_blank(run[0]) {
            packed.extend(MARK);
            packed.extend(u16::try_from(run.len()).unwrap().to_le_bytes());
        } else {
            packed.extend(run[0]);
        }
    }
    packed
}

/// The file that any bytes stand for.
pub fn unpack(mut packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let [first, rest @ ..] = packed {
        packed = match packed.strip_prefix(MARK) {
            Some(&[low, high, ref rest @ ..]) => {
                let zeros = LOT * usize::from(u16::from_le_bytes([low, high]));
                bytes
                    .extend_from_slice(&vec![0; zeros.min(MOST_BYTES.saturating_sub(bytes.len()))]);
                rest
            }
            _ => {
                bytes.push(*first);
                rest
            }
        };
    }
    bytes
}
