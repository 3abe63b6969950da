//! Compares names. Unicode can spell `é` as one character or as two, and both spellings give one name.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;

#[cfg(feature = "unicode")]
use unicode_normalization::UnicodeNormalization;

/// Returns a name with its accents composed (Unicode's NFC), which is the form in which names are compared.
/// Without the feature `unicode`, it returns the name unchanged.
pub fn composed(name: &str) -> Cow<'_, str> {
    #[cfg(feature = "unicode")]
    if !name.is_ascii() {
        return Cow::Owned(name.nfc().collect());
    }
    Cow::Borrowed(name)
}

/// Whether two names are equal once both are [composed].
pub fn is_same_name(one: &str, other: &str) -> bool {
    one == other || composed(one) == composed(other)
}

/// Finds a name in a map: first as it is spelled, and then with all its accents composed or decomposed.
pub fn look_up<'a, K: Borrow<str> + Ord, V>(map: &'a BTreeMap<K, V>, name: &str) -> Option<&'a V> {
    let found = map.get(name);
    #[cfg(feature = "unicode")]
    if found.is_none() && !name.is_ascii() {
        return map.get(&*composed(name)).or_else(|| map.get(&*String::from_iter(name.nfd())));
    }
    found
}
