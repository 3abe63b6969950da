//! Tree files in XML.
#![no_main]

use bt_chromosome::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    btlab_fuzz::check_tree_file(bytes, Format::Xml);
});
