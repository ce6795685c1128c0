//! Why a case failed, and on which test, for the mistakes that contestants make.
#![cfg(target_os = "linux")]

use crate::support::{Project, Ran};

/// A problem in a workspace from `contest init`.
struct Problem {
    project: Project,
    name: &'static str,
}

impl Problem {
    /// `body` runs for each test, after its numbers are read into `values`. It starts at line 10 of `main.rs`.
    fn new(name: &'static str, setup: &str, body: &str) -> Self {
        let project = Project::initialised();
        project.contest(&["new", name]).ok();
        let problem = Self { project, name };
        problem.solve(setup, body);
        problem
    }

    fn solve(&self, setup: &str, body: &str) {
        let source = format!(
            "#![allow(unused)]\nuse shared_io::{{debug, prelude::*}};\n\
             fn main() -> std::process::ExitCode {{ shared_io::run_small(solve) }}\n\
             fn solve(input: &mut Input, output: &mut Output) -> Result<()> {{\n\
             {setup}\n\
             let tests: usize = input.get();\n\
             for _ in 0..tests {{\n\
             let n: usize = input.get();\n\
             let values: Vec<i32> = (0..n).map(|_| input.get()).collect();\n\
             {body}\n}}\nOk(())\n}}\n"
        );
        self.project.write(&self.file("src/main.rs"), source);
    }

    fn file(&self, name: &str) -> String {
        format!("crates/{}/{name}", self.name)
    }

    /// Each number has a line, so that tests differ in length.
    fn case(&self, tests: &[&[i32]], answer: &str) {
        let mut input = format!("{}\n", tests.len());
        for test in tests {
            input += &format!("{}\n", test.len());
            input.extend(test.iter().map(|value| format!("{value}\n")));
        }
        self.project.add_case(self.name, "many", &input, answer);
    }

    fn set(&self, settings: &[&str]) {
        self.project.contest(&[&["set", self.name], settings].concat()).ok();
    }

    fn test(&self, options: &[&str]) -> Ran {
        self.project.contest(&[&["test", self.name], options].concat())
    }

    /// What a failing `test` prints after its summary.
    #[track_caller]
    fn explanation(&self, options: &[&str]) -> String {
        let ran = self.test(options).exits(1);
        let Some((_, after)) = ran.stdout.rsplit_once(" passed\n") else { panic!("{ran:?}") };
        assert!(!ran.stderr.contains("cannot look further"), "{ran:?}");
        after.into()
    }
}

/// Counts the distinct values, with marks that are never cleared.
const MARKS: &str = "static mut SEEN: [bool; 100] = [false; 100];";
const DISTINCT: &str = "let mut distinct = 0;
for &value in &values { unsafe { if !SEEN[value as usize] { SEEN[value as usize] = true; distinct += 1; } } }
debug!(distinct);
output.line(distinct);";
/// Only tests 3 and 7 share a value.
const SHARING: [&[i32]; 8] = [&[1], &[2, 2], &[3, 4, 5], &[6], &[7, 8], &[9], &[10, 4], &[11]];
const SHARING_ANSWER: &str = "1\n1\n3\n1\n2\n1\n2\n1\n";
const AFTER_TEST_3: &str = "many: test 7 passes alone, and fails after test 3
  test 3:\n    3\n    3\n    4\n    5\n  test 7:\n    2\n    10\n    4
  help: look for state that is not cleared between tests, or for input that a test leaves unread\n";

#[test]
fn an_array_that_is_not_cleared() {
    let problem = Problem::new("why-uncleared", MARKS, DISTINCT);
    problem.case(&SHARING, SHARING_ANSWER);
    let whole = format!("{AFTER_TEST_3}many: `debug!` printed on test 7:\n    line 12: distinct = 1\n");
    for options in [&[][..], &["--quiet"], &["--verbose"], &["--debug"]] {
        assert_eq!(problem.explanation(options), whole, "{options:?}");
    }
    assert_eq!(problem.explanation(&["--all"]), whole.replace("many:", "why-uncleared many:"));

    problem.project.script(&problem.file("check"), "head -n \"$(head -1 \"$1\")\" \"$3\" | cmp -s - \"$2\"");
    problem.set(&["checker=./check"]);
    assert_eq!(problem.explanation(&[]), whole);
}

#[test]
fn state_that_builds_up_over_several_tests() {
    let body = "for &value in &values { pool[used] = value; used += 1; }\noutput.line(n);";
    let problem = Problem::new("why-pool", "let (mut pool, mut used) = (vec![0; 5], 0);", body);
    problem.case(&[&[1], &[2, 3], &[4, 5], &[6, 7], &[8]], "1\n2\n2\n2\n1\n");
    let explanation = problem.explanation(&[]);
    assert!(explanation.starts_with("many: test 4 passes alone, and fails after tests 2 to 3\n"), "{explanation}");
    let panic = "on test 4: index out of bounds: the len is 5 but the index is 5, at src/main.rs:10\n";
    assert!(explanation.ends_with(panic), "{explanation}");
}

