//! What `doctor` asks of the machine.

use super::Health;
use crate::cli::COMPANION_PORT;
use crate::terminal::clipboard;
use contest_builder::{Rustc, cpp_compiler};
use std::ffi::OsStr;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Command, Stdio};

/// The 89 of the oldest Rust that builds a problem's tests.
const OLDEST_MINOR_VERSION: u32 = 89;

pub fn compiler(dir: &Path) -> Health {
    match Rustc::of_project(dir) {
        Ok(rustc) if rustc.minor_version() >= OLDEST_MINOR_VERSION => {
            Health::Fine(format!("rustc {} for {}", rustc.release(), rustc.host()))
        }
        Ok(rustc) => Health::Broken {
            cause: format!("rustc {} is older than 1.{OLDEST_MINOR_VERSION}", rustc.release()),
            remedy: "run `rustup update`".into(),
        },
        Err(error) => {
            Health::Broken { cause: format!("{error:#}"), remedy: "install Rust from https://rustup.rs".into() }
        }
    }
}

pub fn clippy() -> Health {
    match version_of("clippy-driver".as_ref()) {
        Some(version) => Health::Fine(version),
        None => Health::Lacking {
            cause: "it is missing, so `bundle` cannot tell which parts of std are too new for a judge".into(),
            remedy: "run `rustup component add clippy`".into(),
        },
    }
}

/// This does not copy anything, so the clipboard keeps what it holds.
pub fn clipboard() -> Health {
    match clipboard::usable_tool() {
        Some(tool) => Health::Fine(tool.into()),
        None => Health::Lacking {
            cause: "there is none, so `bundle --copy` only writes the file".into(),
            remedy: "install wl-clipboard, xclip or xsel, and use a graphical session".into(),
        },
    }
}

pub fn python() -> Health {
    let python = contest_problem::programs::python();
    match version_of(&python) {
        Some(version) => Health::Fine(version),
        None => Health::Lacking {
            cause: format!("`{}` does not run, so .py files cannot be used", python.display()),
            remedy: "install Python 3".into(),
        },
    }
}

pub fn cpp() -> Health {
    let compiler = cpp_compiler();
    match version_of(compiler.as_os_str()) {
        Some(version) => Health::Fine(version),
        None => Health::Lacking {
            cause: format!("`{}` does not run, so `stress` cannot use .cpp files", compiler.display()),
            remedy: "install g++, or set CXX to your compiler".into(),
        },
    }
}

pub fn port() -> Health {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, COMPANION_PORT)) {
        Ok(_) => Health::Fine(format!("{COMPANION_PORT} is free for `contest listen`")),
        Err(error) => Health::Lacking {
            cause: format!("`contest listen` cannot use {COMPANION_PORT}: {error}"),
            remedy: "unless it is `contest listen` that has the port, pass --port with 10045, 10042 or 27121".into(),
        },
    }
}

/// The first line that a program prints for `--version`.
fn version_of(program: &OsStr) -> Option<String> {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).lines().next()?.trim().to_owned())
}
