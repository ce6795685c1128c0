//! Scripts for `cmd.exe`, which does not read quotes as other programs do.

use std::ffi::OsString;
use std::os::windows::process::CommandExt;
use std::process::Command;

/// With `/S`, the shell removes one pair of quotes around the script, and leaves the rest alone.
const SHELL: [&str; 4] = ["cmd.exe", "/D", "/S", "/C"];

pub fn shell_command(script: &str) -> Vec<OsString> {
    SHELL.into_iter().chain([script]).map(OsString::from).collect()
}

/// Passes on all of `command` but its first word.
pub fn add_arguments(program: &mut Command, command: &[OsString]) {
    match command.split_at_checked(SHELL.len()) {
        Some((shell, [script, arguments @ ..])) if *shell == SHELL => {
            let mut script = script.to_string_lossy().into_owned();
            if let [argument] = arguments {
                let argument = argument.to_string_lossy();
                script = script.replace("\"$1\"", &argument).replace("$1", &argument);
            }
            program.args(&SHELL[1..]).raw_arg(format!("\"{script}\""));
        }
        _ => {
            program.args(&command[1..]);
        }
    }
}
