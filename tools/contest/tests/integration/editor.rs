//! `new --edit` and `listen --edit`.
#![cfg(unix)]

use crate::scaffold::{Listener, payload};
use crate::support::{CONTEST, Project, run};
use serde_json::json;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

#[test]
fn new_opens_the_solution_in_the_editor_with_its_arguments() {
    let project = Project::workspace();
    project.script("my editor", "printf '%s|' \"$@\"");
    let new = |name: &str, visual: &str, editor: &str| {
        run(project.command(CONTEST).args(["new", name, "--edit"]).env("VISUAL", visual).env("EDITOR", editor)).ok()
    };
    new("one", "'./my editor' -g 'a b'", "false").says(&["-g|a b|/", "/crates/one/src/main.rs|"]);
    new("one", "", "./my editor").says(&["already there", "/crates/one/src/main.rs|"]);
    new("two", "", "").says(&["created", "set VISUAL or EDITOR"]);
    new("three", "no-such-editor", "").says(&["created", "`no-such-editor` from VISUAL: it does not start"]);
    project.contest(&["new", "--edit"]).exits(2);
    assert_eq!(project.crates(), 3);
}

#[test]
fn listen_opens_the_first_of_a_contest_and_receives_while_the_editor_is_open() {
    let project = Project::workspace();
    // It stays open until the listener's stdin closes.
    project.script("editor", "echo \"editing $1\"; exec cat");
    let mut command = project.command(CONTEST);
    command.args(["listen", "--port", "0", "--edit"]).env("VISUAL", "./editor");
    let mut listener =
        Listener(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let greeting = BufReader::new(listener.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let port = greeting.split([':', ' ']).nth(3).unwrap();
    let send = |number: u32, batch: &str, size: u32| {
        let mut problem = payload("P", &format!("https://boj.kr/{number}"), &["1"]);
        problem["batch"] = json!({"id": batch, "size": size});
        let body = problem.to_string();
        let head = format!("POST / HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        let (mut stream, mut reply) = (TcpStream::connect(format!("127.0.0.1:{port}")).unwrap(), String::new());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
    };
    let lines = BufReader::new(listener.0.stdout.take().unwrap()).lines();
    let mut edited = lines.map(Result::unwrap).filter(|line| line.starts_with("editing "));

    for number in [1, 2, 3] {
        send(number, "round", 3);
    }
    assert!(edited.next().unwrap().ends_with("/crates/boj-1-p/src/main.rs"));
    send(4, "single", 1);
    assert!(edited.next().unwrap().ends_with("/crates/boj-4-p/src/main.rs"));
    assert_eq!(project.crates(), 4);
    drop(listener);
    assert_eq!(edited.next(), None);
}
