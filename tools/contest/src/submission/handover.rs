//! Where a finished file waits to be pasted, and taking it back once the program that followed it has failed.

use crate::system::files;
use crate::terminal::{clipboard, print};
use crate::workspace::Workspace;
use anyhow::Result;
use cargo_metadata::Package;
use contest_builder::hash_of;
use std::fs;
use std::path::PathBuf;

/// One program's files to paste.
pub struct Handover {
    name: String,
    target_dir: PathBuf,
}

impl Handover {
    /// `program` names a binary or an example. The package's main program goes by the package's name alone.
    pub fn of(workspace: &Workspace, package: &Package, program: Option<&str>) -> Self {
        let binaries = Vec::from_iter(package.targets.iter().filter(|target| target.is_bin()));
        let main = match binaries[..] {
            [only] => &only.name,
            _ => package.default_run.as_deref().unwrap_or(&package.name),
        };
        let name = match program {
            Some(program) if program != main => format!("{}-{program}", package.name),
            _ => package.name.to_string(),
        };
        Self { name, target_dir: workspace.metadata.target_directory.clone().into() }
    }

    pub fn usual_path(&self) -> PathBuf {
        self.target_dir.join(format!("submissions/{}.rs", self.name))
    }

    /// Notes the text, so that it is known again on the clipboard, however it gets there.
    pub fn remember(&self, source: &str) -> Result<()> {
        let (mut marks, new) = (fs::read_to_string(self.marks_file()).unwrap_or_default(), mark(source));
        if !marks.contains(&new) {
            marks += &new;
        }
        files::replace(&self.marks_file(), &marks)
    }

    /// Moves the usual file out of the way, and replaces any earlier file of this program on the clipboard.
    pub fn withdraw(&self) {
        let (usual, aside) = (self.usual_path(), self.marks_file().with_extension("rs"));
        if usual.exists() {
            match fs::create_dir_all(aside.with_file_name("")).and_then(|()| fs::rename(&usual, &aside)) {
                Ok(()) => print::note(format_args!("moved the older file to {}", files::shown(&aside).display())),
                Err(error) => print::warning(format_args!("{} is an older program: {error}", usual.display())),
            }
        }

        let Ok(marks) = fs::read_to_string(self.marks_file()) else { return };
        if clipboard::paste().is_some_and(|text| marks.contains(&mark(&text))) {
            let notice = format!("The last `contest bundle` of {} failed, so there is nothing to paste.\n", self.name);
            if !clipboard::copy(&notice) {
                return print::warning("the clipboard holds an older program");
            }
            print::note("took the older program off the clipboard");
        }
        fs::remove_file(self.marks_file()).ok();
    }

    fn marks_file(&self) -> PathBuf {
        self.target_dir.join(format!("contest/handed-over/{}.marks", self.name))
    }
}

/// A line that stands for a text. A clipboard may change the ends of lines.
fn mark(text: &str) -> String {
    hash_of(&Vec::from_iter(text.trim_end().lines())) + "\n"
}
