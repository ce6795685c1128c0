//! Finds the lock file that a new workspace starts from: the checkout's, or the one in the package.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).unwrap_or_default());
    let lock = variable("CARGO_MANIFEST_DIR").ancestors().map(|dir| dir.join("Cargo.lock")).find(|file| file.is_file());
    // Each new problem changes the lock file, and that should not build the tool again.
    println!("cargo::rerun-if-changed=Cargo.toml");
    let text = match lock {
        Some(lock) => fs::read(lock)?,
        None => Vec::new(),
    };
    fs::write(variable("OUT_DIR").join("Cargo.lock"), text)
}
