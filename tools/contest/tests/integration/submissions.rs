//! The submissions, compiled by bare rustc and run on their cases.

use crate::support::{CONTEST, Project, checkout, run};
use std::fs::File;
use std::path::Path;

/// The solutions that the checkout comes with. Its owner may delete them.
const SHIPPED: [&str; 3] = ["boj-20057-tornado", "boj-22238-darting-tower", "boj-19639-battle-royale"];

/// Checks a problem of the workspace at `root`, with the builds of `project`. Returns how many cases it has.
fn submission_holds(project: &Project, root: &Path, name: &str) -> usize {
    let bundle = ["bundle", name, "--no-cases", "-o", "-"];
    let bundled = run(project.command(CONTEST).args(bundle).current_dir(root)).ok();
    assert!(!bundled.stderr.contains("note:"), "{}", bundled.stderr);
    let source = bundled.stdout;
    assert!(source.len() <= 45_000, "{} bytes", source.len());
    let solution = source.find("fn solve").expect("the bundle has no `solve`");
    let library = source.find("mod shared_io").expect("the bundle has no `shared_io`");
    assert!(solution < library && !source.contains("#[test]"), "{source}");
    let (judge, compiled) = Project::submit(&source, "2021");
    assert_eq!(compiled.stderr, "");

    // The problem's own tests have graded each snapshot, so the bundle must print just the same.
    let problem = contest_problem::Task::load(&root.join("crates").join(name)).unwrap();
    let cases = problem.cases().unwrap();
    for case in &cases {
        let ran = run(judge.command(judge.path("Main")).stdin(File::open(&case.input).unwrap()));
        let printed =
            if ran.code == Some(1) { format!("{}refused: {}", ran.stdout, ran.stderr) } else { ran.ok().stdout };
        let snapshot = problem.snapshots_dir(root).join(case.snapshot_name() + ".snap");
        let snapshot = std::fs::read_to_string(snapshot).unwrap();
        assert_eq!(printed.trim(), snapshot.splitn(3, "---\n").last().unwrap().trim(), "{}", case.name);
    }
    cases.len()
}

#[test]
fn a_solution_and_each_shipped_one_print_their_snapshots() {
    let project = Project::workspace();
    project.add_battle_royale("submitted");
    assert_eq!(submission_holds(&project, &project.path(""), "submitted"), 3);
    for name in SHIPPED {
        if checkout().join("crates").join(name).exists() {
            assert!(submission_holds(&project, &checkout(), name) > 10, "{name} has lost cases");
        }
    }
}

#[test]
fn a_plus_b_from_the_template_is_small_and_safe_until_one_line_changes() {
    let project = Project::workspace();
    project.contest(&["new", "https://www.luogu.com.cn/problem/P1001"]).ok();
    let name = project.contest(&["list", "p1001", "--names"]).ok().stdout.trim().to_owned();
    let main = format!("crates/{name}/src/main.rs");
    let template = project.read(&main);
    let (head, _) = template.split_once("    let ").unwrap();
    let body = "    let (a, b): (i64, i64) = input.get();\n    output.line(a + b);\n    Ok(())\n}\n";
    project.write(&format!("crates/{name}/cases/1.in"), "3 -5\n");
    project.write(&format!("crates/{name}/cases/1.out"), "-2\n");

    project.write(&main, format!("{head}{body}"));
    let ran = project.contest(&["bundle", &name, "-o", "-"]).ok().says(&["proved the same", "passes 1 case"]);
    let small = ran.stdout;
    assert!(small.len() <= 15_000 && !small.contains("unsafe"), "{} bytes:\n{small}", small.len());

    project.write(&main, format!("{}{body}", head.replace("run_small(solve)", "run(solve)")));
    let fast = project.contest(&["bundle", &name, "-o", "-"]).ok().says(&["passes 1 case"]).stdout;
    assert!(fast.contains("avx2"));
}

/// A name that two of its modules use differently would silently cost each file a tenth more.
#[test]
fn shared_io_is_one_module_in_a_file_that_uses_much_of_it() {
    let project = Project::workspace();
    let solution = "use shared_io::prelude::*;
        fn main() -> std::process::ExitCode { shared_io::run_small(solve) }
        fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
            let n = input.read_in(\"N\", 1..=9)?;
            output.line(input.read_vec_in::<u32>(\"A\", n, 1..)?);
            output.lines(input.read_char_grid(n, n)?.into_iter().map(Raw));
            let (word, x): (Word, f64) = input.get();
            writeln!(output, \"{word} {word:?}\");
            output.line((Fixed(x, 2), input.get::<char>()));
            output.lines([input.get::<String>(), input.read_line()?]);
            Ok(())
        }";
    project.add_problem("merged", "judge = 'boj'", solution, include_str!("../../template/jury.rs"));
    let file = project.contest(&["bundle", "--no-cases", "-o", "-"]).ok().says(&["proved the same"]).stdout;
    assert!(!file.contains("mod input") && !file.contains("pub(super)"), "{file}");
}

#[test]
fn the_prelude_is_enough_and_the_compiler_says_what_to_write() {
    let project = Project::workspace();
    let solution = |body: &str| {
        format!(
            "use shared_io::prelude::*;
            fn main() -> std::process::ExitCode {{ shared_io::run_small(solve) }}
            fn solve(input: &mut Input, output: &mut Output) -> Result<()> {{ {body}; Ok(()) }}"
        )
    };
    let body = "input! { from input, n: usize, mut grid: [Word; n] } debug!(grid); grid[0].sort(); output.lines(&grid);
        output.line((Raw(&grid[0][1..]), Fixed(input.get(), 1)))";
    project.add_problem("typed", "judge = 'luogu'", &solution(body), include_str!("../../template/jury.rs"));
    project.add_case("typed", "grid", "2 xbx .# 0.25", "bxx\n.#\nxx 0.2");
    project.write("crates/typed/cases/short.in", "1 ba");
    project.write("crates/typed/cases/short.err", "line 1: expected a finite number, found the end of the input");
    let file =
        project.contest(&["bundle", "-o", "-"]).ok().says(&["proved the same as the Cargo build, and passes 2"]).stdout;
    assert!(!file.contains("diagnostic"), "{file}");

    for (value, advice) in [("(0..2).map(|n| n)", "line_joined"), ("true", "if flag {"), ("Some(1)", "unwrap_or(-1)")] {
        project.write("crates/typed/src/main.rs", solution(&format!("output.line({value})")));
        project.contest(&["test"]).exits(1).says(&["cannot be written as it is", advice]);
    }
}
