//! The clipboard, through the system's own tools. On Linux a clipboard needs an owner that stays alive, and
//! these tools stay behind for that.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};

const TOOLS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];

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

fn give(tool: &[&str], text: &str) -> io::Result<bool> {
    // Under WSL, Windows reads anything but UTF-16 in the console's code page, and macOS follows the locale.
    let bytes = match tool[0] {
        "clip.exe" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    let mut command = Command::new(tool[0]);
    command.args(&tool[1..]).envs((tool[0] == "pbcopy").then_some(("LC_ALL", "en_US.UTF-8")));
    // A tool that stays behind must not hold our pipes open.
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let written = child.stdin.take().is_some_and(|mut stdin| stdin.write_all(&bytes).is_ok());
    Ok(child.wait()?.success() && written)
}
