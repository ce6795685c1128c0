//! Differential testing: the bundle and the Cargo build get the same inputs, and must give the same stdout and
//! exit status. No answer is needed, so this also covers the inputs that nothing can grade.

use super::runs::CaseRuns;
use crate::generators::jury::{self, JuryProgram};
use crate::system::files;
use crate::terminal::print;
use anyhow::{Result, bail};
use contest_judge::{Conditions, Files, Limits, Usage};
use contest_jury::protocol::Request;
use contest_problem::{Case, FileIo, FileName, Protocol, Task, describe_exit, excerpt, read_text};
use fs_err as fs;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// How long the unoptimised build may take on one input, before the optimised one replaces it.
const UNOPTIMISED_TIME: Duration = Duration::from_millis(300);
/// How often both programs run again after a mismatch. If each run picks one of two outputs at random, the chance
/// that every run looks like a fault is below one in a million.
const RERUNS: usize = 10;

const JURY_INPUTS: u64 = 10;
/// The seed is fixed, so that a difference shows again on the next try.
const JURY_SEED: u64 = 0;
/// A jury's inputs grow with the number of the run, so the runs are taken this far apart.
const JURY_STRIDE: u64 = 10;
/// A slow jury or a slow solution gets fewer random inputs: none is started after this time.
const JURY_TIME: Duration = Duration::from_secs(2);

/// Two optimised builds may round differently, since one can work out at compile time what the other leaves to run time.
const ROUNDING: f64 = 1e-12;

/// How many bytes of a line an error shows.
const SHOWN_WIDTH: usize = 120;

pub struct Programs<'p> {
    pub bundle: &'p Path,
    /// The unoptimised Cargo build, which already exists.
    pub reference: &'p Path,
    /// Builds the Cargo build with optimisation. It is called at most once, when the unoptimised one is too slow,
    /// overflows its stack or differs on an input, and its result is used for the rest.
    pub optimised: &'p dyn Fn() -> Result<PathBuf>,
}

#[derive(Default)]
pub struct Agreement {
    /// How many inputs gave the same result.
    pub inputs: usize,
    pub warnings: Vec<String>,
}

/// `runs` are those that the bundle has done already. An error names the input, shows it, and shows the first line that
/// differs or the two exit statuses.
pub fn compare(
    task: &Task,
    cases: &[Case],
    runs: &CaseRuns,
    jury: Option<&JuryProgram>,
    programs: &Programs,
) -> Result<Agreement> {
    if task.grading.interactor().is_some() {
        return Ok(Agreement::default());
    }
    let scratch = files::scratch()?;
    let limits = Limits::of_task(task);
    let mut comparison = Comparison {
        programs,
        optimised: None,
        limits,
        file_io: task.table.file_io(),
        scratch: scratch.path(),
        found: Agreement::default(),
    };
    for case in cases {
        let (input, _) = case.plain_files(scratch.path())?;
        let bundle = match runs.get(&case.input) {
            // After several passes, the output is no longer that for the case's own input.
            Some(run) if task.rules.protocol == Protocol::Testlib => {
                Behaviour::of(&run.judgement.usage, run.dir.path())?
            }
            _ => comparison.run_bundle(&input)?,
        };
        comparison.check(&format!("the case {}", files::shown(&case.input).display()), &input, bundle)?;
    }
    if let Some(jury) = jury {
        comparison.check_random_inputs(jury)?;
    }
    Ok(comparison.found)
}

struct Comparison<'c> {
    programs: &'c Programs<'c>,
    /// The optimised Cargo build, once it has been needed.
    optimised: Option<PathBuf>,
    limits: Limits,
    file_io: FileIo,
    scratch: &'c Path,
    found: Agreement,
}

/// What is compared of a run.
#[derive(PartialEq)]
struct Behaviour {
    stdout: Vec<u8>,
    status: ExitStatus,
}

impl Behaviour {
    /// Reads the streams in `dir`. It is `None` for a program that exceeded a limit, or ran out of stack or of memory.
    fn of(usage: &Usage, dir: &Path) -> Result<Option<Self>> {
        // Under Wine, a program whose stack overflows exits with 0.
        let may_have_crashed = cfg!(windows) || !usage.status.success();
        if usage.exceeded.is_some() || may_have_crashed && reports_exhaustion(&read_text(&dir.join("stderr"))?) {
            return Ok(None);
        }
        Ok(Some(Self { stdout: fs::read(dir.join("stdout"))?, status: usage.status }))
    }

    fn differs_only_by_rounding(&self, other: &Self) -> bool {
        let ours: Vec<&[u8]> = self.stdout.split(u8::is_ascii_whitespace).collect();
        let theirs: Vec<&[u8]> = other.stdout.split(u8::is_ascii_whitespace).collect();
        self.status == other.status
            && ours.len() == theirs.len()
            && ours.iter().zip(&theirs).all(|(ours, theirs)| ours == theirs || is_same_fraction(ours, theirs))
    }
}

