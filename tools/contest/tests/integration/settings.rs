//! `contest set`, and the settings that hints lead to.
#![cfg(unix)]

use crate::support::Project;

#[test]
fn only_the_named_values_change() {
    let project = Project::problem("", "");
    let manifest = |table: &str| {
        let text =
            format!("\u{FEFF}[package] # mine\nname = 'p'\n\n[package.metadata.problem]\n{table}\n[dependencies]\n");
        text.replace('\n', "\r\n")
    };
    let before = manifest("# why\ntime-limit-ms  =  1 # slow\n# old\nchecker = 'jury' # gone\nmisspelt = 1\n");
    project.write("Cargo.toml", &before);
    for (settings, cause) in [
        (&["misspelt=", "tolerence=1"][..], "there is no key `tolerence`"),
        (&["misspelt=", "tolerence="], "there is no key `tolerence`"),
        (&["misspelt=", "title=A", "time-limit-ms=0"], "`time-limit-ms=0`"),
        (&["misspelt=", "any-answer=yes"], "expected a boolean"),
        (&["misspelt=", "tolerance=1\nunsolved=true"], "expected f64"),
        (&["misspelt=", "compare=words"], "unknown variant `words`"),
        (&["misspelt=", "judge=nowhere"], "there is no judge `nowhere`"),
        (&["misspelt=", "tolerance=1e-6"], "has no effect together with `checker`"),
        (&["tolerance"], "write KEY=VALUE"),
    ] {
        project.contest(&[&["set"], settings].concat()).exits(2).says(&[cause]);
        assert_eq!(project.read("Cargo.toml"), before);
    }
    let settings = ["set", "p", "time-limit-ms=3000", "checker=", "misspelt=", "tolerance=1e-6", "title=1 = \"x\" # y"];
    project.contest(&settings).ok().says(&["p: tolerance = 1e-6"]);
    let after = "# why\ntime-limit-ms  =  3000 # slow\ntolerance = 1e-6\ntitle = '1 = \"x\" # y'\n# old\n# gone\n";
    assert_eq!(project.read("Cargo.toml"), manifest(after));
}

#[test]
fn the_command_in_a_hint_makes_the_case_pass() {
    for (metadata, output, answer) in [
        ("", "0.3333333", "0.333333333"),
        ("", "yes", "YES"),
        ("judge = 'boj'", "a  b", "A B"),
        ("checker = 'sh -c \"exit 42\"'", "1", "2"),
    ] {
        let project = Project::workspace();
        for name in ["hinted", "other"] {
            project.add_problem(name, metadata, "", "");
        }
        project.add_case("hinted", "one", output, answer);
        let test = || project.contest(&["test", "hinted", "--cmd", "cat"]);
        let said = test().exits(1).stdout;
        let command = said.split_once("`contest ").unwrap().1.split_once('`').unwrap().0;
        project.contest(&command.split(' ').collect::<Vec<_>>()).ok();
        test().ok();
    }
}

#[test]
fn an_answer_that_mixes_its_yes_takes_any_case() {
    let project = Project::problem("", "");
    let test = |output: &str, answer: &str| {
        project.case("one", output, answer);
        project.contest(&["test", "--cmd", "cat"])
    };
    test("YES NO YES", "Yes nO yEs").ok();
    test("YES NO", "Yes No").exits(1);
    test("YES 1 YES", "Yes 2 yEs").exits(1).says(&["expected `2`, found `1`", "^ token 2"]);
    project.contest(&["set", "ignore-case=false"]).ok();
    test("YES NO YES", "Yes nO yEs").exits(1);
}

#[test]
fn any_answer_is_shown_and_never_called_right() {
    let project = Project::workspace();
    let solution =
        "fn main() { assert_ne!(std::io::read_to_string(std::io::stdin()).unwrap(), \"0\"); println!(\"2 1\") }";
    project.add_problem("any-order", "", solution, include_str!("../../template/jury.rs"));
    project.add_case("any-order", "one", "2", "1 2\n");
    project.write("crates/any-order/cases/two.in", "2");
    project.contest(&["set", "any-answer=true"]).ok();
    let beside = "    output | sample's answer\n    2 1    | 1 2\n";
    for (arguments, text) in [
        (&["test"][..], beside),
        (&["test", "--all"], "1 with unchecked answers"),
        (&["stress", "--gen", "echo", "--runs", "3"], "(limits only)"),
        (&["bundle"], "runs 2 cases within the limits"),
        (&["accept", "any-order"], "recorded 2 snapshots"),
    ] {
        let ran = project.contest(arguments).ok().says(&[text]);
        assert!(!ran.stdout.contains("AC") && !ran.stderr.contains("passes"), "{ran:?}");
    }
    project.write("crates/any-order/cases/two.in", "0");
    project.contest(&["test"]).exits(1).gives("RE");
}

#[test]
fn an_unused_check_is_an_error_and_a_checker_is_heard() {
    let project = Project::problem("", "");
    project.case("one", "1", "1");
    project.write("jury.rs", "impl Jury for Setter { fn check(&self) {} }");
    let test = || project.contest(&["test", "--cmd", "cat"]);
    test().exits(1).says(&["`check` in jury.rs is not used", "`contest set checker=jury`"]);
    project.contest(&["set", "checker=sh -c 'echo ok, cost 7 >&2'"]).ok();
    assert_eq!(test().ok().gives("AC").says(&["the checker says: ok, cost 7"]).stderr, "");
}

#[test]
fn an_interactive_problem_starts_with_both_sides() {
    let project = Project::workspace();
    let url = "https://codeforces.com/contest/7/problem/G";
    let payload =
        serde_json::json!({"name": "G", "url": url, "interactive": true, "timeLimit": 9000, "memoryLimit": 256});
    project.write("payload.json", payload.to_string());
    project.contest(&["new", url]).ok();
    project.contest(&["new", "--from", "payload.json"]).ok().says(&["fill in `interact`"]);
    assert!(!project.contest(&["test"]).exits(1).says(&["what the interactor knows"]).stderr.contains(".out"));

    project.write("crates/codeforces-7-g/cases/1.in", "5");
    project.contest(&["test"]).exits(1).says(&["has no `interact` yet"]);
    project.contest(&["bundle"]).ok().says(&["has no `interact` yet, so the file's answers are not checked"]);
    let interact = r#"_solution.say(_input);
        let question: [String; 2] = [_solution.read()?, _solution.read()?];
        _solution.say("odd");
        let answer: [String; 2] = [_solution.read()?, _solution.read()?];
        if question == ["?", "5"] && answer == ["!", "odd"] { Ok(()) } else { Err("wrong".into()) } //"#;
    let jury = "crates/codeforces-7-g/jury.rs";
    project.write(jury, project.read(jury).replace("unimplemented!", interact));
    project.contest(&["test"]).ok().gives("AC");
}
