//! `contest test`, with real processes.
#![cfg(target_os = "linux")]

use crate::support::{CONTEST, Project, Ran, run};
use std::process::Stdio;
use std::time::Duration;

fn problem(metadata: &str) -> Project {
    let project = Project::problem(metadata, "fn main() { println!(\"5\") }");
    project.case("sum", "2 3\n", "5\n");
    project
}

fn judge(project: &Project, command: &str) -> Ran {
    project.contest(&["test", "--cmd", command])
}

/// Waits for a condition that another process brings about.
#[track_caller]
fn eventually(is_met: impl Fn() -> bool) {
    let mut tries = (0..3000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| is_met()));
}

fn is_alive(project: &Project, pid_file: &str) -> bool {
    std::path::Path::new("/proc").join(project.read(pid_file).trim()).exists()
}

#[test]
fn each_verdict() {
    let project = problem("time-limit-ms = 30000\nmemory-limit-mb = 64");
    let accepted = project.contest(&["test"]).ok().says(&["sum  AC", " ms ", " MiB\n1 of 1 case passed\n"]);
    assert!(!accepted.stdout.contains('\x1B'));
    judge(&project, "printf ' 5 \\r\\n\\n'").ok();
    judge(&project, "echo 6; echo clue >&2").exits(1).gives("WA").says(&[
        "expected `5`, found `6`",
        "    2 3",
        "    clue",
    ]);
    judge(&project, "echo 5; exit 3").exits(1).gives("RE").says(&["exit status: 3"]);
    judge(&project, "kill -SEGV $$").exits(1).gives("RE").says(&["SIGSEGV"]);
    judge(&project, "yes").exits(1).gives("OLE").says(&["256 MiB"]);
    judge(&project, "tail /dev/zero").exits(1).gives("MLE").says(&["64 MiB"]);
    for slow in ["sleep 600", "while :; do :; done"] {
        project.contest(&["test", "--cmd", slow, "--time-limit", "200"]).exits(1).gives("TLE").says(&["200 ms"]);
    }
    judge(&project, "./absent").exits(1).says(&["not judged: cannot run `./absent`"]);
}

#[test]
fn memory_is_the_programs_own() {
    let project = problem("time-limit-ms = 30000");
    let mebibytes =
        |command| judge(&project, command).ok().stdout.split_whitespace().nth(4).unwrap().parse::<f64>().unwrap();
    assert!(mebibytes("echo 5") < 4.0);
    assert!((30.0..100.0).contains(&mebibytes("head -c 32M /dev/zero | tail >/dev/null; echo 5")));
}

#[test]
fn no_child_outlives_its_run_or_the_tool() {
    let project = problem("time-limit-ms = 600000");
    let escape =
        "setsid sh -c 'echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 600' & until [ -f pid ]; do sleep 0.01; done";
    judge(&project, &format!("{escape}; echo 5")).ok();
    assert!(!is_alive(&project, "pid"));

    for signal in ["-INT", "-KILL"] {
        std::fs::remove_file(project.path("pid")).unwrap();
        let mut command = project.command("env");
        command.args(["--default-signal=INT", CONTEST, "test", "--cmd", &format!("{escape}; wait")]);
        let mut tool = command.stdout(Stdio::null()).spawn().unwrap();
        eventually(|| project.path("pid").exists());
        run(project.command("sh").args(["-c", &format!("kill {signal} {}", tool.id())])).ok();
        assert!(!tool.wait().unwrap().success());
        eventually(|| !is_alive(&project, "pid"));
    }
}

#[test]
fn a_hundred_megabytes_pass_through_a_small_tool() {
    let project = problem("time-limit-ms = 60000");
    let large = format!("{}\n", "1".repeat(99_999)).repeat(1000);
    project.case("sum", &large, &large);
    // The tool is judged by itself, under a limit that holding any of the files would break.
    let outer = Project::problem("time-limit-ms = 120000\nmemory-limit-mb = 90", "");
    outer.case("tool", "", "");
    let manifest = project.path("Cargo.toml");
    judge(&outer, &format!("'{CONTEST}' test --manifest-path '{}' --cmd cat >&2", manifest.display())).ok();
}

#[test]
fn foreign_cases_and_missing_answers() {
    let project = problem("");
    let utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    project.write("theirs/in/10.in", utf16("é 1\r\n"));
    project.write("theirs/out/10.out", "\u{FEFF}é\n1");
    project.write("theirs/in/9.in", "\u{FEFF}x");
    project.write("theirs/out/9.out", utf16("x"));
    let test = || project.contest(&["test", "--cases", "theirs", "--cmd", "cat"]);
    assert!(test().ok().says(&["\n10  AC"]).stdout.starts_with("9   AC"));
    project.write("theirs/open.in", "");
    test().ok().says(&["open  ran", "2 of 2 cases passed; 1 more ran"]);
    project.write("theirs/lost.out", "");
    test().exits(1).says(&["lost.out is an answer with no input"]);
    project.contest(&["test", "--cases", "src"]).exits(1).says(&["no cases in src"]);
    project.contest(&["test", "--cases", "absent"]).exits(2);
}

