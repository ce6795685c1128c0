//! Opening a file in the user's editor.

use super::print;
use crate::system::command_line::CommandLine;
use anyhow::{Context, Result, bail, ensure};
use contest_problem::describe_exit;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

/// The variables that name the editor. The first wins.
const VARIABLES: [&str; 2] = ["VISUAL", "EDITOR"];
/// These draw on the terminal, which two of them cannot share.
const TERMINAL_EDITORS: [&str; 10] = ["helix", "hx", "joe", "kak", "micro", "nano", "nvim", "pico", "vi", "vim"];

pub struct Editor {
    /// The program and its arguments. The file follows them.
    command: Vec<OsString>,
    /// The variable and its value, for messages.
    origin: String,
    /// If the editor needs the terminal, it holds this while it runs.
    terminal: Option<Mutex<()>>,
}

impl Editor {
    /// The editor that the environment names. If there is none, this warns, since the problem is worth having anyway.
    pub fn find() -> Option<Self> {
        Self::from_environment().inspect_err(|error| print::warning(format_args!("{error:#}"))).ok()
    }

    /// Opens the file, and waits for the editor's command to end. A failure is a warning.
    pub fn open(&self, file: &Path) {
        let _turn = self.terminal.as_ref().map(Mutex::lock);
        if let Err(error) = self.run(file) {
            print::warning(format_args!("cannot edit {} with {}: {error:#}", file.display(), self.origin));
        }
    }

    fn from_environment() -> Result<Self> {
        for variable in VARIABLES {
            let text = std::env::var(variable).unwrap_or_default();
            if !text.trim().is_empty() {
                return Self::parse(variable, &text);
            }
        }
        bail!("--edit opens nothing, since no editor is set\n  help: set VISUAL or EDITOR to a command, such as `code`")
    }

    fn parse(variable: &str, text: &str) -> Result<Self> {
        let line = CommandLine::parse(variable, text)?;
        let program = line.first_word();
        let name = Path::new(&program).file_stem().unwrap_or_default();
        let needs_terminal = TERMINAL_EDITORS.iter().any(|known| name == *known)
            || text.split_whitespace().any(|word| word == "-nw" || word == "--tty");
        // `cmd.exe` would read the file's path as a part of the script.
        if cfg!(windows) && matches!(line, CommandLine::Script(_)) {
            bail!(
                "--edit opens nothing, since {variable} needs a shell\n  help: set it to a program and its arguments"
            );
        }
        Ok(Self {
            command: line.taking_argument().into_command(),
            origin: format!("`{text}` from {variable}"),
            terminal: needs_terminal.then(Mutex::default),
        })
    }

    fn run(&self, file: &Path) -> Result<()> {
        let start = |program: &Path| Command::new(program).args(&self.command[1..]).arg(file).status();
        let program = Path::new(&self.command[0]);
        let mut status = start(program);
        // Windows does not find a batch file by its bare name, and VS Code's `code` is one.
        if cfg!(windows) && status.is_err() {
            status = start(&program.with_extension("cmd"));
        }
        let status = status.context("it does not start")?;
        ensure!(status.success(), "it ended with {}", describe_exit(status));
        Ok(())
    }
}
