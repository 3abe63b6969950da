//! Names the shared library, so that a game that links it records no path of the machine that has built either.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    let name = match (target("VENDOR").as_str(), target("OS").as_str()) {
        ("apple", _) => "-install_name,@rpath/libbt_ffi.dylib",
        (_, "linux" | "android") => "-soname,libbt_ffi.so",
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib=-Wl,{name}");
}
