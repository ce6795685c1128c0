//! `contest import`.

use super::exit_code;
use crate::cli::{self, WrongCall};
use crate::scaffold;
use crate::terminal::print;
use crate::workspace::{Invocation, crowding};
use anyhow::{Result, ensure};
use std::process::ExitCode;

pub fn import(invocation: &Invocation, arguments: &cli::Import) -> Result<ExitCode> {
    ensure!(arguments.dir.is_dir(), WrongCall(format!("{} is not a folder", arguments.dir.display())));
    let report = scaffold::import::import(invocation.workspace()?, &arguments.dir)?;
    for caveat in &report.caveats {
        print::warning(print::one_line(caveat));
    }
    for skipped in &report.skipped {
        let reason = format!("{}: {:#}", skipped.name, skipped.reason);
        let lines: Vec<String> = reason.trim().lines().map(print::one_line).collect();
        print::result(format_args!("skipped {}", lines.join("\n    ")));
    }
    print::result(format_args!(
        "imported {}; {} already there, {} skipped",
        print::count(report.imported, "solution"),
        report.already_there,
        report.skipped.len()
    ));
    if report.imported > 0 {
        print::status("next, `contest accept --all` adds those that pass to `just test-all`");
        crowding::suggest_archive(invocation.workspace()?, report.imported);
    }
    Ok(exit_code(report.imported + report.already_there > 0))
}
