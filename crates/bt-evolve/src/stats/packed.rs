//! Stores a long list of numbers as Base64 of its little-endian bytes, for `#[serde(with = "packed")]`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) trait Number<const BYTES: usize>: Copy {
    fn to_bytes(self) -> [u8; BYTES];
    fn from_bytes(bytes: [u8; BYTES]) -> Self;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number<{ size_of::<$type>() }> for $type {
            fn to_bytes(self) -> [u8; size_of::<$type>()] {
                self.to_le_bytes()
            }

            fn from_bytes(bytes: [u8; size_of::<$type>()]) -> Self {
                Self::from_le_bytes(bytes)
            }
        }
    )*};
}

numbers!(u8, u16, u32, f32);

pub(crate) fn serialize<S: Serializer, const BYTES: usize>(
    numbers: &[impl Number<BYTES>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let bytes = Vec::from_iter(numbers.iter().map(|number| number.to_bytes()));
    serializer.serialize_str(&STANDARD.encode(bytes.as_flattened()))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: Number<BYTES>, const BYTES: usize>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let bytes = STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)?;
    Ok(bytes.as_chunks().0.iter().copied().map(T::from_bytes).collect())
}
