//! From the most aggressive pruning to a file that compiles and is proved, one repair at a time.

use super::check::{Checked, Checker, Passed, Plan, Reference};
use super::messages::Messages;
use super::older_rust;
use crate::compiler::diagnostics::lint_name;
use crate::finding::Severity;
use crate::link::Linker;
use crate::migrate::{Lints, Migration, items_at};
use crate::program::{Program, Resolver};
use crate::prove::{Differences, Place};
use crate::prune::{Caution, CompileError, Difference, Evidence, Policy, Pruner};
use crate::render::{Layout, Rendered};
use crate::toolchain::{Report, locations};
use crate::{Bundle, Edition, Effects, Proof};
use anyhow::{Error, Result};
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// After this many files that do not compile, more caution is quicker than more repairs.
const MOST_REPAIRS: usize = 30;
/// After this many bytes have been compiled without success, the search ends. It is about half a minute of work.
const MOST_BYTES: usize = 2_500_000;

pub struct Search<'s> {
    program: &'s Program,
    resolver: &'s Resolver<'s>,
    evidence: &'s Evidence,
    lints: &'s [Lints<'s>],
    checker: &'s Checker<'s>,
    reference: Reference<'s>,
    plan: Plan,
    /// What the proof gets wrong with this compiler, for each edition of the file that it has been tested for.
    misunderstandings: BTreeMap<Edition, Option<String>>,
    messages: Messages<'s>,
    linker: Linker<'s>,
    pruner: Pruner<'s>,
    caution: Caution,
    migration: Option<Migration<'s>>,
    /// The lints that fire only because the crates are now one.
    allowed: BTreeSet<String>,
    repairs: usize,
    attempts: usize,
    bytes: usize,
}

/// The result of one candidate file.
enum Attempt {
    Done(Box<Bundle>),
    /// Something was changed that may help.
    Again,
    /// Nothing helps at this caution.
    Stuck(Error),
}

