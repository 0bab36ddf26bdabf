//! The types that a value can be read as.

use playpen_sim::level::{Bounds, WORLD_LIMIT};
use psx_math::{Heading, Vec3};

use super::value::Data;
use super::{Result, Value};

/// A type that a [`Value`] can be read as.
pub trait Read<'v>: Sized {
    /// Reads it.
    ///
    /// # Errors
    /// If the value is of another type, or out of range.
    fn read(value: &'v Value) -> Result<Self>;
}

impl<'v> Read<'v> for &'v Value {
    fn read(value: &'v Value) -> Result<Self> {
        Ok(value)
    }
}

impl Read<'_> for bool {
    fn read(value: &Value) -> Result<Self> {
        match value.data {
            Data::Bool(it) => Ok(it),
            _ => Err(value.mismatch("true or false, without quotes")),
        }
    }
}

impl Read<'_> for i64 {
    fn read(value: &Value) -> Result<Self> {
        match value.data {
            Data::Integer(it) => Ok(it),
            // A spreadsheet writes 1024 as 1024.0.
            Data::Float(it) if it.fract() == 0.0 => Ok(it as Self),
            _ => Err(value.mismatch("a whole number, without quotes")),
        }
    }
}

macro_rules! narrower_integers {
    ($($integer:ty),*) => {$(
        impl Read<'_> for $integer {
            fn read(value: &Value) -> Result<Self> {
                Ok(value.within(i64::from(Self::MIN)..=i64::from(Self::MAX))? as Self)
            }
        }
    )*};
}

narrower_integers!(i8, u8, i16, u16, i32, u32);

impl Read<'_> for usize {
    fn read(value: &Value) -> Result<Self> {
        Ok(value.read::<u32>()? as Self)
    }
}

impl Read<'_> for f64 {
    fn read(value: &Value) -> Result<Self> {
        match value.data {
            Data::Integer(it) => Ok(it as Self),
            Data::Float(it) => Ok(it),
            _ => Err(value.mismatch("a number, without quotes")),
        }
    }
}

impl Read<'_> for f32 {
    fn read(value: &Value) -> Result<Self> {
        let limit = f64::from(WORLD_LIMIT);
        Ok(value.within(-limit..=limit)? as Self)
    }
}

impl<'v> Read<'v> for &'v str {
    fn read(value: &'v Value) -> Result<Self> {
        match &value.data {
            Data::Text(it) => Ok(it),
            _ => Err(value.mismatch("text in quotes")),
        }
    }
}

impl Read<'_> for String {
    fn read(value: &Value) -> Result<Self> {
        value.read::<&str>().map(str::to_owned)
    }
}

impl<'v> Read<'v> for &'v [Value] {
    fn read(value: &'v Value) -> Result<Self> {
        match &value.data {
            Data::List(items) => Ok(items),
            Data::Table(_) => {
                Err(value.mismatch("a list: [a, b], or [[tables]] in double brackets"))
            }
            _ => Err(value.mismatch("a list in square brackets")),
        }
    }
}

impl<'v, T: Read<'v>> Read<'v> for Vec<T> {
    fn read(value: &'v Value) -> Result<Self> {
        value.read::<&[Value]>()?.iter().map(T::read).collect()
    }
}

impl<'v, T: Read<'v>, const N: usize> Read<'v> for [T; N] {
    fn read(value: &'v Value) -> Result<Self> {
        let mismatch = || value.mismatch(&format!("a list of {N} in square brackets"));
        if !value.is_list() {
            return Err(mismatch());
        }
        value.read::<Vec<T>>()?.try_into().map_err(|_| mismatch())
    }
}

/// A list whose brackets may be left out when it has one item.
#[derive(Clone, Debug)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'v, T: Read<'v>> Read<'v> for OneOrMany<T> {
    fn read(value: &'v Value) -> Result<Self> {
        if value.is_list() {
            value.read().map(Self)
        } else {
            value.read().map(|one| Self(vec![one]))
        }
    }
}

fn coordinates<const N: usize>(value: &Value, form: &str) -> Result<[i32; N]> {
    let items: [&Value; N] = value.read().map_err(|_| value.mismatch(form))?;
    let mut numbers = [0; N];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = item.within(-WORLD_LIMIT..=WORLD_LIMIT)?;
    }
    Ok(numbers)
}

/// `[x, y, z]` in world units.
impl Read<'_> for Vec3 {
    fn read(value: &Value) -> Result<Self> {
        coordinates(value, "[x, y, z]").map(|[x, y, z]| Self::new(x, y, z))
    }
}

/// `[x0, y0, z0, x1, y1, z1]`: two opposite corners.
impl Read<'_> for Bounds {
    fn read(value: &Value) -> Result<Self> {
        let [x0, y0, z0, x1, y1, z1] = coordinates(value, "[x0, y0, z0, x1, y1, z1]")?;
        Ok(Self::between(Vec3::new(x0, y0, z0), Vec3::new(x1, y1, z1)))
    }
}

/// An angle of 4096 to the turn, or a point of the compass. North is +z, up the map.
impl Read<'_> for Heading {
    fn read(value: &Value) -> Result<Self> {
        const COMPASS: [(&str, i32); 8] = [
            ("north", 0),
            ("north-east", 512),
            ("east", 1024),
            ("south-east", 1536),
            ("south", 2048),
            ("south-west", 2560),
            ("west", 3072),
            ("north-west", 3584),
        ];
        if value.is_text() {
            value.choose("direction", &COMPASS).map(Self::new)
        } else {
            value.read().map(Self::new)
        }
    }
}
