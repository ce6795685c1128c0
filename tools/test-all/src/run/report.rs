//! Reading from Cargo's messages which packages failed. If their wording changes, the runner finds them by halving.

/// How one call of `cargo test` ended.
pub enum Report {
    /// Every test ran.
    Tested {
        failed: Vec<String>,
    },
    /// No test ran, because of these packages. They may be dependencies.
    NotCompiled {
        culprits: Vec<String>,
    },
    /// The arguments name a target that none of the packages has.
    NoSuchTarget,
    Unexplained,
}

#[derive(Default)]
pub struct Reporter {
    failed: Vec<String>,
    culprits: Vec<String>,
    lacks_target: bool,
    /// From then on, a compiler's error is something that a test prints.
    has_built: bool,
}

impl Reporter {
    /// Takes a line of Cargo's stderr, which may have colours.
    pub fn read(&mut self, line: &str) {
        self.failed.extend(name_after(", to rerun pass `-p ", line));
        self.has_built |= line.contains("Finished") && line.contains(" target(s) in ");
        if !self.has_built {
            self.culprits.extend(name_after(" could not compile `", line));
            self.culprits.extend(name_after(" failed to run custom build command for `", line));
            let is_about_target = line.contains(" target named `") || line.contains(" library targets found");
            self.lacks_target |= line.contains(" no ") && is_about_target;
        }
    }

    /// The report for a call that failed.
    pub fn failure(self) -> Report {
        if !self.failed.is_empty() {
            Report::Tested { failed: self.failed }
        } else if !self.culprits.is_empty() {
            Report::NotCompiled { culprits: self.culprits }
        } else if self.lacks_target {
            Report::NoSuchTarget
        } else {
            Report::Unexplained
        }
    }
}

fn name_after(phrase: &str, line: &str) -> Option<String> {
    let (_, rest) = line.split_once(phrase)?;
    rest.split([' ', '`']).next().map(String::from)
}
