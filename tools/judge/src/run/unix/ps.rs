//! Processes as the `ps` program shows them.

use super::processes::{Activity, Process};
use std::process::{Command, Stdio};
use std::time::Duration;

/// Without `ps` the list is empty. A program then counts as waiting, and its limits are checked when it ends.
pub fn list() -> Vec<Process> {
    let mut command = Command::new("ps");
    command.arg("-A").env("LC_ALL", "C").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    for column in ["pid=", "ppid=", "pgid=", "state=", "time=", "rss="] {
        command.args(["-o", column]);
    }
    let Ok(child) = command.spawn() else { return Vec::new() };
    let own_id = child.id() as i32;
    let table = child.wait_with_output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&table).lines().filter_map(parse_row).filter(|process| process.id != own_id).collect()
}

fn parse_row(row: &str) -> Option<Process> {
    let [id, parent, group, state, time, kibibytes] = row.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    // Linux writes `hours:minutes:seconds`, and macOS writes `minutes:seconds.hundredths`.
    let mut seconds = 0.0;
    for part in time.split(':') {
        seconds = seconds * 60.0 + part.parse::<f64>().ok()?;
    }
    Some(Process {
        id: id.parse().ok()?,
        parent: parent.parse().ok()?,
        group: group.parse().ok()?,
        activity: Activity::from_state(state),
        time: Duration::try_from_secs_f64(seconds).ok()?,
        memory: kibibytes.parse::<u64>().ok()? * 1024,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_macos_and_linux() {
        let expected =
            |time| Some(Process { id: 7, parent: 1, group: 5, activity: Activity::Working, time, memory: 2048 });
        assert_eq!(parse_row("  7   1   5 R+   1:02.50   2"), expected(Duration::from_millis(62_500)));
        assert_eq!(parse_row("  7   1   5 R 00:01:02   2"), expected(Duration::from_secs(62)));
    }
}
