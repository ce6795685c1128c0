//! Finding gdb or lldb, and starting it.

use anyhow::{Context, Result, bail};
use std::io;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

/// Rust's scripts come first, since they show what a `Vec` or a `String` holds.
const GDB: [Debugger; 2] = [Debugger::new("rust-gdb", Dialect::Gdb), Debugger::new("gdb", Dialect::Gdb)];
const LLDB: [Debugger; 2] = [Debugger::new("rust-lldb", Dialect::Lldb), Debugger::new("lldb", Dialect::Lldb)];

const HOW_TO_INSTALL: &str = if cfg!(target_os = "macos") {
    "install lldb with `xcode-select --install`"
} else if cfg!(windows) {
    "install lldb with `winget install LLVM.LLVM`"
} else {
    "install gdb, as with `sudo apt install gdb`"
};

#[derive(Clone, Copy)]
pub struct Debugger {
    program: &'static str,
    dialect: Dialect,
}

#[derive(Clone, Copy)]
enum Dialect {
    Gdb,
    Lldb,
}

impl Debugger {
    const fn new(program: &'static str, dialect: Dialect) -> Self {
        Self { program, dialect }
    }

    /// The first that works, starting with the system's usual one.
    pub fn find() -> Result<Self> {
        let families = if cfg!(any(target_os = "macos", windows)) { [LLDB, GDB] } else { [GDB, LLDB] };
        for debugger in families.concat() {
            if debugger.works() {
                return Ok(debugger);
            }
        }
        bail!(
            "no debugger was found: neither gdb nor lldb runs here\n\
             help: {HOW_TO_INSTALL}, or give your editor's debugger the program that `contest build --debug` prints"
        )
    }

    /// rustup has `rust-gdb` and `rust-lldb` even where the debuggers behind them are missing.
    fn works(self) -> bool {
        let trial = match self.dialect {
            Dialect::Gdb => "--version",
            // An lldb without Python cannot load Rust's script, and `rust-lldb` then never opens the program.
            Dialect::Lldb => "--batch",
        };
        let answer = Command::new(self.program).arg(trial).stdin(Stdio::null()).output();
        answer.is_ok_and(|answer| answer.status.success())
    }

    /// The commands that a newcomer needs, for a solution in the file `source`.
    pub fn first_steps(self, source: &str) -> String {
        let (stop, locals) = match self.dialect {
            Dialect::Gdb => ("break", "info locals"),
            Dialect::Lldb => ("b", "frame variable"),
        };
        format!("`{stop} {source}:LINE` makes it stop, and `{locals}` then shows the variables")
    }

    /// Debugs `executable` in `folder`. Each run reads the file `stdin`, whose path must need no quotes.
    pub fn take_over(self, executable: &Path, folder: &Path, stdin: &str) -> Result<ExitCode> {
        let mut command = Command::new(self.program);
        match self.dialect {
            Dialect::Gdb => {
                command.args(["--quiet", "-ex", &format!("set args < {stdin}")]);
                // The program then stops at a panic. An internal breakpoint leaves the numbers to the user's.
                command.args(["-ex", "python gdb.Breakpoint('rust_panic', internal=True)"]);
                // gdb leaves the `<` to this shell, and the user's own may have another syntax.
                if cfg!(unix) {
                    command.args(["-ex", "set startup-with-shell on"]).env("SHELL", "/bin/sh");
                }
            }
            Dialect::Lldb => {
                command.args(["--one-line", &format!("settings set target.input-path {stdin}")]);
                command.args(["--one-line", "breakpoint set --name rust_panic"]);
            }
        }
        command.arg(executable).current_dir(folder);
        run_in_our_place(command).with_context(|| format!("cannot run {}", self.program))
    }
}

/// Ctrl-C interrupts the program in a debugger. It would also end this process, if that stayed.
#[cfg(unix)]
fn run_in_our_place(mut command: Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn run_in_our_place(mut command: Command) -> io::Result<ExitCode> {
    Ok(crate::commands::exit_code(command.status()?.success()))
}
