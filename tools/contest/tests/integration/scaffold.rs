//! `contest new`, `listen` and `list`.

use crate::support::{CONTEST, Project, Ran, run};
use contest_problem::Task;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

pub fn payload(name: &str, url: &str, inputs: &[&str]) -> Value {
    let tests: Vec<Value> = inputs.iter().map(|input| json!({"input": input, "output": ""})).collect();
    json!({"name": name, "url": url, "timeLimit": 1500, "memoryLimit": 64, "tests": tests})
}

pub fn send(project: &Project, payload: &Value) -> Ran {
    project.write("payload.json", payload.to_string());
    project.contest(&["new", "--from", "payload.json"])
}

#[test]
fn a_title_stays_text_and_samples_stay_bytes() {
    let project = Project::workspace();
    project.add_battle_royale("solved");
    let title = "../\"\"\"'{{name}}\n[lib] */ 빈칸 \u{202E}";
    send(&project, &payload(title, "https://boj.kr/77?\n*/\"{{name}}", &["a \r\n\u{A0}"]))
        .ok()
        .says(&["created, with 1 sample"]);
    let problem = Task::load(&project.path("crates/boj-77-name-lib-binkan")).unwrap();
    assert_eq!((problem.table.title.as_deref(), problem.table.judge.as_deref()), (Some(title), Some("boj")));
    assert_eq!(project.read("crates/boj-77-name-lib-binkan/cases/sample-1.in"), "a \r\n\u{A0}");
    assert!(project.read("crates/boj-77-name-lib-binkan/src/main.rs").lines().nth(1).unwrap().starts_with("#[allow"));
    assert_eq!(project.contest(&["list"]).ok().says(&["unsolved", "accepted"]).stdout.lines().count(), 3);
}

#[test]
fn sending_again_only_adds_and_two_problems_never_share() {
    let project = Project::workspace();
    let (page, dir) = ("https://codeforces.com/contest/9/problem/B", "crates/codeforces-9-b");
    project.contest(&["new", page]).ok();
    project.write(&format!("{dir}/src/main.rs"), "mine");
    project.write(&format!("{dir}/cases/sample-1.out"), "mine too");
    send(&project, &payload("B. Bus", "https://codeforces.com/problemset/problem/9/B", &["1", "2"]))
        .ok()
        .says(&["added 2"]);
    send(&project, &payload("B. Автобус", &format!("{page}?locale=ru"), &["2", "3"])).ok().says(&["added 1"]);
    let files = ["src/main.rs", "cases/sample-1.out", "cases/sample-2.in", "cases/sample-4.in"];
    assert_eq!(files.map(|file| project.read(&format!("{dir}/{file}"))), ["mine", "mine too", "1", "3"]);
    assert!(project.read(&format!("{dir}/Cargo.toml")).contains("time-limit-ms = 1500"));

    for title in ["A?", "A!", "A?"] {
        send(&project, &payload(title, "https://example.org/round/1", &[])).ok();
    }
    assert_eq!(project.crates(), 3);
    project.contest(&["test", "example"]).exits(2).says(&["several", "  example-1-a\n  example-1-a-2"]);
    project.contest(&["test", "nothing"]).exits(2).says(&["no problem matches", "codeforces-9-b"]);
}

