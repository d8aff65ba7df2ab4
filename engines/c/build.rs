//! Names the shared library, so that a program records that name and not the path that it was linked from.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("VENDOR") == "apple" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libnavbake.dylib");
    } else if ["linux", "android", "freebsd"].contains(&target("OS").as_str()) {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libnavbake.so");
    }
}
