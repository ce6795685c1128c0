//! Showing a page in the user's browser.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use url::Url;

/// A launcher that has not failed after this long is the browser itself.
const PATIENCE: Duration = Duration::from_millis(300);

/// Returns whether any launcher took the page. `BROWSER` names one to try first.
pub fn open(page: &Url) -> bool {
    let mut launchers = open::commands(page.as_str());
    if let Some(program) = std::env::var_os("BROWSER") {
        let mut chosen = Command::new(program);
        chosen.arg(page.as_str());
        launchers.insert(0, chosen);
    }
    launchers.into_iter().any(launch)
}

fn launch(mut launcher: Command) -> bool {
    // A browser that stays must not hold our pipes open.
    let Ok(mut child) = launcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() else {
        return false;
    };
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Ok(Some(status)) = child.try_wait() {
            return status.success();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}
