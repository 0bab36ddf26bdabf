//! The types that a value can be read as.

use super::{Data, Value};
use crate::{ErrorKind, Result, encoding_remedy};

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
            Data::Bool(flag) => Ok(flag),
            _ => Err(value.mismatch("true or false, without quotes")),
        }
    }
}

impl Read<'_> for i64 {
    fn read(value: &Value) -> Result<Self> {
        match value.data {
            Data::Integer(number) => Ok(number),
            // A spreadsheet writes 1024 as 1024.0.
            Data::Float(number) if number.fract() == 0.0 => Ok(number as Self),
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
            Data::Integer(number) => Ok(number as Self),
            Data::Float(number) => Ok(number),
            _ => Err(value.mismatch("a number, without quotes")),
        }
    }
}

/// A number small enough that an `f32` holds it to an eighth.
impl Read<'_> for f32 {
    fn read(value: &Value) -> Result<Self> {
        let limit = f64::from(1 << 20);
        Ok(value.within(-limit..=limit)? as Self)
    }
}

impl<'v> Read<'v> for &'v str {
    fn read(value: &'v Value) -> Result<Self> {
        let text = value.code()?;
        match encoding_remedy(text) {
            None => Ok(text),
            Some(remedy) => Err(ErrorKind::Syntax
                .error("this text is in another encoding", remedy)
                .at(&value.origin)),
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
