//! Finding the one test of many that fails.
#![cfg(target_os = "linux")]

use crate::support::{Project, Ran};

/// Each test is a length and that many lines, and its answer is their sum. The arguments choose a reader and a mistake.
const SUMS: &str = r#"fn main() {
    let (reader, mistake) = (std::env::args().nth(1).unwrap(), std::env::args().nth(2).unwrap());
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_whitespace();
    let mut next = || match tokens.next() {
        Some(token) => token.parse::<u32>().unwrap(),
        None if reader == "lenient" => 0,
        None if reader == "endless" => loop { std::hint::black_box(()) },
        None => panic!("the input has ended"),
    };
    let mut previous = 0;
    for test in 1..=next() {
        let values: Vec<u32> = (0..next()).map(|_| next()).collect();
        let mut sum: u32 = values.iter().sum();
        match mistake.as_str() {
            _ if !values.contains(&777) => {}
            "wrong" => sum += 1,
            "stale" => sum += previous,
            "crash" => panic!("an unlucky number"),
            _ => {}
        }
        previous = sum;
        if reader == "labelled" {
            print!("Case #{test}: ");
        }
        println!("{sum}");
    }
}"#;

/// Tests of one to four numbers. Only the test with the number `unlucky` has a 777.
fn tests(unlucky: u32) -> Vec<Vec<u32>> {
    (1..=200).map(|test| if test == unlucky { vec![5, 777, 0] } else { (test..=test + test % 4).collect() }).collect()
}

fn input(tests: &[Vec<u32>]) -> String {
    let mut text = format!("{}\n", tests.len());
    for test in tests {
        text += &format!("{}\n", test.len());
        text.extend(test.iter().map(|value| format!("{value}\n")));
    }
    text
}

fn add_case(project: &Project, unlucky: u32, label: fn(usize) -> String) {
    let tests = tests(unlucky);
    let line = |(index, test): (usize, &Vec<u32>)| format!("{}{}\n", label(index + 1), test.iter().sum::<u32>());
    project.case("many", &input(&tests), &tests.iter().enumerate().map(line).collect::<String>());
}

#[track_caller]
fn names_no_test(ran: Ran) {
    assert!(!ran.exits(1).says(&["  input:\n    "]).stdout.contains("alone"));
}

#[test]
fn the_test_is_shown_whatever_the_reader() {
    let (built, _) = Project::submit(SUMS, "2021");
    let project = Project::problem("", "");
    let test = |arguments: &str| {
        project.contest(&["test", "--cmd", &format!("'{}' {arguments}", built.path("Main").display())])
    };
    let shown = |number| {
        format!(
            "test {number} of 200 fails, also when it runs alone. Its input:\n    3\n    5\n    777\n    0\n  expected"
        )
    };
    for number in [1, 200, 152] {
        add_case(&project, number, |_| String::new());
        for arguments in ["strict wrong", "lenient wrong", "strict crash"] {
            test(arguments).exits(1).says(&[&shown(number)]);
        }
    }
    test("endless wrong").exits(1).says(&[&shown(152)]);
    test("strict stale").exits(1).says(&["many: test 152 passes alone, and fails after test 151\n"]);
    // This reader does not show where a test of any length ends.
    names_no_test(test("lenient stale"));

    add_case(&project, 152, |number| format!("Case #{number}: "));
    test("labelled wrong").exits(1).says(&[&shown(152)]);

    add_case(&project, 152, |_| String::new());
    project.script("check", "head -n \"$(head -1 \"$1\")\" \"$3\" | cmp -s - \"$2\"");
    project.contest(&["set", "checker=./check"]).ok();
    test("strict wrong").exits(1).says(&[&shown(152)]);
}

#[test]
fn a_missing_token_or_line_is_not_blamed_on_the_next_test() {
    let project = Project::problem("", "");
    let test = || project.contest(&["test", "--cmd", r"read t; head -n $t | tr , '\n'"]);
    project.case("short", "3\n1 2\n3\n5 6\n", "1 2\n3 4\n5 6\n");
    test().exits(1).says(&["test 2 of 3 fails"]);
    project.case("short", "3\nNO\nYES\nNO\n", "NO\nYES\n1 2\nNO\n");
    names_no_test(test());
    project.case("short", "3\nNO\nNO\nYES,1\n", "NO\nYES\n1 2\nYES\n1\n");
    test().exits(1).says(&["test 2 of 3 fails"]);
    project.case("short", "3\n1\n2\n3\n", "7\n");
    names_no_test(test());
}

#[test]
fn stress_saves_only_that_test() {
    let (built, _) = Project::submit(SUMS, "2021");
    let program = |arguments: &str| format!("'{}' {arguments}", built.path("Main").display());
    let mut tests = tests(152);
    tests[180].push(777);
    for (mistake, saved) in [("wrong", "1\n3\n5\n777\n0\n"), ("crash", "1\n3\n5\n777\n0\n"), ("stale", &input(&tests))]
    {
        let project = Project::problem("", "");
        project.write("generated", input(&tests));
        let (solution, reference) = (program(&format!("strict {mistake}")), program("strict none"));
        let ran = project
            .contest(&["stress", "--gen", "cat generated; true", "--ref", &reference, "--cmd", &solution])
            .exits(1);
        assert_eq!(project.read("cases/stress-1.in"), saved, "{mistake}: {ran:?}");
        if mistake != "stale" {
            ran.says(&["on test 152 of 200 alone"]);
            assert_eq!(project.read("cases/stress-1.out"), "782\n");
        }
    }
}