impl Comparison<'_> {
    fn check_random_inputs(&mut self, jury: &JuryProgram) -> Result<()> {
        let started = Instant::now();
        for index in 0..JURY_INPUTS {
            let request = Request::Random { seed: JURY_SEED, run: index * JURY_STRIDE };
            let reply = match jury.input(&request, self.scratch) {
                Ok(Some(reply)) => reply,
                Ok(None) => break,
                Err(error) => {
                    self.found.warnings.push(jury::skipped(&error));
                    break;
                }
            };
            let input = reply.write_case(self.scratch)?.input;
            self.check(&format!("random input {} of the jury", index + 1), &input, self.run_bundle(&input)?)?;
            if started.elapsed() > JURY_TIME {
                break;
            }
        }
        Ok(())
    }

    /// Counts the input if the programs agree on it, and fails if they differ on it every time.
    fn check(&mut self, name: &str, input: &Path, bundle: Option<Behaviour>) -> Result<()> {
        let Some(bundle) = bundle else { return Ok(()) };
        let mut reference = self.run_reference(input)?;
        // Optimisation can change the last digits of a float, and the bundle is optimised.
        if self.optimised.is_none() && reference.as_ref().is_some_and(|reference| *reference != bundle) {
            self.optimised = Some((self.programs.optimised)()?);
            reference = self.run_reference(input)?;
        }
        let Some(reference) = reference else { return Ok(()) };
        if bundle == reference || bundle.differs_only_by_rounding(&reference) {
            self.found.inputs += 1;
        } else if self.always_differs(input, &reference)? {
            let shown = print::section("input", &excerpt(input)?);
            let output = self.file_io.output.as_ref().map_or("stdout", FileName::as_str);
            bail!(
                "the bundle and the Cargo build differ on {name}{shown}\n{}",
                difference(&bundle, &reference, output)
            );
        }
        Ok(())
    }

    /// Whether the Cargo build always behaves as `expected`, and the bundle never does. Running only the Cargo
    /// build again would blame a program with a rare second output whenever the bundle happened to give that one.
    fn always_differs(&mut self, input: &Path, expected: &Behaviour) -> Result<bool> {
        for _ in 0..RERUNS {
            if self.run_reference(input)?.as_ref() != Some(expected) {
                return Ok(false);
            }
            if self.run_bundle(input)?.is_none_or(|bundle| bundle == *expected) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn run_bundle(&self, input: &Path) -> Result<Option<Behaviour>> {
        self.run(self.programs.bundle, input, self.limits)
    }

    fn run_reference(&mut self, input: &Path) -> Result<Option<Behaviour>> {
        if let Some(optimised) = &self.optimised {
            return self.run(optimised, input, self.limits);
        }
        let brief = Limits { time: UNOPTIMISED_TIME, ..self.limits };
        if let Some(behaviour) = self.run(self.programs.reference, input, brief)? {
            return Ok(Some(behaviour));
        }
        self.optimised = Some((self.programs.optimised)()?);
        self.run_reference(input)
    }

    fn run(&self, program: &Path, input: &Path, limits: Limits) -> Result<Option<Behaviour>> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.scratch.join(name));
        let files = Files { stdin: input, stdout: &stdout, stderr: &stderr };
        let command = [contest_judge::with_stack(program, limits.stack())?.into()];
        let run = contest_judge::run_solution(&command, &self.file_io, files, &Conditions::new(limits), self.scratch)?;
        Behaviour::of(&run.ending.usage, self.scratch)
    }
}

/// Whether two different tokens are one number that was rounded in two ways. Integers never are.
fn is_same_fraction(left: &[u8], right: &[u8]) -> bool {
    let number = |token: &[u8]| str::from_utf8(token).ok()?.parse::<f64>().ok();
    let (Some(a), Some(b)) = (number(left), number(right)) else { return false };
    (left.contains(&b'.') || right.contains(&b'.')) && a != b && (a - b).abs() <= ROUNDING * a.abs()
}

/// Whether Rust's runtime says that the program ran out of stack or of memory.
fn reports_exhaustion(stderr: &str) -> bool {
    stderr.contains("has overflowed its stack") || stderr.contains("memory allocation of")
}

/// Shows the two exit statuses if they differ, and otherwise the first line that does. `output` names where that went.
fn difference(bundle: &Behaviour, reference: &Behaviour, output: &str) -> String {
    let both = |bundle: String, reference: String| format!("\n    bundle:      {bundle}\n    Cargo build: {reference}");
    if bundle.status != reference.status {
        return format!("  exit status:{}", both(describe_exit(bundle.status), describe_exit(reference.status)));
    }
    let offset = bundle.stdout.iter().zip(&reference.stdout).take_while(|(left, right)| left == right).count();
    let common = &bundle.stdout[..offset];
    let number = common.iter().filter(|&&byte| byte == b'\n').count() + 1;
    let line_start = common.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    // A long line is shown from shortly before the difference.
    let start = line_start.max(offset.saturating_sub(SHOWN_WIDTH / 2));
    let cut = if start > line_start { "... " } else { "" };
    let show = |behaviour: &Behaviour| format!("{cut}{}", first_line(&behaviour.stdout[start..]));
    format!("  line {number} of {output}:{}", both(show(bundle), show(reference)))
}

/// The line is quoted with its line break, so that a difference in white space can be seen.
fn first_line(output: &[u8]) -> String {
    let Some(line) = output.split_inclusive(|&byte| byte == b'\n').next() else {
        return "the end of the output".into();
    };
    let cut = if line.len() > SHOWN_WIDTH { " ..." } else { "" };
    format!("{:?}{cut}", String::from_utf8_lossy(&line[..line.len().min(SHOWN_WIDTH)]))
}
