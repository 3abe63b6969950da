//! Decoding text, and atomic writes.

use std::fs;

use bt_files::{Draft, Source, write_file};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_byte_order_mark_and_any_line_ends_give_the_same_text() {
    let saved = "\u{feff}say\r\n\théllo\r";
    for bytes in [saved.into(), utf16(saved, u16::to_le_bytes), utf16(saved, u16::to_be_bytes)] {
        assert_eq!(Source::decode("t", &bytes).unwrap().text(), "say\n\théllo\n");
    }
}

#[test]
fn text_in_another_encoding_is_refused_where_it_goes_wrong() {
    for (bytes, place) in [
        (b"wait 1\r\nsay caf\xe9\n".to_vec(), "2:8"),
        (utf16("a,b", u16::to_le_bytes), "1:2"),
        (utf16("a,b", u16::to_be_bytes), "1:1"),
        (b"\xff\xfea\0b".to_vec(), "1:2"),
    ] {
        let error = Source::decode("t", &bytes).unwrap_err().to_string();
        assert!(error.ends_with(&format!("t:{place}\nhelp: save it as UTF-8")), "{error}");
    }
}

#[test]
fn drafts_that_cannot_all_be_committed_leave_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, raced] = ["old", "new", "raced"].map(|name| folder.path().join(name));
    write_file(&old, "before").unwrap();
    let drafts =
        [Draft::replacing(&old, "after"), Draft::creating(&new, ""), Draft::creating(&raced, "")];
    write_file(&raced, "another program's").unwrap();
    let error = Draft::commit_all(drafts.map(Result::unwrap).into()).unwrap_err();
    assert_eq!(error.path, raced);
    assert_eq!(fs::read_to_string(&old).unwrap(), "before");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn the_draft_of_a_killed_program_is_cleaned_up_by_the_next_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runs/best.kdl");
    std::mem::forget(Draft::overwriting(&path, "half"));
    assert!(path.with_added_extension("part").exists());
    write_file(&path, b"whole").unwrap();
    assert_eq!(fs::read_dir(folder.path().join("runs")).unwrap().count(), 1);
}
