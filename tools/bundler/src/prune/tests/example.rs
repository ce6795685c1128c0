//! A program with made-up evidence, for seeing what one rule does.

use crate::Edition;
use crate::program::{CrateKind, Program, Resolver};
use crate::prune::evidence::CompiledFunction;
use crate::prune::policy::Rule;
use crate::prune::{Caution, Evidence, Policy, Pruner};
use crate::testing::{program_with, rendered};
use std::path::PathBuf;

/// Indented lines are joined, and only functions on the first line can have code.
pub struct Example {
    pub program: Program,
    evidence: Evidence,
    pub policy: Policy,
}

impl Example {
    /// The user's own library, and a solution whose `main` has code.
    pub fn own(library: &str, solution: &str) -> Self {
        Self::new(CrateKind::Own, library, solution)
    }

    pub fn third_party(library: &str, solution: &str) -> Self {
        Self::new(CrateKind::ThirdParty, library, solution)
    }

    fn new(kind: CrateKind, library: &str, solution: &str) -> Self {
        let program = program_with(kind, Edition::E2021, &library.replace("\n ", " "), solution);
        let mut example = Self { program, evidence: Evidence::default(), policy: Policy::of(Caution::Aggressive) };
        let solution_file = example.program.sources[1].path.clone().unwrap();
        // As on MSVC, every call on the solution's line counts as compiled.
        example.evidence.calls.entry(solution_file.clone()).or_default().insert((1, 0));
        example.with_function("app::main", Some((solution_file, 1)))
    }

    pub fn library_file(&self) -> PathBuf {
        self.program.sources[0].path.clone().unwrap()
    }

    /// Gives code to the library's function that has this symbol.
    pub fn compiled(self, symbol: &str) -> Self {
        let place = (self.library_file(), 1);
        self.with_function(symbol, Some(place))
    }

    /// Makes every call on the library's first line count as compiled.
    pub fn with_compiled_library_calls(mut self) -> Self {
        self.evidence.calls.entry(self.library_file()).or_default().insert((1, 0));
        self
    }

    pub fn compiled_in_std(self, symbol: &str) -> Self {
        self.with_function(symbol, None)
    }

    fn with_function(mut self, symbol: &str, place: Option<(PathBuf, usize)>) -> Self {
        self.evidence.functions.push(CompiledFunction::parse(symbol, place).unwrap());
        self
    }

    pub fn at(self, caution: Caution) -> Self {
        Self { policy: Policy::of(caution), ..self }
    }

    /// The file, after `then` has had its turn with the pruner.
    pub fn file(&self, policy: Policy, then: impl Fn(&mut Pruner)) -> String {
        let resolver = Resolver::new(&self.program);
        let mut pruner = Pruner::new(&self.program, &resolver, &self.evidence, policy);
        pruner.select();
        then(&mut pruner);
        rendered(&self.program, &resolver, pruner.select())
    }

    /// Checks that the file has the text because of the rule.
    #[track_caller]
    pub fn keeps(&self, rule: Rule, text: &str) -> &Self {
        self.differs(self.policy, self.policy.without(&[rule]), text)
    }

    /// Checks that the file lacks the text because of the rule.
    #[track_caller]
    pub fn drops(&self, rule: Rule, text: &str) -> &Self {
        self.differs(self.policy.without(&[rule]), self.policy, text)
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Self {
        let file = self.file(self.policy, |_| {});
        assert!(!file.contains(text), "`{text}` is in {file}");
        self
    }

    #[track_caller]
    pub fn has(&self, text: &str) -> &Self {
        let file = self.file(self.policy, |_| {});
        assert!(file.contains(text), "`{text}` is not in {file}");
        self
    }

    #[track_caller]
    fn differs(&self, keeping: Policy, dropping: Policy, text: &str) -> &Self {
        let larger = self.file(keeping, |_| {});
        assert!(larger.contains(text), "`{text}` is not in {larger}");
        let smaller = self.file(dropping, |_| {});
        assert!(!smaller.contains(text), "`{text}` is in {smaller}");
        self
    }
}
