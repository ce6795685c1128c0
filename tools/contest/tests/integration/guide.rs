//! Playing the guide and the README, so that what they show stays true.
//!
//! | a fenced block | is |
//! | --- | --- |
//! | after a line that ends in `` `PATH`: `` | written to that file, or applied to it if it is a `diff` |
//! | `console` | run. Each `$` line must print the lines below it, where `...` stands for any lines |
//! | any other | left alone |
#![cfg(target_os = "linux")]

use crate::support::{CONTEST, Project, checkout, run};

/// A number before one of these words depends on the machine.
const UNITS: [&str; 4] = ["ms", "s", "MiB", "bytes"];
/// A line that starts with this is typed into the command above it.
const DEBUGGER_PROMPT: &str = "(gdb) ";

#[test]
fn the_guide_is_true() {
    assert!(play("docs/guide.md") >= 10);
}

#[test]
fn the_readme_is_true() {
    assert!(play("README.md") >= 2);
}

/// Returns how many commands it ran.
fn play(page: &str) -> usize {
    let project = Project::initialised();
    project.script("stand-ins/contest", &format!("exec '{CONTEST}' \"$@\""));
    let text = std::fs::read_to_string(checkout().join(page)).unwrap();
    let parts: Vec<&str> = text.split("```").collect();
    let mut commands = 0;
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        let path = pair[0].trim_end().strip_suffix("`:").and_then(|before| before.rsplit('`').next());
        match (language, path) {
            ("console", _) => {
                for step in format!("\n{block}").split("\n$ ").skip(1) {
                    run_step(&project, step);
                    commands += 1;
                }
            }
            ("diff", Some(path)) => apply(&project, path, block),
            (_, Some(path)) => project.write(path, block),
            (_, None) => {}
        }
    }
    commands
}

fn run_step(project: &Project, step: &str) {
    let mut lines = step.lines();
    let command = lines.next().unwrap();
    let mut typed = String::new();
    let mut shown = Vec::new();
    for line in lines {
        match line.strip_prefix(DEBUGGER_PROMPT) {
            Some(input) => typed += &format!("{input}\n"),
            None => shown.push(masked(line)),
        }
    }
    project.write("typed.txt", typed);
    let printed = run(project.command("sh").args(["-c", &format!("exec 2>&1 < typed.txt; {command}")])).stdout;
    // The tests share one target folder, which is elsewhere.
    let printed = printed.replace(project.target().to_str().unwrap(), "target").replace(DEBUGGER_PROMPT, "");
    assert!(matches(&shown, &Vec::from_iter(printed.lines().map(masked))), "`{command}` printed:\n{printed}");
}

fn matches(shown: &[String], printed: &[String]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line == "..." => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

fn masked(line: &str) -> String {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    for index in 1..words.len() {
        if UNITS.contains(&words[index].trim_end_matches([',', ';', ')'])) {
            words[index - 1] = "N";
        }
    }
    words.join(" ")
}

fn apply(project: &Project, path: &str, diff: &str) {
    let without = |mark: char| -> String {
        diff.lines().filter(|line| !line.starts_with(mark)).map(|line| format!("{}\n", &line[1..])).collect()
    };
    let (text, old) = (project.read(path), without('+'));
    assert_eq!(text.matches(&old).count(), 1, "{path} must have this once:\n{old}");
    project.write(path, text.replace(&old, &without('-')));
}
