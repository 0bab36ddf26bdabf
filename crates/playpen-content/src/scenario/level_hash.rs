//! The hash of a level that a recorded run carries.
//!
//! It is stored, so it must outlast changes to [`Level`]'s form. It goes by the names of fields and
//! variants, not by their order or the width of numbers. A field that holds nothing (zero, false,
//! none, an empty list, or an enum's first variant) counts as absent, so a new field changes no old
//! level's hash, provided that nothing is what old levels have in it.

use std::fmt::Error;

use playpen_sim::Level;
use serde::ser::{self, Serialize, Serializer};

type Name = &'static str;

/// The fields of a struct that are left out: those that cannot change how a level plays, and those
/// that are worked out from the others for speed.
fn unread(structure: Name) -> &'static [Name] {
    match structure {
        "Level" => &["name", "title", "scenery"],
        "Grid" => &["clearance"],
        "Shape" => &["size", "column"],
        _ => &[],
    }
}

/// A hash of all that the rules read of a level, for [`Scenario::level_hashes`](super::Scenario).
/// Unlike [`Level::fingerprint`] it is the same in every release.
pub fn level_hash(level: &Level) -> u64 {
    hash(level)
}

fn hash(value: &(impl Serialize + ?Sized)) -> u64 {
    // Only a value's own `Serialize` can fail, and a level's are all derived.
    value.serialize(Hasher).unwrap_or_default()
}

fn mix(key: u64, value: u64) -> u64 {
    let scramble = |word: u64| (word ^ (word >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    scramble(scramble(scramble(key.wrapping_add(1)) ^ value))
}

/// FNV-1a, less its starting value, so that no bytes give 0.
fn of_bytes(bytes: impl AsRef<[u8]>) -> u64 {
    const START: u64 = 0xcbf2_9ce4_8422_2325;
    let add = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.as_ref().iter().fold(START, add) ^ START
}

/// Gives 0 for a value that holds nothing.
struct Hasher;

/// The sum of a compound value's parts so far.
#[derive(Default)]
struct Parts {
    sum: u64,
    count: u64,
    unread: &'static [Name],
    variant: Option<Name>,
}

impl Parts {
    fn of_variant(name: Name) -> Self {
        Self {
            variant: Some(name),
            ..Self::default()
        }
    }

    fn add(&mut self, key: u64, value: u64) {
        self.sum = self.sum.wrapping_add(mix(key, value));
        self.count += 1;
    }

    /// An item of a list counts even if it holds nothing.
    fn item(&mut self, it: &(impl Serialize + ?Sized)) {
        self.add(self.count, hash(it));
    }

    fn unnamed_field(&mut self, it: &(impl Serialize + ?Sized)) {
        match hash(it) {
            0 => self.count += 1,
            value => self.add(self.count, value),
        }
    }

    fn field(&mut self, name: Name, it: &(impl Serialize + ?Sized)) {
        let value = if self.unread.contains(&name) {
            0
        } else {
            hash(it)
        };
        if value != 0 {
            self.add(of_bytes(name), value);
        }
    }

    fn total(self) -> u64 {
        (self.variant).map_or(self.sum, |name| mix(of_bytes(name), self.sum))
    }
}

macro_rules! simple {
    ($($method:ident($($argument:tt: $type:ty),*) -> $result:ty = $value:expr;)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<$result, Error> {
            Ok($value)
        }
    )*};
}

impl Serializer for Hasher {
    type Ok = u64;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    simple! {
        serialize_bool(it: bool) -> u64 = it.into();
        serialize_i8(it: i8) -> u64 = it as u64;
        serialize_i16(it: i16) -> u64 = it as u64;
        serialize_i32(it: i32) -> u64 = it as u64;
        serialize_i64(it: i64) -> u64 = it as u64;
        serialize_u8(it: u8) -> u64 = it.into();
        serialize_u16(it: u16) -> u64 = it.into();
        serialize_u32(it: u32) -> u64 = it.into();
        serialize_u64(it: u64) -> u64 = it;
        serialize_f32(it: f32) -> u64 = f64::from(it).to_bits();
        serialize_f64(it: f64) -> u64 = it.to_bits();
        serialize_char(it: char) -> u64 = it.into();
        serialize_str(it: &str) -> u64 = of_bytes(it);
        serialize_bytes(it: &[u8]) -> u64 = of_bytes(it);
        serialize_none() -> u64 = 0;
        serialize_unit() -> u64 = 0;
        serialize_unit_struct(_: Name) -> u64 = 0;
        serialize_unit_variant(_: Name, index: u32, name: Name) -> u64 =
            if index == 0 { 0 } else { Parts::of_variant(name).total() };
        serialize_seq(_: Option<usize>) -> Parts = Parts::default();
        serialize_map(_: Option<usize>) -> Parts = Parts::default();
        serialize_tuple(_: usize) -> Parts = Parts::default();
        serialize_tuple_struct(_: Name, _: usize) -> Parts = Parts::default();
        serialize_tuple_variant(_: Name, _: u32, name: Name, _: usize) -> Parts =
            Parts::of_variant(name);
        serialize_struct_variant(_: Name, _: u32, name: Name, _: usize) -> Parts =
            Parts::of_variant(name);
        serialize_struct(name: Name, _: usize) -> Parts =
            Parts { unread: unread(name), ..Parts::default() };
    }

    fn serialize_some<T: Serialize + ?Sized>(self, it: &T) -> Result<u64, Error> {
        Ok(mix(0, hash(it)))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        it: &T,
    ) -> Result<u64, Error> {
        Ok(hash(it))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        name: Name,
        it: &T,
    ) -> Result<u64, Error> {
        let mut parts = Parts::of_variant(name);
        parts.unnamed_field(it);
        Ok(parts.total())
    }
}

macro_rules! compound {
    ($($kind:ident { $($method:ident($($key:ident)?) => $add:expr;)* })*) => {$(
        impl ser::$kind for Parts {
            type Ok = u64;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? it: &T) -> Result<(), Error> {
                $add(self, $($key,)? it);
                Ok(())
            })*

            fn end(self) -> Result<u64, Error> {
                Ok(self.total())
            }
        }
    )*};
}

