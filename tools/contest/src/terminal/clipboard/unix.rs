//! The clipboard, through the system's own tools. On Linux a clipboard needs an owner that stays alive, and
//! these tools stay behind for that.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TOOLS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];

const READERS: [&[&str]; 5] = [
    &["pbpaste"],
    &["wl-paste", "--no-newline"],
    &["xclip", "-selection", "clipboard", "-o"],
    &["xsel", "--clipboard", "--output"],
    &[
        "powershell.exe",
        "-NoProfile",
        "-Command",
        "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); Get-Clipboard -Raw",
    ],
];

/// A reader waits for the clipboard's owner, which may be a program that hangs.
const PATIENCE: Duration = Duration::from_secs(3);

/// The text on the clipboard, from the first tool that can read it.
pub fn paste() -> Option<String> {
    READERS.iter().find_map(|tool| take(tool).ok())
}

/// Returns whether any tool took the text.
pub fn copy(text: &str) -> bool {
    TOOLS.iter().any(|tool| give(tool, text).unwrap_or(false))
}

/// The first tool that is installed, and has a display if it needs one.
pub fn usable_tool() -> Option<&'static str> {
    let path = env::var_os("PATH")?;
    for name in TOOLS.map(|tool| tool[0]) {
        let has_display = match name {
            "wl-copy" => env::var_os("WAYLAND_DISPLAY").is_some(),
            "xclip" | "xsel" => env::var_os("DISPLAY").is_some(),
            _ => true,
        };
        if has_display && env::split_paths(&path).any(|dir| dir.join(name).is_file()) {
            return Some(name);
        }
    }
    None
}

fn take(tool: &[&str]) -> io::Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    let mut child = command(tool).stdin(Stdio::null()).stdout(file.reopen()?).spawn()?;
    let started = Instant::now();
    loop {
        match child.try_wait()? {
            Some(status) if status.success() => return std::fs::read_to_string(file.path()),
            Some(_) => return Err(io::ErrorKind::Other.into()),
            None if started.elapsed() > PATIENCE => child.kill()?,
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

/// macOS takes the text's encoding from the locale.
fn command(tool: &[&str]) -> Command {
    let mut command = Command::new(tool[0]);
    command.args(&tool[1..]).stderr(Stdio::null());
    if tool[0].starts_with("pb") {
        command.env("LC_ALL", "en_US.UTF-8");
    }
    command
}

fn give(tool: &[&str], text: &str) -> io::Result<bool> {
    // Under WSL, Windows reads anything but UTF-16 in the console's code page.
    let bytes = match tool[0] {
        "clip.exe" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    // A tool that stays behind must not hold our pipes open.
    let mut child = command(tool).stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    let written = child.stdin.take().is_some_and(|mut stdin| stdin.write_all(&bytes).is_ok());
    Ok(child.wait()?.success() && written)
}
