//! What a judge's compiler flags mean for the builds here.

use crate::Rustc;
use anyhow::Result;

/// The codegen options that change what a program means, as opposed to how fast it runs.
const MEANINGFUL: [&str; 4] = ["overflow-checks", "panic", "target-cpu", "target-feature"];

/// A judge's flags, reduced to those that every crate must get.
#[derive(Clone, Debug)]
pub struct JudgeFlags {
    /// What the flags say about the program's meaning, without their optimisation.
    pub meaning: Vec<String>,
    /// The `cfg` options that they lead to.
    pub options: Vec<String>,
}

impl JudgeFlags {
    /// Reads flags as the judge passes them to rustc.
    pub fn new(judge: &[String], rustc: &Rustc) -> Result<Self> {
        let options = rustc.options(judge)?;
        let assertions = if options.iter().any(|option| option == "debug_assertions") { "on" } else { "off" };
        let mut meaning = vec![format!("-Cdebug-assertions={assertions}"), format!("-Coverflow-checks={assertions}")];
        let mut flags = judge.iter();
        while let Some(flag) = flags.next() {
            let joined = match flag.as_str() {
                "-C" | "--codegen" => format!("-C{}", flags.next().map_or("", String::as_str)),
                "--cfg" => format!("--cfg={}", flags.next().map_or("", String::as_str)),
                _ => flag.clone(),
            };
            if changes_meaning(&joined) {
                meaning.push(joined);
            }
        }
        Ok(Self { meaning, options })
    }

    /// The flags of a build that runs as fast as the judge's.
    pub(crate) fn optimised(&self) -> Vec<String> {
        self.followed_by(&["-Copt-level=3"])
    }

    /// One codegen unit takes the least work, and this build mostly runs beside another.
    pub(crate) fn checked(&self) -> Vec<String> {
        self.followed_by(&["-Copt-level=1", "-Cdebug-assertions=on", "-Coverflow-checks=on", "-Ccodegen-units=1"])
    }

    /// Every line and every local is there for a debugger, whatever the release profile says.
    pub(crate) fn unoptimised(&self) -> Vec<String> {
        let mut flags = self.followed_by(&["-Copt-level=0", "-Cdebug-assertions=on", "-Coverflow-checks=on"]);
        // On macOS the information stays in the object files, where a copy of the program finds it too.
        if cfg!(target_os = "macos") {
            flags.push("-Csplit-debuginfo=unpacked".into());
        }
        flags.extend(["-Cdebuginfo=2".into(), "-Cstrip=none".into()]);
        flags
    }

    /// Of two values for one option, rustc takes the later.
    fn followed_by(&self, more: &[&str]) -> Vec<String> {
        self.meaning.iter().map(String::as_str).chain(more.iter().copied()).map(String::from).collect()
    }
}

fn changes_meaning(flag: &str) -> bool {
    match flag.strip_prefix("-C") {
        Some(option) => {
            let name = option.split('=').next().unwrap_or_default();
            MEANINGFUL.contains(&name.replace('_', "-").as_str())
        }
        None => flag.starts_with("--cfg="),
    }
}
