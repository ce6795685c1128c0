//! Each entry point in a real process, with real pipes. This binary starts itself to play each part.

#[macro_use]
extern crate shared_io;

use shared_io::prelude::*;
use std::fmt;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, ExitCode, Stdio};

mod elsewhere {
    pub fn print_two_and_three() {
        print!("{} ", 2);
        println!("3");
    }
}

struct Talkative;

impl fmt::Display for Talkative {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("4 ")?;
        println!("5");
        Ok(())
    }
}

struct Leaving;

impl fmt::Display for Leaving {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        std::process::exit(0)
    }
}

struct Aborting;

impl Drop for Aborting {
    fn drop(&mut self) {
        std::process::abort();
    }
}

fn play(part: &str, input: &mut Input, output: &mut Output) -> Result<()> {
    match part {
        "guess" => {
            let (mut low, mut high): (u32, u32) = input.read()?;
            while low < high {
                output.line(('?', (low + high) / 2));
                (low, high) =
                    if input.read::<char>()? == '>' { ((low + high) / 2 + 1, high) } else { (low, (low + high) / 2) };
            }
            output.line(('!', low));
        }
        "mixed" => {
            output.line(1);
            elsewhere::print_two_and_three();
            output.write(Text(Talkative));
            shared_io::with_stack(1, || print!("6 "));
            output.line(7);
            println!();
        }
        "exit" => {
            output.line("before");
            let status = input.get();
            print!("{status} and");
            std::process::exit(status);
        }
        "exit while printing" => println!("before {}", Leaving),
        "abort" => {
            // As under `panic = "abort"`, nothing is dropped after the panic's message.
            let _abort = Aborting;
            output.line("before");
            panic!();
        }
        "endless" => output.lines(0u64..),
        "get" => {
            output.line("before");
            let divisors: Vec<u8> = (0..2).map(|_| input.get()).collect();
            output.line(divisors[0] / divisors[1]);
        }
        _ => {
            output.line("before");
            let divisor: u8 = input.read()?;
            output.line(6 / divisor);
        }
    }
    Ok(())
}

fn start(entry: &str, part: &str, stdout: Stdio) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--play", entry, part]).stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(mut child: Child, input: &str) -> (Option<i32>, String, String) {
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn a_dialogue_never_stalls(entry: &str) {
    let mut child = start(entry, "guess", Stdio::piped());
    let mut said = BufReader::new(child.stdout.take().unwrap()).lines().map(|line| line.unwrap());
    let mut reply = "1 1000";
    let answer = loop {
        writeln!(child.stdin.as_mut().unwrap(), "{reply}").unwrap();
        let line = said.next().unwrap();
        let Some(guess) = line.strip_prefix("? ") else { break line };
        reply = if 617 > guess.parse().unwrap() { ">" } else { "<" };
    };
    // Its stdin is still open, so it ends without waiting for more.
    let _stdin = child.stdin.take();
    assert_eq!((answer.as_str(), child.wait().unwrap().code()), ("! 617", Some(0)));
}

fn output_survives_an_error_and_a_panic(entry: &str) {
    let refused = finish(start(entry, "divide", Stdio::piped()), "x\n");
    assert_eq!(refused, (Some(1), "before\n".into(), "line 1: expected an integer, found x\n".into()));
    let (code, stdout, _) = finish(start(entry, "divide", Stdio::piped()), "0\n");
    assert_eq!((code, stdout.as_str()), (Some(101), "before\n"));
}

fn get_ends_the_program_as_read_does(entry: &str) {
    let get = |input| finish(start(entry, "get", Stdio::piped()), input);
    assert_eq!(get("6 2\n"), (Some(0), "before\n3\n".into(), String::new()));
    assert_eq!(get("6\nx\n"), (Some(1), "before\n".into(), "line 2: expected an integer, found x\n".into()));
    assert_eq!(get("6 0\n").0, Some(101));
}

fn print_and_output_keep_one_order(entry: &str) {
    assert_eq!(finish(start(entry, "mixed", Stdio::piped()), "").1, "1\n2 3\n4 5\n6 7\n\n");
}

fn output_survives_exit_and_abort(entry: &str) {
    assert_eq!(finish(start(entry, "exit", Stdio::piped()), "3\n"), (Some(3), "before\n3 and".into(), String::new()));
    assert_eq!(finish(start(entry, "exit while printing", Stdio::piped()), "").1, "before ");
    assert_eq!(finish(start(entry, "abort", Stdio::piped()), "").1, "before\n");
}

fn unread_tokens_get_a_warning(entry: &str) {
    let warning = "warning: line 3: the input was not read from 9 on\n";
    assert_eq!(
        finish(start(entry, "divide", Stdio::piped()), "2\n\n9 9\n"),
        (Some(0), "before\n3\n".into(), warning.into())
    );
    assert_eq!(finish(start(entry, "divide", Stdio::piped()), "2\n \r\n\x1A").2, "");
}

fn a_closed_stdout_is_quiet_and_a_full_one_is_not(entry: &str) {
    for (part, input, code) in [("endless", "", 0), ("guess", "1 1\n", 0), ("guess", "x\n", 1)] {
        let mut child = start(entry, part, Stdio::piped());
        drop(child.stdout.take());
        let (found, _, stderr) = finish(child, input);
        assert_eq!((found, stderr.lines().count()), (Some(code), code as usize), "{part}");
    }
    if let Ok(full) = std::fs::File::options().write(true).open("/dev/full") {
        let (code, _, stderr) = finish(start(entry, "guess", full.into()), "1 1\n");
        assert!(code == Some(1) && stderr.starts_with("cannot write the output: "), "{stderr}");
    }
}

fn main() -> ExitCode {
    if let [_, flag, entry, part] = &std::env::args().collect::<Vec<_>>()[..] {
        if flag == "--play" {
            let solve = |input: &mut Input, output: &mut Output| play(part, input, output);
            return match entry.as_str() {
                "run" => shared_io::run(solve),
                "run_small" => shared_io::run_small(solve),
                _ => shared_io::run_with_stack(8, solve),
            };
        }
    }
    macro_rules! trials {
        ($($test:ident),*) => { vec![$(libtest_mimic::Trial::test(stringify!($test), || {
            ["run", "run_small", "run_with_stack"].into_iter().for_each($test);
            Ok(())
        })),*] };
    }
    let trials = trials![
        a_dialogue_never_stalls,
        output_survives_an_error_and_a_panic,
        get_ends_the_program_as_read_does,
        print_and_output_keep_one_order,
        output_survives_exit_and_abort,
        unread_tokens_get_a_warning,
        a_closed_stdout_is_quiet_and_a_full_one_is_not
    ];
    // One at a time: a child that is starting holds copies of the other tests' pipes.
    let arguments = libtest_mimic::Arguments { test_threads: Some(1), ..libtest_mimic::Arguments::from_args() };
    libtest_mimic::run(&arguments, trials).exit_code()
}
