//! The stored header is the one that cbindgen generates from the code.

#[test]
fn header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut made = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs");
    builder.generate().unwrap().write(&mut made);
    if std::env::var_os("BLESS").is_some() {
        std::fs::write("include/btlab.h", &made).unwrap();
    }
    let stored = std::fs::read_to_string("include/btlab.h").unwrap();
    let is_current = stored.lines().eq(str::from_utf8(&made).unwrap().lines());
    assert!(is_current, "run `BLESS=1 cargo test -p bt-ffi --test c_api header`");
}