#[test]
fn a_command_gets_no_checked_build() {
    let project = Project::empty();
    project.case("many", "3\n0\n5\n7\n", "0\n5\n7\n");
    let running_sum = "read t; s=0; for i in $(seq $t); do read x || exit 1; s=$((s + x)); echo $s; done";
    let ran = project.contest(&["test", "--cmd", running_sum]).exits(1);
    ran.says(&["passed\nmany: test 3 passes alone, and fails after test 2\n  test 2:\n    5\n  test 3:\n    7\n"]);
    assert!(!project.path("target").exists());
}

/// 50,000 squared is above the largest `i32`, and so are two times 2,000,000,000.
const SQUARES: [&[i32]; 3] = [&[3], &[50_000, 2_000_000_000, 2_000_000_000], &[4, 1]];
const SQUARES_ANSWER: &str = "9\n2500000000\n16\n";

#[test]
fn an_overflow_has_its_type_only_if_that_is_certain() {
    let problem = Problem::new("why-overflow", "", "debug!(n);\noutput.line(values[0] * values[0]);");
    problem.case(&SQUARES, SQUARES_ANSWER);
    assert_eq!(
        problem.explanation(&[]),
        "many: the checked build panics on test 2: i32 overflow at src/main.rs:11 (attempt to multiply with overflow)\n\
         many: `debug!` printed on test 2:\n    line 10: n = 3\n"
    );
    let generic = "fn square<T: Copy + std::ops::Mul<Output = T>>(x: T) -> T { x * x }";
    for (setup, square, finding) in [
        ("", "values[0].pow(2)", "i32 overflow at src/main.rs:10"),
        ("", "values[0].wrapping_pow(2).min(values.iter().sum::<i32>().max(16))", "i32 overflow at src/main.rs:10"),
        ("", "(values[0] as usize).pow(2) + (2 - n) / 9", "usize overflow at src/main.rs:10"),
        // Both products start at the same bracket.
        ("", "(values[0] * values[0]) as i64 * 1", "integer overflow at src/main.rs:10"),
        (generic, "square(values[0])", "integer overflow at src/main.rs:5"),
        ("", "{ debug_assert!(n < 3); values[0].wrapping_pow(2) }", "assertion failed: n < 3, at src/main.rs:10"),
    ] {
        problem.solve(setup, &format!("output.line({square});"));
        let explanation = problem.explanation(&[]);
        assert!(explanation.contains(&format!("on test 2: {finding}")), "{square}: {explanation}");
    }

    problem.solve("", "output.line(values[0] + 1);");
    assert_eq!(problem.explanation(&[]), "");
}

#[test]
fn an_overflow_in_std_has_the_line_of_the_right_call() {
    let body = "let plain: i32 = values.iter().sum();\nlet squares: i32 = values.iter().map(|x| x * x).sum();\n\
                output.line(plain.wrapping_add(squares));";
    let problem = Problem::new("why-sums", "", body);
    problem.case(&[&[40_000, 40_000]], "3200080000");
    let explanation = problem.explanation(&[]);
    assert!(explanation.contains("i32 overflow at src/main.rs:11 "), "{explanation}");
}

#[test]
fn an_endless_test_is_named_without_an_answer() {
    let problem = Problem::new("why-unanswered", "", "while std::hint::black_box(n) == 3 {}\noutput.line(n);");
    problem.set(&["time-limit-ms=300"]);
    problem.project.write("crates/why-unanswered/cases/big.in", "3\n1\n5\n3\n1 2 3\n1\n6\n");
    problem.test(&[]).exits(1).says(&["test 2 of 3 does not finish"]);
}

#[test]
fn an_overflow_in_a_library_has_the_call_and_a_short_backtrace() {
    let problem = Problem::new("why-library", "", "output.line(why_algo::square(values[0] as u32 * 2) / 4);");
    problem.project.contest(&["new", "--library", "why-algo"]).ok();
    problem.project.write("libraries/why-algo/src/lib.rs", "pub fn square(x: u32) -> u32 {\n    x * x\n}\n");
    problem.case(&SQUARES, SQUARES_ANSWER);
    let finding = "u32 overflow at libraries/why-algo/src/lib.rs:2, called from src/main.rs:10";
    problem.test(&[]).exits(1).gives("WA").says(&[finding]);

    let ran = problem.test(&["--debug"]).exits(1).gives("RE").says(&[finding]);
    let mut files = Vec::new();
    for line in ran.stdout.lines() {
        files.extend(
            line.trim().strip_prefix("at ./").or(line.trim().strip_prefix("at ")).and_then(|at| at.split(':').next()),
        );
    }
    let main = "crates/why-library/src/main.rs";
    assert_eq!(files, ["libraries/why-algo/src/lib.rs", main, main], "{}", ran.stdout);
}