#[test]
fn the_judges_corrections_are_taken_and_the_users_changes_kept() {
    let project = Project::workspace();
    let page = |time: u32, memory: u32, samples: [(&str, &str); 4]| {
        let tests = samples.map(|(input, output)| json!({"input": input, "output": output}));
        json!({"name": "T", "url": "https://boj.kr/5", "timeLimit": time, "memoryLimit": memory, "tests": tests})
    };
    let read = |file: &str| project.read(&format!("crates/boj-5-t/{file}"));
    send(&project, &page(1000, 64, [("a b", "41"), ("a  b", "2"), ("typo", "3"), ("d", "4")])).ok();
    project.write("crates/boj-5-t/cases/sample-4.out", "mine");
    project.contest(&["set", "memory-limit-mb=99"]).ok();

    let corrected = page(2000, 128, [("a b", "42"), ("a  b", "2"), ("c", "3"), ("d", "5")]);
    let taken =
        ["sample-1 has the judge's new answer", "sample-3 has the judge's new input", "is now 2000, and was 1000"];
    let kept = ["another answer for the case sample-4", "stays 99, but the judge has 128"];
    send(&project, &corrected).ok().says(&["added 0"]).says(&taken).says(&kept);
    let cases = ["1.out", "2.in", "3.in", "4.out"].map(|file| read(&format!("cases/sample-{file}")));
    assert_eq!(cases, ["42", "a  b", "c", "mine"]);
    assert!(read("Cargo.toml").contains("time-limit-ms = 2000\nmemory-limit-mb = 99\n"));
    assert_eq!(send(&project, &corrected).ok().says(&kept).stdout.lines().count(), 1);
}

#[test]
fn an_absurd_payload_is_refused_at_its_limit() {
    let project = Project::workspace();
    send(&project, &payload("T", "https://boj.kr/5", &["1"; 1001]))
        .exits(1)
        .says(&["1001 samples, and the limit is 1000"]);
    send(&project, &payload(&"a ".repeat(1001), "https://boj.kr/5", &[])).exits(1).says(&["`name` is over the limit"]);
    assert_eq!(project.crates(), 0);
}

#[test]
fn what_we_cannot_do_is_said() {
    let project = Project::workspace();
    let odd =
        json!({"name": "Odd", "timeLimit": null, "interactive": true, "input": {"type": "file", "fileName": "odd.in"}});
    send(&project, &odd).ok().says(&["time-limit-ms", "interactive"]);
    send(&project, &json!([1])).exits(1).says(&["payload.json", "not a problem from Competitive Companion"]);
    Project::problem("", "").contest(&["new", "next"]).exits(1).says(&["shared-io"]);
}

#[test]
fn a_url_of_an_unknown_judge_says_so_once() {
    let project = Project::workspace();
    let new = |url| project.contest(&["new", url]).ok();
    new("https://example.org/task/7").says(&["example.org", "[workspace.metadata.judges.NAME]", "judge=NAME"]);
    assert_eq!(new("https://example.org/task/7").stderr, "");
    for (url, name, lines) in [
        ("https://vjudge.net/problem/Aizu-0001", "aoj-0001", ["edition = \"2018\"", "rust-version = \"1.73\""]),
        ("codechef.com/problems/TEST", "codechef-test", ["edition = \"2024\"", "rust-version = \"1.85\""]),
    ] {
        assert_eq!(new(url).stderr, "");
        let manifest = project.read(&format!("crates/{name}/Cargo.toml"));
        assert!(lines.iter().all(|line| manifest.contains(line)), "{manifest}");
    }
}

#[test]
fn the_template_can_be_edited_and_a_failure_leaves_nothing() {
    let project = Project::workspace();
    project.write("template/notes.md", "# {{name}}\n{{url}}\n");
    for stray in [".DS_Store", "src/.main.rs.swp", "src/main.rs~", "a.out"] {
        project.write(&format!("template/{stray}"), b"\0\xFF");
    }
    project.contest(&["new", "first"]).ok().says(&["left out of the template", "a.out"]);
    assert_eq!(project.path("crates/first/src").read_dir().unwrap().count(), 1);
    assert_eq!(project.read("crates/first/notes.md"), "# first\n");
    project.contest(&["new", "itertools"]).exits(1).says(&["`itertools` is taken"]);

    project.write("template/Cargo.toml.in", "[package]\nname = '{{name}}'\n[dependencies]\nabsent.workspace = true");
    project.contest(&["new", "second"]).exits(1).says(&["would break the workspace", "absent"]);
    assert_eq!(project.crates(), 1);
    assert!(
        project.path("").read_dir().unwrap().all(|entry| !entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with(".new"))
    );
}

