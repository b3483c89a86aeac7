//! Gives the shared library the name that it is installed under.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_VENDOR").as_deref() {
        Ok("apple") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libjostle.dylib"),
        _ if std::env::var_os("CARGO_CFG_UNIX").is_some() => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libjostle.so");
        }
        _ => {}
    }
}
