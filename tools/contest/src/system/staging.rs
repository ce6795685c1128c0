//! A folder in which files are made whole before they get their names.
//!
//! Git ignores it. If the tool is killed, the next one that is made beside it removes it.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;
use tempfile::TempDir;

const PREFIX: &str = ".new-";
const RANDOM_CHARACTERS: usize = 6;
const LOCK: &str = ".in-use";
/// A folder that has no lock after this long never will.
const GRACE: Duration = Duration::from_secs(60);

/// It is removed when this value is dropped.
pub struct Staging {
    _lock: File,
    dir: TempDir,
}

impl Staging {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        remove_abandoned(parent);
        let dir = tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_CHARACTERS).tempdir_in(parent)?;
        fs::write(dir.path().join(".gitignore"), "*\n")?;
        // The lock gets its name only once it is held. A file system without locks keeps its abandoned folders.
        let unnamed = dir.path().join(".lock");
        let lock = File::create(&unnamed)?;
        lock.lock().ok();
        fs::rename(unnamed, dir.path().join(LOCK))?;
        Ok(Self { _lock: lock, dir })
    }

    pub fn path(&self) -> &Path {
        self.dir.path()
    }
}

fn remove_abandoned(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
        if random.is_none_or(|random| random.len() != RANDOM_CHARACTERS) {
            continue;
        }
        let is_abandoned = match File::open(entry.path().join(LOCK)) {
            Ok(lock) => lock.try_lock().is_ok(),
            // Outside a Cargo project, such a folder may be anybody's.
            Err(_) => {
                let made = entry.metadata().and_then(|data| data.modified());
                parent.join("Cargo.toml").exists() && made.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRACE))
            }
        };
        if is_abandoned {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_whose_owner_has_gone_is_removed() {
        let parent = tempfile::tempdir().unwrap();
        let in_use = Staging::new_in(parent.path()).unwrap();
        let [killed, other] = [".new-killed", ".new-mine00"].map(|name| parent.path().join(name));
        fs::create_dir(&killed).and(fs::write(killed.join(LOCK), "")).and(fs::create_dir(&other)).unwrap();
        drop(Staging::new_in(parent.path()).unwrap());
        assert_eq!([in_use.path(), &killed, &other].map(Path::exists), [true, false, true]);
        assert_eq!(parent.path().read_dir().unwrap().count(), 2);
    }
}