compound! {
    SerializeSeq { serialize_element() => Self::item; }
    SerializeMap { serialize_key() => Self::item; serialize_value() => Self::item; }
    SerializeTuple { serialize_element() => Self::unnamed_field; }
    SerializeTupleStruct { serialize_field() => Self::unnamed_field; }
    SerializeTupleVariant { serialize_field() => Self::unnamed_field; }
    SerializeStruct { serialize_field(name) => Self::field; }
    SerializeStructVariant { serialize_field(name) => Self::field; }
}

#[cfg(test)]
mod tests {
    use serde::Serialize;

    use super::hash;

    #[derive(Serialize)]
    enum Kind {
        Plain,
        Door(i16),
    }

    #[derive(Serialize)]
    struct Thing {
        kind: Kind,
        at: Vec<i16>,
        route: Option<u8>,
    }

    #[derive(Serialize)]
    enum LaterKind {
        Plain,
        Lift,
        Door(i32, bool),
    }

    #[derive(Serialize)]
    struct LaterThing {
        route: Option<u32>,
        spin: [i32; 3],
        tags: Vec<String>,
        rider: LaterKind,
        at: Vec<i64>,
        kind: LaterKind,
    }

    fn thing(kind: Kind, at: &[i16], route: Option<u8>) -> u64 {
        let at = at.to_vec();
        hash(&Thing { kind, at, route })
    }

    #[test]
    fn new_empty_fields_new_variants_wider_numbers_and_another_order_change_nothing() {
        let mut later = LaterThing {
            route: Some(0),
            spin: [0; 3],
            tags: Vec::new(),
            rider: LaterKind::Plain,
            at: vec![-1, 0],
            kind: LaterKind::Door(-5, false),
        };
        let first = thing(Kind::Door(-5), &[-1, 0], Some(0));
        assert_eq!(hash(&later), first);
        later.rider = LaterKind::Lift;
        assert_ne!(hash(&later), first);
    }

    #[test]
    fn any_change_of_meaning_changes_it() {
        let hashes = [
            thing(Kind::Plain, &[], None),
            thing(Kind::Plain, &[], Some(0)),
            thing(Kind::Plain, &[0], None),
            thing(Kind::Plain, &[0, 0], None),
            thing(Kind::Plain, &[0, 1], None),
            thing(Kind::Plain, &[1, 0], None),
            thing(Kind::Door(0), &[], None),
            thing(Kind::Door(1), &[], None),
        ];
        assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
    }
}
