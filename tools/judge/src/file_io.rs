//! Running a program as a judge with file IO does. Each run has a folder of its own, so runs can go side by side.

use crate::{Conditions, Ending, Files, run_on_files, write_anew};
use anyhow::Result;
use contest_problem::{FileIo, FileName};
use fs_err as fs;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

/// An empty folder for one run, with the input under the name that the program expects.
pub struct RunFolder {
    /// Where the program must run.
    pub path: PathBuf,
    output: Option<FileName>,
}

impl RunFolder {
    /// Makes it in `scratch`, in place of that of an earlier run.
    pub fn new(file_io: &FileIo, input: &Path, scratch: &Path) -> Result<Self> {
        let path = absolute(scratch.join("folder"))?;
        if path.exists() {
            fs::remove_dir_all(&path)?;
        }
        fs::create_dir(&path)?;
        if let Some(name) = &file_io.input {
            fs::copy(input, path.join(name.as_str()))?;
        }
        Ok(Self { path, output: file_io.output.clone() })
    }

    /// The output file, if the problem has one and the program has made it.
    pub fn written_output(&self) -> Option<PathBuf> {
        self.output_path().filter(|path| path.is_file())
    }

    fn output_path(&self) -> Option<PathBuf> {
        Some(self.path.join(self.output.as_ref()?.as_str()))
    }
}

/// How a solution's run ended.
pub struct SolutionRun {
    /// What it used, and its status.
    pub ending: Ending,
    /// The output file that it should have made, and did not.
    pub missing_file: Option<FileName>,
}

/// Runs a solution on the input in `files.stdin`, and leaves its output in `files.stdout`, however the problem passes
/// those. A stream that a file replaces is empty, or is ignored.
pub fn run_solution(
    command: &[OsString],
    file_io: &FileIo,
    files: Files,
    conditions: &Conditions,
    scratch: &Path,
) -> Result<SolutionRun> {
    if !file_io.is_used() {
        return Ok(SolutionRun {
            ending: run_on_files(command, None, files, conditions, scratch)?,
            missing_file: None,
        });
    }
    let folder = RunFolder::new(file_io, files.stdin, scratch)?;
    let [empty, ignored] = ["empty-stdin", "ignored-stdout"].map(|name| scratch.join(name));
    let mut streams = files;
    if file_io.input.is_some() {
        write_anew(&empty, "")?;
        streams.stdin = &empty;
    }
    if file_io.output.is_some() {
        streams.stdout = &ignored;
    }
    let conditions = Conditions { output_file: folder.output_path(), ..conditions.clone() };
    let ending = run_on_files(command, Some(&folder.path), streams, &conditions, scratch)?;

    let mut missing_file = None;
    if let Some(written) = folder.written_output() {
        fs::rename(written, files.stdout)?;
    } else if let Some(name) = &file_io.output {
        write_anew(files.stdout, "")?;
        missing_file = Some(name.clone());
    }
    Ok(SolutionRun { ending, missing_file })
}
