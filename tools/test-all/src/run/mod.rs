//! Testing many crates with few calls of Cargo, and finding out which of them fail.

mod cargo;
mod report;
mod summary;

pub use cargo::Cargo;
pub use summary::Summary;

use anyhow::{Result, ensure};
use cargo::Selection;
use contest_test_all::{Archive, Crate};
use report::Report;
use std::ffi::OsString;
use summary::Verdict;

/// The most characters of `--package` options in one call. Windows allows 32,767 for a whole command line.
const LONGEST_SELECTION: usize = 16_000;

pub struct Runner<'c> {
    cargo: &'c Cargo,
    arguments: Vec<OsString>,
    summary: Summary,
    /// Whether some crates were passed over, since they lack the target that the arguments name.
    has_missed_target: bool,
}

impl<'c> Runner<'c> {
    /// `unsolved` is the number of problems that it will not be given.
    pub fn new(cargo: &'c Cargo, arguments: Vec<OsString>, unsolved: usize) -> Self {
        Self { cargo, arguments, summary: Summary::skipping(unsolved), has_missed_target: false }
    }

    /// Tests members of the workspace, or else one group of the archive's problems.
    pub fn test(&mut self, crates: &[&Crate], archive: Option<&Archive>) -> Result<()> {
        let longest = crates.iter().map(|one| " --package=".len() + one.name.len()).max().unwrap_or(1);
        for batch in crates.chunks((LONGEST_SELECTION / longest).max(1)) {
            let mut pending = vec![batch.to_vec()];
            while let Some(crates) = pending.pop() {
                if !crates.is_empty() {
                    pending.extend(self.test_together(crates, archive)?);
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Summary> {
        ensure!(self.summary.has_verdict() || !self.has_missed_target, "no crate has the target that was asked for");
        Ok(self.summary)
    }

    /// Calls Cargo once. It returns the sets of crates that still have no verdict, each smaller than this one.
    fn test_together<'p>(&mut self, crates: Vec<&'p Crate>, archive: Option<&Archive>) -> Result<Vec<Vec<&'p Crate>>> {
        let turn = archive.map(Archive::take_turn).transpose()?;
        if let Some(turn) = &turn {
            turn.select(&crates)?;
        }
        let selection = Selection { crates: &crates, archive };
        match self.cargo.test(&selection, &self.arguments)? {
            // A name that is none of these comes from a test that runs Cargo itself.
            Report::Tested { failed } if !failed.is_empty() && !crates.iter().any(|one| failed.contains(&one.name)) => {
            }
            Report::Tested { failed } => {
                for one in &crates {
                    self.summary.add(one, if failed.contains(&one.name) { Verdict::Failed } else { Verdict::Passed });
                }
                return Ok(Vec::new());
            }
            Report::NoSuchTarget => {
                self.has_missed_target = true;
                return Ok(Vec::new());
            }
            Report::NotCompiled { mut culprits } => {
                for culprit in culprits.clone() {
                    // Nothing depends on a problem, as a rule. If something does, the next call blames this one again.
                    if !crates.iter().any(|one| one.name == culprit && one.is_problem()) {
                        culprits.extend(self.cargo.dependents(&selection, &culprit));
                    }
                }
                let (broken, rest): (Vec<&Crate>, Vec<&Crate>) =
                    crates.iter().partition(|one| culprits.contains(&one.name));
                for one in &broken {
                    self.summary.add(one, Verdict::NotBuilt);
                }
                if !broken.is_empty() {
                    return Ok(vec![rest]);
                }
            }
            Report::Unexplained => {}
        }
        if let [only] = crates[..] {
            self.summary.add(only, Verdict::NotBuilt);
            return Ok(Vec::new());
        }
        let (first, second) = crates.split_at(crates.len() / 2);
        Ok(vec![second.to_vec(), first.to_vec()])
    }
}