#[test]
fn files_and_interactors_get_the_checked_build() {
    let problem = Problem::new("why-files", "", "output.line(values[0] * values[0]);");
    problem.case(&SQUARES, SQUARES_ANSWER);
    problem.set(&["input-file=in.txt", "output-file=out.txt"]);
    let main = problem.file("src/main.rs");
    let with_files = r#"(shared_io::from_file("in.txt", shared_io::to_file("out.txt", solve)))"#;
    problem.project.write(&main, problem.project.read(&main).replace("(solve)", with_files));
    problem.test(&[]).exits(1).gives("WA").says(&["on test 2: i32 overflow at src/main.rs:"]);

    let problem = Problem::new("why-dialogue", "", "output.line(values[0] * values[0]);");
    problem.project.write(&problem.file("cases/secret.in"), "50000\n");
    problem
        .project
        .script(&problem.file("interact"), "echo 1 1 $(cat \"$1\"); read reply; [ \"$reply\" = 2500000000 ]");
    problem.set(&["interactor=./interact"]);
    problem.test(&[]).exits(1).gives("WA").says(&["secret: the checked build panics: i32 overflow at src/main.rs:10"]);
}

#[test]
fn a_pass_builds_nothing_more() {
    let refuses = "#[cfg(debug_assertions)] compile_error!(\"checked\");";
    let problem = Problem::new("why-pass", refuses, "output.line(n);");
    problem.case(&[&[1], &[2, 3]], "1\n2\n");
    let ran = problem.test(&["--quiet"]).ok();
    assert_eq!(ran.stdout, "1 of 1 case passed\n");
    assert!(!ran.stderr.contains("checked"), "{ran:?}");
    problem.case(&[&[1], &[2, 3]], "1\n3\n");
    problem.test(&[]).exits(1).gives("WA").says(&["the checked build does not compile"]);
}

#[test]
fn letter_case_in_one_test_of_many() {
    let problem = Problem::new("why-case", "", "output.line(if n > 1 { \"Yes\" } else { \"NO\" });");
    for (answer, remark) in [("NO\nYES\nNO\n", "differs\n"), ("NO\nYES\nYES\n", "differs here, but more differs later")]
    {
        problem.case(&[&[1], &[2, 3], &[4]], answer);
        problem.test(&[]).exits(1).says(&[
            "test 2 of 3 fails",
            &format!("only letter case {remark}"),
            "ignore-case=true",
        ]);
    }
}

#[test]
fn an_endless_loop_on_one_test() {
    let halvings = "let (mut value, mut steps) = (values[0], 0u64);
while value % 2 == 0 { value = std::hint::black_box(value / 2); steps += 1; }
output.line(steps);";
    let problem = Problem::new("why-endless", "", halvings);
    let limit = ["--time-limit", "400"];
    for number in [1, 2, 4, 5] {
        let mut tests: Vec<&[i32]> = vec![&[8], &[3, 1], &[12, 1, 1], &[2]];
        let mut answers = vec!["3\n", "0\n", "2\n", "1\n"];
        tests.insert(number - 1, &[0, 7]);
        answers.insert(number - 1, "-1\n");
        problem.case(&tests, &answers.concat());
        assert_eq!(
            problem.explanation(&limit),
            format!(
                "many: test {number} of 5 does not finish in the time limit, also when it runs alone\n  \
                 test {number}:\n    2\n    0\n    7\n"
            )
        );
    }
    // With two such tests, no run shows where the first one ends.
    problem.case(&[&[8], &[3, 1], &[0, 7, 7], &[0], &[2]], "3\n0\n-1\n-1\n1\n");
    assert!(problem.explanation(&limit).ends_with("runs alone\n  it starts at line 7 of the input\n"));
}

#[test]
fn an_endless_loop_that_needs_an_earlier_test() {
    let body = "while std::hint::black_box(last) == values[0] {}\nlast = values[0];\noutput.line(n);";
    let problem = Problem::new("why-stuck", "let mut last = 0;", body);
    problem.case(&[&[1], &[2, 9], &[3], &[3, 4], &[5]], "1\n2\n1\n2\n1\n");
    assert_eq!(
        problem.explanation(&["--time-limit", "400"]),
        "many: test 4 of 5 finishes alone, and does not finish in time after the tests before it\n  \
         test 4:\n    2\n    3\n    4\n"
    );
}

#[test]
fn clearing_the_largest_array_for_each_test() {
    let body = "std::hint::black_box(&mut counts).fill(0);\noutput.line(n);";
    let problem = Problem::new("why-memset", "let mut counts = vec![0u64; 1_000_000];", body);
    problem.case(&vec![&[1, 2][..]; 200_000], &"2\n".repeat(200_000));
    let explanation = problem.explanation(&["--time-limit", "500"]);
    assert!(explanation.starts_with("many: no single test is slow among the first "), "{explanation}");
    assert!(explanation.contains("work done per test"), "{explanation}");
}
