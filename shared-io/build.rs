//! Tells the crate whether the compiler lets it word its own errors, which came with Rust 1.78. Nothing else depends on
//! this script, and a bundle has no such attribute.

use std::process::Command;

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    if minor_version().is_some_and(|minor| minor >= 78) {
        println!("cargo:rustc-cfg=has_diagnostic_attributes");
    }
}

/// The 95 of `rustc 1.95.0`.
fn minor_version() -> Option<u32> {
    let output = Command::new(std::env::var_os("RUSTC")?).arg("--version").output().ok()?;
    String::from_utf8(output.stdout).ok()?.split('.').nth(1)?.parse().ok()
}
