//! The judges' own releases of Rust, which `bundle` compiles the file with.

use super::Health;
use crate::cli;
use contest_builder::{Rustc, rustup};
use contest_problem::RustVersion;
use std::io::{self, IsTerminal};

/// Looks for a judge's release, and installs it if the user agrees.
pub fn provide(judge: &str, release: RustVersion, own: &Rustc, arguments: &cli::Doctor) -> Health {
    if own.minor_version() <= release.minor {
        return Health::Fine(format!("your Rust is no newer than its {release}"));
    }
    let mut cause = format!("its Rust {release} is not installed, so `bundle` can miss code that is too new for it");
    if rustup::release(release.minor).is_none()
        && (arguments.install || agrees(judge, release))
        && let Err(error) = rustup::install(release.minor)
    {
        cause += &format!(": {error:#}");
    }
    match rustup::release(release.minor) {
        Some(rustc) => Health::Fine(format!("its Rust {} is installed", rustc.release())),
        None => {
            let by_hand = rustup::install_arguments(release.minor);
            Health::Lacking { cause, remedy: format!("run `contest doctor --install`, or `rustup {by_hand}`") }
        }
    }
}

/// Asks, if there is a person to ask.
fn agrees(judge: &str, release: RustVersion) -> bool {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return false;
    }
    eprint!("{judge} compiles with Rust {release}. Install it with rustup, beside yours? [Y/n] ");
    let mut answer = String::new();
    let has_answered = io::stdin().read_line(&mut answer).is_ok_and(|len| len > 0);
    has_answered && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes")
}