pub struct Listener(pub Child);

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn the_listener_takes_a_contest_and_survives_the_rest() {
    let project = Project::workspace();
    let mut command = project.command(CONTEST);
    let mut listener =
        Listener(command.args(["listen", "--port", "0"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let greeting = BufReader::new(listener.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let port = greeting.split([':', ' ']).nth(3).unwrap();
    run(project.command(CONTEST).args(["listen", "--port", port]))
        .exits(1)
        .says(&[&format!("port {port} is already in use")]);

    let connect = || TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    let status = |request: String| {
        let (mut stream, mut reply) = (connect(), String::new());
        stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut reply)).unwrap();
        reply[9..12].to_owned()
    };
    let post = |headers: &str, body: &str| {
        status(format!(
            "POST / HTTP/1.1\r\n{headers}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    };
    let mut stalled = connect();
    stalled.write_all(b"POST / HTTP/1.1\r\nContent-Len").unwrap();

    let problem = |index: u8| payload(&format!("P{index}"), "https://example.org/round/1", &["1"]).to_string();
    for page in ["Origin: https://example.org\r\n", "Origin: null\r\n", "Host: localhost.example.org\r\n"] {
        assert_eq!(post(page, &problem(0)), "403");
    }
    assert_eq!(post("Content-Type: text/plain\r\n", &problem(0)), "415");
    assert_eq!(post("Content-Length: 999999999999\r\n", ""), "413");
    assert_eq!(
        [post("", "{"), status("hello\r\n\r\n".into()), status("GET / HTTP/1.1\r\n\r\n".into())],
        ["400", "400", "405"]
    );
    assert_eq!(project.crates(), 0);

    std::thread::scope(|scope| {
        for index in [1, 2, 3, 1] {
            scope.spawn(move || assert_eq!(post("Origin: moz-extension://id\r\n", &problem(index)), "200"));
        }
    });
    assert_eq!(project.crates(), 3);
}

#[test]
fn every_help_has_an_example() {
    for command in ["bundle", "test", "stress", "accept", "new", "listen", "list", "build", "run", "debug"] {
        Project::empty().contest(&[command, "--help"]).ok().says(&[&format!("Example:\n  contest {command}")]);
    }
}

#[test]
fn an_atcoder_problem_gets_that_judges_crates_and_edition() {
    let project = Project::workspace();
    project.contest(&["new", "https://atcoder.jp/contests/abc350/tasks/abc350_a"]).ok();
    project.contest(&["new", "https://codeforces.com/contest/4/problem/A"]).ok();
    let [atcoder, codeforces] =
        ["atcoder-abc350-a", "codeforces-4-a"].map(|name| project.read(&format!("crates/{name}/Cargo.toml")));
    assert!(atcoder.contains("judge-crates = true") && atcoder.contains("edition = \"2024\""), "{atcoder}");
    assert!(!codeforces.contains("judge-crates") && codeforces.contains("edition = \"2024\""), "{codeforces}");
    assert!(codeforces.contains("rust-version = \"1.89\""), "{codeforces}");
    // Baekjoon's compiler is older than its newest edition, and no compiler is as new as this judge's.
    project.append("Cargo.toml", "[workspace.metadata.judges.cses]\nrustc = '1.9999'\n");
    project.contest(&["new", "https://boj.kr/1"]).ok();
    project.contest(&["new", "https://cses.fi/problemset/task/1"]).ok();
    let [boj, cses] = ["boj-1", "cses-1"].map(|name| project.read(&format!("crates/{name}/Cargo.toml")));
    assert!(boj.contains("edition = \"2021\"") && boj.contains("rust-version = \"1.73\""), "{boj}");
    assert!(cses.contains("rust-version = \"1.") && !cses.contains("9999"), "{cses}");
    project.contest(&["bundle", "abc350"]).ok().says(&["proved the same", "Rust 2024"]);
}
