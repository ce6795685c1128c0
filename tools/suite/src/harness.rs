//! Running tests as `cargo test` and nextest expect. A crate for this would bring clap into every user's workspace.

use anyhow::{Result, anyhow};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;

/// What Rust's own harness exits with when a test fails.
const FAILED: u8 = 101;

/// A named test.
pub struct Test {
    name: String,
    /// An ignored test has none.
    body: Option<Box<dyn FnOnce() -> Result<()> + Send>>,
}

impl Test {
    /// A test that fails if `body` returns an error or panics.
    pub fn new(name: &str, body: impl FnOnce() -> Result<()> + Send + 'static) -> Self {
        Self { name: name.into(), body: Some(Box::new(body)) }
    }

    pub(crate) fn ignored(name: &str) -> Self {
        Self { name: name.into(), body: None }
    }
}

/// The options of Rust's own harness that mean something here.
#[derive(Default)]
struct Options {
    filters: Vec<String>,
    skipped: Vec<String>,
    exact: bool,
    only_ignored: bool,
    list: bool,
    quiet: bool,
    threads: Option<usize>,
}

impl Options {
    fn parse(arguments: impl Iterator<Item = String>) -> Self {
        let mut words = Vec::new();
        for argument in arguments {
            match argument.split_once('=') {
                Some((option, value)) if option.starts_with("--") => words.extend([option.into(), value.into()]),
                _ => words.push(argument),
            }
        }
        let mut options = Self::default();
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            match word.as_str() {
                "--exact" => options.exact = true,
                "--ignored" => options.only_ignored = true,
                "--list" => options.list = true,
                "--quiet" | "-q" => options.quiet = true,
                "--skip" => options.skipped.extend(words.next()),
                "--test-threads" => options.threads = words.next().and_then(|count| count.parse().ok()),
                "--color" | "--format" | "--logfile" | "-Z" => drop(words.next()),
                _ if word.starts_with('-') => {}
                _ => options.filters.push(word),
            }
        }
        options
    }

    fn selects(&self, test: &Test) -> bool {
        let matches = |filter: &String| if self.exact { test.name == *filter } else { test.name.contains(filter) };
        (self.filters.is_empty() || self.filters.iter().any(matches))
            && !self.skipped.iter().any(matches)
            && (!self.only_ignored || test.body.is_none())
    }
}

#[derive(Default)]
struct Tally {
    passed: usize,
    ignored: usize,
    /// Each failed test's name and error.
    failures: Vec<(String, String)>,
}

pub(crate) fn run(mut tests: Vec<Test>) -> ExitCode {
    let options = Options::parse(std::env::args().skip(1));
    tests.retain(|test| options.selects(test));
    if options.list {
        for test in &tests {
            println!("{}: test", test.name);
        }
        return ExitCode::SUCCESS;
    }

    println!("\nrunning {} test{}", tests.len(), if tests.len() == 1 { "" } else { "s" });
    let waiting = Mutex::new(tests.into_iter());
    let tally = Mutex::new(Tally::default());
    let next = || waiting.lock().expect("no test runs under this lock").next();
    thread::scope(|scope| {
        for _ in 0..options.threads.unwrap_or_else(contest_judge::parallel::cores).max(1) {
            scope.spawn(|| {
                while let Some(test) = next() {
                    run_one(test, &options, &tally);
                }
            });
        }
    });

    let Tally { passed, ignored, failures } = tally.into_inner().expect("no test runs under this lock");
    for (name, error) in &failures {
        println!("\n---- {name} ----\n{error}");
    }
    let result = if failures.is_empty() { "ok" } else { "FAILED" };
    println!("\ntest result: {result}. {passed} passed; {} failed; {ignored} ignored\n", failures.len());
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(FAILED) }
}

fn run_one(Test { name, body }: Test, options: &Options, tally: &Mutex<Tally>) {
    let result = body.map(|body| {
        panic::catch_unwind(AssertUnwindSafe(body))
            .unwrap_or_else(|_| Err(anyhow!("the test panicked, as shown above")))
    });
    let mut tally = tally.lock().expect("no test runs under this lock");
    let word = match result {
        None => {
            tally.ignored += 1;
            "ignored"
        }
        Some(Ok(())) => {
            tally.passed += 1;
            "ok"
        }
        Some(Err(error)) => {
            tally.failures.push((name.clone(), format!("{error:#}")));
            "FAILED"
        }
    };
    if !options.quiet {
        println!("test {name} ... {word}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_options_choose_tests() {
        let tests = [Test::new("case::1", || Ok(())), Test::new("case::10", || Ok(())), Test::ignored("later")];
        for (arguments, chosen) in [
            ("--color never --nocapture", "case::1 case::10 later"),
            ("case::1", "case::1 case::10"),
            ("--exact case::1 --format=terse", "case::1"),
            ("--skip=10 --test-threads 1", "case::1 later"),
            ("--list --ignored", "later"),
        ] {
            let options = Options::parse(arguments.split(' ').map(String::from));
            let names = tests.iter().filter(|test| options.selects(test)).map(|test| test.name.as_str());
            assert_eq!(Vec::from_iter(names).join(" "), chosen, "{arguments}");
        }
    }
}
