//! Compiling one candidate file twice at once: as the judge does, and for the proof.

use super::flags::{Flags, for_judge};
use super::imports::Imports;
use super::{self_test, temporaries};
use crate::compiler::aliases::Aliases;
use crate::compiler::{diagnostics, probe};
use crate::older_rust::{Candidate, Findings, Witnesses};
use crate::prove::{self, Outcome};
use crate::toolchain::{Compile, Report, Rustc, is_error, locations};
use crate::{Edition, Proof, Request};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Checker<'c> {
    pub request: &'c Request<'c>,
    pub rustc: &'c Rustc,
    pub judge: &'c Rustc,
    pub flags: &'c Flags,
    pub dir: &'c Path,
    pub imports: Imports,
    /// They are asked whether an older Rust takes the final file.
    pub witnesses: &'c Witnesses,
}

/// The Cargo build's code, which is read when it is first needed.
pub struct Reference<'r> {
    pub files: &'r [PathBuf],
    pub program: OnceLock<std::io::Result<prove::Program>>,
    pub aliases: OnceLock<Aliases>,
}

/// What a check does besides the judge's compile.
pub enum Plan {
    Prove,
    /// It compares nothing, and reports this.
    Report(Proof),
}

pub enum Checked {
    DoesNotCompile(Report),
    Differs(prove::Differences),
    Passed(Passed),
}

pub struct Passed {
    pub proof: Proof,
    /// What is not the same, and stdout may show.
    pub doubts: Vec<prove::Doubt>,
    /// The temporary values that are used after edition 2024 has ended them.
    pub dangling: Vec<temporaries::Dangling>,
    /// What the judge's compiler said.
    pub warnings: Vec<Diagnostic>,
    /// What the judge's older compiler would reject.
    pub too_new: Option<Findings>,
}

impl Checked {
    /// Writes the file and what was wrong with it to the folder that `CONTEST_ATTEMPTS` names, if that is set.
    pub fn keep_if_asked(&self, text: &str, number: usize) -> Result<()> {
        let Some(dir) = std::env::var_os("CONTEST_ATTEMPTS").map(PathBuf::from) else { return Ok(()) };
        let fault = match self {
            Self::DoesNotCompile(report) => report.rendered(),
            Self::Differs(differences) => format!("{differences:#?}\n"),
            Self::Passed(_) => String::new(),
        };
        fs_err::create_dir_all(&dir)?;
        fs_err::write(dir.join(format!("{number}.rs")), text)?;
        Ok(fs_err::write(dir.join(format!("{number}.txt")), fault)?)
    }
}

impl Passed {
    fn with(proof: Proof) -> Self {
        Self { proof, doubts: Vec::new(), dangling: Vec::new(), warnings: Vec::new(), too_new: None }
    }

    fn compared(summary: prove::Summary) -> Self {
        let prove::Summary { functions, constants, harmless, doubts } = summary;
        Self { doubts, ..Self::with(Proof::Equal { functions, constants, harmless }) }
    }
}

impl Checker<'_> {
    pub fn binary(&self) -> PathBuf {
        self.dir.join("Main").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// What the proof gets wrong with this compiler, for a file whose oldest crate is of edition `oldest`.
    pub fn misunderstanding(&self, reference: &Reference, oldest: Edition, file: Edition) -> Option<String> {
        self_test::misunderstanding(self.rustc, self.aliases(reference), oldest, file)
    }

    fn aliases<'r>(&self, reference: &'r Reference) -> &'r Aliases {
        let cache = self.request.metadata.target_directory.join("contest/compilers");
        reference.aliases.get_or_init(|| probe::aliases(self.rustc, cache.as_std_path()))
    }

    pub fn check(&self, text: &str, edition: Edition, reference: &Reference, plan: &Plan) -> Result<Checked> {
        let is_cancelled = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let judged = scope.spawn(|| {
                let file = self.dir.join(crate::toolchain::SOURCE);
                self.judge.compile_unless(
                    &file,
                    text,
                    edition,
                    &[&for_judge(&self.request.flags, self.judge)[..], &self.imports.for_judge].concat(),
                    &is_cancelled,
                )
            });
            let mut proved = match plan {
                Plan::Prove => self.prove(text, edition, reference),
                Plan::Report(proof) => Ok(Checked::Passed(Passed::with(proof.clone()))),
            };
            is_cancelled.store(!matches!(proved, Ok(Checked::Passed(_))), Ordering::Relaxed);
            // The judge's compile takes longest, so there is time for this.
            if let Ok(Checked::Passed(passed)) = &mut proved {
                let (flags, imports) = (&self.flags.judge.meaning, &self.imports.for_proof);
                let older_imports = self.imports.for_older_rust.as_deref();
                passed.too_new = self.witnesses.check(&Candidate { text, edition, flags, imports, older_imports })?;
            }
            let report = judged.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok(match proved? {
                Checked::Passed(passed) if report.compiled => {
                    Checked::Passed(Passed { warnings: report.diagnostics, ..passed })
                }
                Checked::Passed(_) => Checked::DoesNotCompile(report),
                failure => failure,
            })
        })
    }

    fn prove(&self, text: &str, edition: Edition, reference: &Reference) -> Result<Checked> {
        let (dir, flags) = (self.dir.join("proof"), [self.flags.for_bundle(), self.imports.for_proof.clone()].concat());
        fs_err::create_dir_all(&dir)?;
        let report = self.rustc.compile(&dir, text, edition, &flags)?;
        if !report.compiled {
            if report.errors().any(|error| locations(error).next().is_some()) {
                return Ok(Checked::DoesNotCompile(report));
            }
            // No error points into the file, so the judge's compile decides whether the file is at fault.
            return Ok(Checked::Passed(Passed::with(Proof::Unreadable(failure_under_proof_flags(&report)))));
        }
        let aliases = self.aliases(reference);
        let read_all = |files: &[PathBuf]| Ok(prove::Program::read(files)?.with_aliases(aliases));
        let read = |name: &str| read_all(&[&[dir.join(name)], &self.imports.code[..]].concat());
        let shifted = || {
            self.rustc.compile_as(&dir.join("Shifted.rs"), &format!("\n\n\n{text}"), edition, &flags).ok()?;
            read("Shifted.ll").ok()
        };
        let reference = reference.program.get_or_init(|| read_all(reference.files));
        let bundle = read("Main.ll");
        let outcome = match (reference, &bundle) {
            (Ok(reference), Ok(bundle)) => prove::compare(reference, bundle, &shifted),
            (Err(error), _) | (_, Err(error)) => Outcome::Unreadable(error.to_string()),
        };
        let mut passed = match outcome {
            Outcome::Equal(summary) => Passed::compared(summary),
            Outcome::Different(differences) => return Ok(Checked::Differs(differences)),
            Outcome::Unreadable(reason) => Passed::with(Proof::Unreadable(reason)),
        };
        if let Ok(bundle) = &bundle
            && edition >= Edition::E2024
        {
            passed.dangling = temporaries::dangling(bundle, text);
        }
        Ok(Checked::Passed(passed))
    }
}

fn failure_under_proof_flags(report: &Report) -> String {
    let error = report.diagnostics.iter().find(|said| is_error(said) && !diagnostics::is_summary(said));
    let said = error.map_or(&report.other, |error| &error.message);
    format!("it fails under the proof's flags: {}", said.trim().lines().next().unwrap_or("it gives no reason"))
}
