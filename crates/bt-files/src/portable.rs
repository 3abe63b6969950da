//! Names for files that every system accepts.

use std::borrow::Cow;

/// Returns a file's name with `_` after its first part if Windows reserves that for a device, as in `aux_.kdl` for `aux.kdl`.
pub fn portable_name(name: &str) -> Cow<'_, str> {
    let (stem, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
    let device = stem.trim_end().to_ascii_lowercase();
    let number = ["com", "lpt"].into_iter().find_map(|port| device.strip_prefix(port));
    let is_port =
        number.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number));
    match is_port || ["aux", "con", "nul", "prn"].contains(&&*device) {
        true => format!("{stem}_{rest}").into(),
        false => name.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_names_of_devices_change() {
        let names = ["aux", "Con.tar.kdl", "COM1.kdl", "lpt²", "com", "com12", "console.kdl"];
        let expected =
            ["aux_", "Con_.tar.kdl", "COM1_.kdl", "lpt²_", "com", "com12", "console.kdl"];
        assert_eq!(names.map(super::portable_name), expected);
    }
}