impl<'s> Search<'s> {
    pub fn new(
        program: &'s Program,
        resolver: &'s Resolver<'s>,
        evidence: &'s Evidence,
        lints: &'s [Lints<'s>],
        checker: &'s Checker<'s>,
        reference: &'s [PathBuf],
    ) -> Self {
        Self {
            program,
            resolver,
            evidence,
            lints,
            checker,
            reference: Reference { files: reference, program: Default::default(), aliases: Default::default() },
            plan: if checker.request.prove { Plan::Prove } else { Plan::Report(Proof::Skipped) },
            misunderstandings: BTreeMap::new(),
            messages: Messages { program, metadata: checker.request.metadata },
            linker: Linker::new(program, resolver),
            pruner: Pruner::new(program, resolver, evidence, Policy::of(Caution::Aggressive)),
            caution: Caution::Aggressive,
            migration: None,
            allowed: BTreeSet::new(),
            repairs: 0,
            attempts: 0,
            bytes: 0,
        }
    }

    pub fn run(mut self, progress: &dyn Fn(&str)) -> Result<Bundle> {
        if let Some(loss) = &self.evidence.loss
            && self.has_libraries()
        {
            self.restart(Caution::Careful);
            let mut bundle = self.search(progress)?;
            bundle.notes.push(Messages::lost_evidence(loss));
            return Ok(bundle);
        }
        let mut bundle = self.search(progress)?;
        if matches!(bundle.proof, Proof::Unreadable(_)) && self.caution == Caution::Aggressive && self.has_libraries() {
            bundle = self.search_with_care(bundle, progress)?;
        }
        Ok(bundle)
    }

    /// Replaces an unproved file by one that keeps more, since only the proof can show that a dropped impl mattered.
    fn search_with_care(&mut self, unproved: Bundle, progress: &dyn Fn(&str)) -> Result<Bundle> {
        self.bytes = 0;
        self.plan = Plan::Prove;
        self.restart(Caution::Careful);
        if let Ok(mut bundle) = self.search(progress) {
            if matches!(bundle.proof, Proof::Unreadable(_)) {
                bundle.notes.push(Messages::kept_more_without_proof());
            }
            return Ok(bundle);
        }
        // The smaller file is better than none. Its binary has been overwritten, so it is compiled again.
        self.bytes = 0;
        self.plan = Plan::Report(unproved.proof);
        self.restart(Caution::Aggressive);
        let mut bundle = self.search(progress)?;
        bundle.notes.push(Messages::could_not_keep_more());
        Ok(bundle)
    }

    /// The solution itself is never pruned.
    fn has_libraries(&self) -> bool {
        self.program.crates.len() > 1
    }

    fn restart(&mut self, caution: Caution) {
        self.caution = caution;
        self.pruner.restart(Policy::of(caution));
        self.repairs = 0;
    }

    /// Makes attempts from the present caution on, until one passes or nothing more can be kept.
    fn search(&mut self, progress: &dyn Fn(&str)) -> Result<Bundle> {
        let mut failures: Vec<Error> = Vec::new();
        loop {
            let caution = self.caution;
            match self.attempt(progress) {
                Ok(Attempt::Again) => {}
                Ok(Attempt::Done(mut bundle)) => {
                    if let Some(failure) = failures.last() {
                        bundle.notes.push(Messages::fallback(caution, failure));
                    }
                    return Ok(*bundle);
                }
                Ok(Attempt::Stuck(failure)) if caution != Caution::WholeCrates && self.bytes < MOST_BYTES => {
                    failures.push(failure);
                    self.restart(if caution == Caution::Aggressive { Caution::Careful } else { Caution::WholeCrates });
                }
                // Code that was kept only out of caution is not what the user needs to hear about.
                Ok(Attempt::Stuck(failure)) | Err(failure) => {
                    return Err(failures.into_iter().next().unwrap_or(failure));
                }
            }
        }
    }

    fn attempt(&mut self, progress: &dyn Fn(&str)) -> Result<Attempt> {
        let (program, request) = (self.program, self.checker.request);
        let selection = self.pruner.select();
        let kept = || program.crates.iter().filter(|krate| selection.keeps(krate.root));
        let newest = kept().max_by_key(|krate| krate.edition).unwrap_or(&program.crates[program.solution()]);
        let edition = newest.edition.among(&request.editions).ok_or_else(|| self.messages.edition_too_new(newest))?;
        let migration = self.migration.take().filter(|migration| migration.edition == edition);
        let migration =
            self.migration.insert(migration.unwrap_or_else(|| Migration::new(program, self.lints, edition)));

        migration.guess_closures(|item| selection.keeps(item));

        let (resolver, linker, header, allowed) = (self.resolver, &self.linker, &request.header, &self.allowed);
        let caution = self.caution;
        let layout = Layout { program, resolver, linker, selection, caution, migration, header, edition, allowed };
        let file = layout
            .render(Some(request.metadata), request.size_limit)
            .map_err(|overlap| self.messages.overlap(&overlap))?;
        let remarks = kept().filter(|krate| krate.script.is_some()).map(Messages::build_script).collect();
        let mut notes: Vec<String> = kept().filter_map(|krate| krate.mismatch.clone()).collect();
        let mut warnings = Vec::new();
        for finding in &file.findings {
            match &finding.severity {
                Severity::Refusal { help } => {
                    return Err(self.messages.refusal(&finding.place, &finding.message, help));
                }
                Severity::Warning => {
                    warnings.push(format!("{}: {}", self.messages.place(&finding.place), finding.message))
                }
                Severity::Note => notes.push(format!("{}: {}", self.messages.place(&finding.place), finding.message)),
            }
        }
        notes.dedup();

        progress(&format!("compiling {} bytes", file.text.len()));
        let checked = self.checker.check(&file.text, edition, &self.reference, &self.plan)?;
        (self.attempts, self.bytes) = (self.attempts + 1, self.bytes + file.text.len());
        checked.keep_if_asked(&file.text, self.attempts)?;
        Ok(match checked {
            Checked::DoesNotCompile(report) => self.after_errors(&file, &report, edition),
            Checked::Differs(differences) => self.after_differences(&differences, edition)?,
            Checked::Passed(passed) if self.allow_lints(&file, &passed.warnings) => Attempt::Again,
            Checked::Passed(Passed { mut proof, doubts, dangling, too_new, .. }) => {
                for found in dangling {
                    // In a crate of edition 2024, the Cargo build ends the value just as early.
                    if let Some(scope) = file.origin(found.scope).filter(|it| it.source.edition < Edition::E2024) {
                        return Err(self.messages.dangling(file.origin(found.value).unwrap_or(scope), scope));
                    }
                }
                if let Some(doubt) = doubts.first() {
                    proof = Proof::MayDiffer(self.messages.doubt(doubt));
                }
                let inputs = program.sources.iter().filter_map(|source| source.path.clone()).collect();
                warnings.extend(doubts.iter().map(|doubt| self.messages.warning_of(doubt)));
                Attempt::Done(Box::new(Bundle {
                    source: file.text.clone(),
                    edition,
                    sizes: file.sizes.clone(),
                    proof,
                    older_rust: too_new.map(|findings| older_rust::report(findings, &self.messages, &file)),
                    effects: Effects::new(),
                    warnings,
                    notes,
                    remarks,
                    inputs,
                    binary: self.checker.binary(),
                    reference: PathBuf::new(),
                }))
            }
        })
    }

    fn after_errors(&mut self, file: &Rendered, report: &Report, edition: Edition) -> Attempt {
        let mut errors = Vec::new();
        let mut has_withdrawn = false;
        for error in report.errors() {
            let item = locations(error).last().and_then(|outermost| file.item(outermost));
            if let (Some(item), Some(migration)) = (item, &mut self.migration) {
                has_withdrawn |= migration.withdraw_guess(item);
            }
            let token = locations(error).next().and_then(|innermost| file.origin(innermost));
            errors.push(CompileError::new(error, item, token.cloned()));
        }
        self.repairs += 1;
        if self.allow_lints(file, &report.diagnostics)
            || self.repairs <= MOST_REPAIRS && self.bytes < MOST_BYTES && self.pruner.repair(&errors)
            || has_withdrawn
        {
            return Attempt::Again;
        }
        Attempt::Stuck(self.messages.does_not_compile(file, report, edition))
    }

    fn after_differences(&mut self, differences: &Differences, edition: Edition) -> Result<Attempt> {
        let places = &differences.functions;
        let mut items = Vec::new();
        for place in places {
            items.extend(items_at(self.program, &place.file, place.line, &place.function));
        }
        let mut is_changed = self.migration.as_mut().is_some_and(|migration| migration.restore_closures(&items));
        if !is_changed {
            is_changed = self.repair_differences(places);
        }
        if is_changed {
            return Ok(Attempt::Again);
        }
        if let Some(cause) = self.misunderstanding(edition) {
            self.plan = Plan::Report(Proof::Unreadable(self.messages.seems_to_differ(places, &cause)));
            return Ok(Attempt::Again);
        }
        // Keeping more code cannot move a destructor back.
        match self.messages.moved_drops(&differences.temporaries, edition) {
            Some(refusal) => Err(refusal),
            None => Ok(Attempt::Stuck(self.messages.differs(places, edition))),
        }
    }

    fn oldest_edition(&self) -> Edition {
        self.program.crates.iter().map(|krate| krate.edition).min().unwrap_or(Edition::E2015)
    }

    fn repair_differences(&mut self, places: &[Place]) -> bool {
        let mut is_changed = false;
        for place in places {
            let file = place.file.canonicalize().unwrap_or_else(|_| place.file.clone());
            let difference = Difference { symbol: &place.function, file: &file, line: place.line };
            is_changed |= self.pruner.repair_difference(&difference);
        }
        is_changed
    }

    fn misunderstanding(&mut self, edition: Edition) -> Option<String> {
        let oldest = self.oldest_edition();
        let test = || self.checker.misunderstanding(&self.reference, oldest, edition);
        self.misunderstandings.entry(edition).or_insert_with(test).clone()
    }

    /// Switches off the lints that deny something, or that fire outside the author's own text. Returns whether
    /// there are new ones.
    fn allow_lints(&mut self, file: &Rendered, diagnostics: &[Diagnostic]) -> bool {
        let is_unwanted = |said: &&Diagnostic| {
            crate::toolchain::is_error(said) || locations(said).next().is_some_and(|at| at >= file.solution_end)
        };
        let known = self.allowed.len();
        let lints = diagnostics.iter().filter(is_unwanted).filter_map(lint_name);
        self.allowed.extend(lints.map(String::from));
        self.allowed.len() > known
    }
}
