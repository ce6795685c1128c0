//! Processes as Linux shows them in `/proc`.

use super::processes::{Activity, Process};
use super::system;
use std::fs;
use std::path::Path;

pub fn list() -> Vec<Process> {
    read_all(Path::new("/proc")).collect()
}

/// A process's own state is only that of its first thread.
pub fn has_working_thread(process: &Process) -> bool {
    read_all(Path::new(&format!("/proc/{}/task", process.id))).any(|thread| thread.activity == Activity::Working)
}

pub fn has_working_thread_named(process: u32, name: &str) -> bool {
    let threads = format!("/proc/{process}/task");
    let has_name = |id: i32| fs::read_to_string(format!("{threads}/{id}/comm")).is_ok_and(|own| own.trim_end() == name);
    read_all(Path::new(&threads)).any(|thread| thread.activity == Activity::Working && has_name(thread.id))
}

/// The memory of these processes together, with each shared page counted once.
pub fn proportional_memory(processes: &[Process]) -> u64 {
    let share = |process: &Process| {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.id)).ok()?;
        let kibibytes = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?.split_whitespace().next()?;
        Some(kibibytes.parse::<u64>().ok()? * 1024)
    };
    // When a process ends during a reading, the others' shares grow and the sum is too high. So we read twice.
    let total = || processes.iter().filter_map(share).sum::<u64>();
    total().min(total())
}

fn read_all(dir: &Path) -> impl Iterator<Item = Process> + use<> {
    fs::read_dir(dir).into_iter().flatten().flatten().filter_map(|entry| read(&entry))
}

fn read(entry: &fs::DirEntry) -> Option<Process> {
    let id = entry.file_name().to_str()?.parse().ok()?;
    let stat = String::from_utf8_lossy(&fs::read(entry.path().join("stat")).ok()?).into_owned();
    // The fields follow the program's name, which may hold any bytes.
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let [state, parent, group, ..] = fields[..] else { return None };
    // These are user and system time, first its own and then those of the children that it has waited for.
    let ticks = fields.get(11..15)?.iter().filter_map(|field| field.parse::<u32>().ok()).fold(0, u32::saturating_add);
    let resident_pages: u64 = fields.get(21)?.parse().ok()?;
    Some(Process {
        id,
        parent: parent.parse().ok()?,
        group: group.parse().ok()?,
        activity: Activity::from_state(state),
        time: system::clock_tick().saturating_mul(ticks),
        memory: resident_pages * system::page_size(),
    })
}
