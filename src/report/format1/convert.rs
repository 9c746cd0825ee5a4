//! Carries values between the program's types and the saved ones.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::newer::MayBeNewer;
use super::open::Open;
use crate::machine::{BuildId, DeviceId, Names, PciAddress, RuntimeId, Target};

/// The saved form of a `V`.
pub trait Saved<V> {
    fn save(value: &V) -> Self;

    /// None if it holds a value that this release does not know.
    fn load(&self) -> Option<V>;
}

/// Declares a saved struct whose fields are those of one of the program's, and the conversions between
/// the two. A change to the program's struct then fails to compile here, instead of changing the format.
///
/// Write `field: Type = value` to give a field a fallback. It is used if the saved field holds something that
/// this release does not know. Without a fallback, such a field makes the whole struct fail to load.
macro_rules! saved_struct {
    ($(
        $(#[$attribute:meta])*
        pub struct $name:ident for $value:path {
            $($(#[$field_attribute:meta])* $field:ident: $type:ty $(= $fallback:expr)?,)*
        }
    )*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$attribute])*
        pub struct $name {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        $crate::report::format1::newer::newer_in_fields!($name: $($field),*);

        impl $crate::report::format1::convert::Saved<$value> for $name {
            fn save(value: &$value) -> Self {
                Self { $($field: $crate::report::format1::convert::Saved::save(&value.$field),)* }
            }

            fn load(&self) -> Option<$value> {
                type Value = $value;
                Some(Value {
                    $($field: $crate::report::format1::convert::Saved::load(&self.$field)$(.or(Some($fallback)))??,)*
                })
            }
        }
    )*};
}
pub(super) use saved_struct;

macro_rules! saved_as_is {
    ($($type:ty),*) => {$(
        impl Saved<$type> for $type {
            fn save(value: &$type) -> Self {
                value.clone()
            }

            fn load(&self) -> Option<$type> {
                Some(self.clone())
            }
        }
    )*};
}

saved_as_is!(bool, u8, u16, u32, u64, usize, f64, String, BTreeSet<String>, BTreeMap<String, String>);
saved_as_is!(BuildId, DeviceId, RuntimeId, Target);

impl<T: Clone> Saved<T> for Open<T> {
    fn save(value: &T) -> Self {
        Self::Known(value.clone())
    }

    fn load(&self) -> Option<T> {
        self.known().cloned()
    }
}

impl<V, S: Saved<V>> Saved<Option<V>> for Option<S> {
    fn save(value: &Option<V>) -> Self {
        value.as_ref().map(S::save)
    }

    fn load(&self) -> Option<Option<V>> {
        self.as_ref().map_or(Some(None), |saved| saved.load().map(Some))
    }
}

/// If this release cannot read one entry, the whole list counts as unread, because a shorter list would be
/// taken for a complete one.
impl<V, S: Saved<V>> Saved<Vec<V>> for Vec<S> {
    fn save(values: &Vec<V>) -> Self {
        values.iter().map(S::save).collect()
    }

    fn load(&self) -> Option<Vec<V>> {
        self.iter().map(S::load).collect()
    }
}

impl Saved<PciAddress> for String {
    fn save(address: &PciAddress) -> Self {
        address.to_string()
    }

    fn load(&self) -> Option<PciAddress> {
        PciAddress::parse(self)
    }
}

impl Saved<Names> for Vec<String> {
    fn save(names: &Names) -> Self {
        names.patterns().map(str::to_owned).collect()
    }

    fn load(&self) -> Option<Names> {
        Some(self.iter().collect())
    }
}

/// A list whose entries stand alone, such as benchmark results. An entry that this release cannot read is
/// skipped, and the others are still used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Rows<S>(pub Vec<S>);

impl<S> Default for Rows<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<S: MayBeNewer> MayBeNewer for Rows<S> {
    fn has_newer_value(&self) -> bool {
        self.0.has_newer_value()
    }
}

impl<V, S: Saved<V>> Saved<Vec<V>> for Rows<S> {
    fn save(values: &Vec<V>) -> Self {
        Self(Saved::save(values))
    }

    fn load(&self) -> Option<Vec<V>> {
        Some(self.0.iter().filter_map(S::load).collect())
    }
}

/// A value beside its saved form. The program reads the value, and a file gets the saved form, which
/// still has whatever this release could not understand.
#[derive(Clone, Debug, Default)]
pub struct Stored<V, S> {
    value: V,
    saved: S,
}

impl<V, S: Saved<V>> From<V> for Stored<V, S> {
    fn from(value: V) -> Self {
        Self { saved: S::save(&value), value }
    }
}

impl<V: Default, S: Saved<V>> Stored<V, S> {
    pub fn from_saved(saved: S) -> Self {
        Self { value: saved.load().unwrap_or_default(), saved }
    }
}

impl<V, S> Stored<V, S> {
    pub fn saved(&self) -> &S {
        &self.saved
    }
}

impl<V, S> Deref for Stored<V, S> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.value
    }
}

impl<V, S: PartialEq> PartialEq for Stored<V, S> {
    fn eq(&self, other: &Self) -> bool {
        self.saved == other.saved
    }
}

impl<V, S: Serialize> Serialize for Stored<V, S> {
    fn serialize<Out: Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
        self.saved.serialize(serializer)
    }
}

impl<'de, V: Default, S: Saved<V> + Deserialize<'de>> Deserialize<'de> for Stored<V, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        S::deserialize(deserializer).map(Self::from_saved)
    }
}

impl<V, S: JsonSchema> JsonSchema for Stored<V, S> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        S::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<S>()
    }
}
