//! Reading a file's fields, with errors that name the file and the offset.

use std::fmt::Display;

use playpen_content::{Error, Result};
use playpen_sim::level::{Bounds, WORLD_LIMIT};
use psx_math::Vec3;

/// What to do about a file that cannot be read.
pub const REMEDY: &str =
    "make the image again; if it is a good one, report what `playpen disc check` prints";

/// The error for something that a good image would not hold.
pub fn bad_image(cause: impl Into<String>) -> Error {
    Error::new(cause, REMEDY)
}

/// A whole file.
#[derive(Clone, Debug)]
pub struct Blob {
    pub name: String,
    pub data: Vec<u8>,
}

impl Blob {
    pub fn bytes(&self) -> Bytes<'_> {
        Bytes::new(&self.name, &self.data)
    }
}

/// A stretch of a file. Offsets count from its start, and errors give them from the file's.
#[derive(Clone, Copy, Debug)]
pub struct Bytes<'a> {
    name: &'a str,
    start: usize,
    pub data: &'a [u8],
}

macro_rules! numbers {
    ($($number:ident),*) => {$(
        pub fn $number(self, at: usize) -> Result<$number> {
            self.array(at).map($number::from_le_bytes)
        }
    )*};
}

impl<'a> Bytes<'a> {
    pub fn new(name: &'a str, data: &'a [u8]) -> Self {
        Self {
            name,
            start: 0,
            data,
        }
    }

    pub fn len(self) -> usize {
        self.data.len()
    }

    pub fn fault(self, at: usize, cause: impl Display) -> Error {
        let offset = self.start.saturating_add(at);
        bad_image(format!("{} at offset {offset:#x}: {cause}", self.name))
    }

    pub fn part(self, at: usize, length: usize) -> Result<Self> {
        match self.data.get(at..).and_then(|rest| rest.get(..length)) {
            Some(data) => Ok(Self {
                start: self.start + at,
                data,
                ..self
            }),
            None => {
                let left = self.len().saturating_sub(at);
                Err(self.fault(
                    at,
                    format_args!("{length} bytes are needed, and {left} are there"),
                ))
            }
        }
    }

    /// Everything from `at` on.
    pub fn rest(self, at: usize) -> Result<Self> {
        self.part(at, self.len().saturating_sub(at))
    }

    /// `count` records of `size` bytes. They are known to be there before any is given, so a corrupt
    /// count allocates nothing.
    pub fn records(
        self,
        at: usize,
        count: impl TryInto<usize>,
        size: usize,
    ) -> Result<impl ExactSizeIterator<Item = Self> + Clone> {
        let length = count
            .try_into()
            .map_or(usize::MAX, |count| count.saturating_mul(size));
        let all = self.part(at, length)?;
        let record = move |(index, data)| Self {
            start: all.start + index * size,
            data,
            ..all
        };
        Ok(all.data.chunks_exact(size).enumerate().map(record))
    }

    /// The records of a file that holds nothing else.
    pub fn all(self, size: usize) -> Result<impl ExactSizeIterator<Item = Self> + Clone> {
        self.records(0, self.len().div_ceil(size), size)
    }

    pub fn array<const N: usize>(self, at: usize) -> Result<[u8; N]> {
        let part = self.part(at, N)?;
        Ok(std::array::from_fn(|index| part.data[index]))
    }

    numbers!(u8, i8, u16, i16, u32, i32);

    /// A 32-bit count or offset.
    pub fn size(self, at: usize) -> Result<usize> {
        self.u32(at).map(|size| size as usize)
    }

    pub fn shorts<const N: usize>(self, at: usize) -> Result<[i16; N]> {
        let (pairs, _) = self.part(at, 2 * N)?.data.as_chunks::<2>();
        Ok(std::array::from_fn(|index| {
            i16::from_le_bytes(pairs[index])
        }))
    }

    pub fn short_vector(self, at: usize) -> Result<Vec3> {
        self.shorts::<3>(at).map(Vec3::from)
    }

    /// A box of two short vectors, each padded to 8 bytes.
    pub fn short_box(self, at: usize) -> Result<Bounds> {
        let corner = |at| Ok::<_, Error>(self.short_vector(at)?.map(|c| c.max(-32767)));
        Ok(Bounds {
            lo: corner(at)?,
            hi: corner(at + 8)?,
        })
    }

    /// A point of the world.
    pub fn point(self, at: usize) -> Result<Vec3> {
        let point = Vec3::new(self.i32(at)?, self.i32(at + 4)?, self.i32(at + 8)?);
        if point
            .to_array()
            .iter()
            .any(|c| !(-WORLD_LIMIT..=WORLD_LIMIT).contains(c))
        {
            return Err(self.fault(
                at,
                format_args!("this point is over {WORLD_LIMIT} from the origin"),
            ));
        }
        Ok(point)
    }

    /// A box of two points, each padded to 16 bytes.
    pub fn world_box(self, at: usize) -> Result<Bounds> {
        Ok(Bounds {
            lo: self.point(at)?,
            hi: self.point(at + 16)?,
        })
    }

    /// Refuses a number, read at `at`, that is over its limit.
    pub fn at_most(self, at: usize, what: &str, count: usize, most: usize) -> Result<usize> {
        if count > most {
            return Err(self.fault(
                at,
                format_args!("there are {count} {what}, and the most is {most}"),
            ));
        }
        Ok(count)
    }

    /// The item that an index, read at `at`, names.
    pub fn pick<T>(self, at: usize, what: &str, list: &'a [T], index: usize) -> Result<&'a T> {
        let cause = || format!("this names {what} {index}, and there are {}", list.len());
        list.get(index).ok_or_else(|| self.fault(at, cause()))
    }
}

/// The signed field of `width` bits that starts at bit `low`.
pub fn signed_bits(word: u32, low: u32, width: u32) -> i16 {
    ((word << (32 - low - width)) as i32 >> (32 - width)) as i16
}