#[test]
fn a_refusal_needs_exit_1_and_its_line() {
    let project = Project::problem("", "");
    project.write("cases/bad.in", "0");
    project.write("cases/bad.err", "line 1: no\n");
    judge(&project, "echo 'line 1: no' >&2; exit 1").ok();
    judge(&project, "echo 'line 1: no' >&2").exits(1).gives("WA").says(&["must be refused"]);
    judge(&project, "echo 'line 2: no' >&2; exit 1").exits(1).gives("WA").says(&["stderr differs"]);
}

#[test]
fn a_tolerance_or_a_checker_widens_the_answers() {
    let project = problem("tolerance = 1e-3");
    judge(&project, "echo 5.004").ok();
    judge(&project, "echo 5.006").exits(1).gives("WA");

    let project = problem("checker = './check it'");
    judge(&project, "echo 5").exits(1).says(&["needs its checker"]);
    project.script("check it", r#"echo "saw $(cat "$1") and $(cat "$3")" >&2; exit "$(cat "$2")""#);
    project.write("cases/open.in", "7");
    judge(&project, "echo 0").ok().says(&["2 of 2"]);
    for wrong in ["echo 1", "echo 2", "echo 4", "echo 8"] {
        judge(&project, wrong).exits(1).gives("WA").says(&["the checker says: saw 2 3 and 5"]);
    }
    let failed = judge(&project, "echo 3").exits(1).says(&["the checker itself failed"]);
    assert!(!failed.stdout.contains("WA"));

    let project = problem("checker = 'sh absent.sh'");
    judge(&project, "echo 5").exits(1).says(&["the checker itself failed"]);
    for python in ["python3: can't open file 'a.py'", "  File \"a.py\", line 1", "Traceback (most recent call last):"] {
        project.write("said", python);
        project.write("absent.sh", "cat said >&2; exit 1");
        judge(&project, "echo 5").exits(1).says(&["the checker itself failed"]);
    }
}

#[test]
fn an_interactor_has_the_last_word_unless_the_program_fails_first() {
    let project = problem("interactor = './partner'\ntime-limit-ms = 30000");
    project.script("partner", r#"cat "$1"; read reply; [ "$reply" = 5 ] && exit; echo "not $reply" >&2; [ "$reply" = boom ] && exit 3; exit 1"#);
    judge(&project, "read a b; echo $((a + b))").ok();
    let dialogue = ["the interactor says: not 6", "interactor: 2 3\n    program:    6"];
    judge(&project, "read a b; echo $((a * b)); read more || exit 9").exits(1).gives("WA").says(&dialogue);
    judge(&project, "read a b; exit 9").exits(1).gives("RE").says(&["interactor: 2 3"]);
    judge(&project, "echo boom; cat >/dev/null").exits(1).says(&["the interactor itself failed"]);
    project
        .contest(&["test", "--cmd", "read a; read b", "--time-limit", "200"])
        .exits(1)
        .gives("TLE")
        .says(&["both sides were waiting", "flush"]);
}

/// A program that recurses through as many MiB of stack as its input says, and then prints 5.
const RECURSION: &str = "
    fn dive(depth: u32) {
        let mut frame = [1u8; 1 << 16];
        if depth > 0 { dive(depth - 1) }
        std::hint::black_box(&mut frame);
    }
    fn main() {
        dive(16 * std::io::read_to_string(std::io::stdin()).unwrap().trim().parse::<u32>().unwrap());
        println!(\"5\");
    }";

#[test]
fn the_stack_is_the_judges() {
    let project = Project::problem("", RECURSION);
    let test = |judge: &str, memory: u32, depth: &str| {
        let manifest = project.read("Cargo.toml");
        let (package, _) = manifest.split_once("problem]").unwrap();
        let table = format!("judge = '{judge}'\nmemory-limit-mb = {memory}\ntime-limit-ms = 30000");
        project.write("Cargo.toml", format!("{package}problem]\n{table}"));
        project.case("deep", depth, "5");
        project.contest(&["test"])
    };
    test("codeforces", 512, "200").ok();
    test("codeforces", 512, "300").exits(1).gives("RE").says(&["stack overflow", "256 MiB of stack", "run_with_stack"]);
    test("kattis", 512, "300").ok();
    test("kattis", 64, "300").exits(1).gives("RE").says(&["stack overflow", "64 MiB of stack"]);
    test("codeforces", 64, "200").exits(1).gives("MLE");
}

#[test]
fn a_plain_segmentation_fault_is_a_stack_overflow_only_when_the_stack_is_full() {
    let without_handler =
        "fn main() { extern \"C\" { fn signal(number: i32, action: usize); } unsafe { signal(11, 0) };";
    let project = Project::problem(
        "memory-limit-mb = 64\ntime-limit-ms = 30000",
        &RECURSION.replace("fn main() {", without_handler),
    );
    project.case("deep", "300", "5");
    project.contest(&["test"]).exits(1).gives("RE").says(&["stack overflow", "SIGSEGV", "64 MiB of stack"]);
    assert!(!judge(&project, "kill -SEGV $$").exits(1).gives("RE").stdout.contains("stack overflow"));
}

#[test]
fn the_time_limit_is_on_processor_time() {
    let project = problem("time-limit-ms = 500");
    judge(&project, "sleep 0.8; echo 5").ok();
    let busy = judge(&project, "while :; do :; done & wait").exits(1).gives("TLE");
    assert!(!busy.stdout.contains("waited"));
    judge(&project, "sleep 600").exits(1).gives("TLE").says(&["without using the processor"]);
}

#[test]
fn only_a_failed_allocation_is_out_of_memory() {
    let project = Project::problem("", "fn main() { std::hint::black_box(vec![1u8; 1 << 60]); }");
    project.case("sum", "", "5");
    project.contest(&["test"]).exits(1).gives("MLE");
    judge(&project, "seq 99999 >&2; echo '  what():  std::bad_alloc' >&2; kill -ABRT $$").exits(1).gives("MLE");
    let traceback = |last| format!("printf 'Traceback (most recent call last):\\n  File a\\n{last}\\n' >&2; exit 1");
    judge(&project, &traceback("MemoryError")).exits(1).gives("MLE");
    judge(&project, &traceback("KeyError: MemoryError")).exits(1).gives("RE");
    for words in ["MemoryError", "std::bad_alloc", "memory allocation of 8 bytes failed"] {
        judge(&project, &format!("echo '{words}' >&2; exit 1")).exits(1).gives("RE");
    }
}

#[test]
fn the_shells_backtrace_setting_does_not_reach_the_program() {
    let project = problem("");
    let arguments = ["test", "--cmd", "echo 5$RUST_BACKTRACE$RUST_MIN_STACK"];
    run(project.command(CONTEST).args(arguments).env("RUST_BACKTRACE", "1").env("RUST_MIN_STACK", "9999999")).ok();
}

#[test]
fn pages_that_forked_children_share_count_once() {
    let forks = "
        extern \"C\" { fn fork() -> i32; fn pause(); }
        fn main() {
            let mut table = std::hint::black_box(vec![1u8; 40 << 20]);
            let writes = std::io::read_to_string(std::io::stdin()).unwrap() == \"write\";
            for _ in 0..5 {
                if unsafe { fork() } == 0 {
                    if writes { table.fill(2) }
                    std::hint::black_box(&table);
                    unsafe { pause() };
                }
            }
            std::thread::sleep(std::time::Duration::from_millis(if writes { 600_000 } else { 500 }));
            println!(\"5\");
        }";
    let project = Project::problem("memory-limit-mb = 100\ntime-limit-ms = 30000", forks);
    project.case("shared", "read", "5");
    project.case("copied", "write", "5");
    project.contest(&["test"]).exits(1).says(&["shared  AC", "copied  MLE"]);
}

#[test]
fn other_unix_systems_get_the_limits_and_the_stopping_of_children() {
    let project = problem("time-limit-ms = 30000\nmemory-limit-mb = 64");
    let judge = |command: &str, time: &str| {
        let arguments = ["test", "--cmd", command, "--time-limit", time];
        run(project.command(CONTEST).args(arguments).env("CONTEST_JUDGE_PLAIN_UNIX", "1"))
    };
    assert!(!judge("echo 5", "30000").ok().stdout.contains("- MiB"));
    judge("head -c 200M /dev/zero | tail >/dev/null; echo 5", "30000").exits(1).gives("MLE");
    judge("while :; do :; done & wait", "200").exits(1).gives("TLE");
    judge("sleep 600", "200").exits(1).gives("TLE").says(&["waited"]);
    judge("sleep 600 & echo $! > pid; echo 5", "30000").ok();
    // Nobody adopts the child here, so it may stay as a zombie.
    let stat = format!("/proc/{}/stat", project.read("pid").trim());
    eventually(|| std::fs::read_to_string(&stat).ok().is_none_or(|stat| stat.contains(") Z ")));
}
