//! The files that `--watch` looks at.
//!
//! Between runs, a change to any of them is a save. During a run, the program may be writing files of its own, so only
//! new content in a source counts. The files are listed again and again, which follows links and renames on every system.

use crate::system::fingerprint;
use contest_problem::{Expected, find_cases};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// The time between two listings. An editor's save may be several steps, and is taken to be over after this long.
const PAUSE: Duration = Duration::from_millis(50);
/// In a large folder the pause is longer, so that listing takes at most a tenth of one core.
const PAUSES_PER_LISTING: u32 = 10;
/// An editor cannot still be saving after this many pauses.
const MOST_PAUSES: usize = 20;
const SOURCE_EXTENSIONS: &str = "rs toml py c cc cpp cxx h hpp go java js kt sh";

pub struct Watched {
    pub folders: BTreeSet<PathBuf>,
    /// Further sources, which may be outside the folders.
    pub named: BTreeSet<PathBuf>,
    pub cases: PathBuf,
}

/// The length and the time of each file.
#[derive(Clone, PartialEq)]
pub struct Listing(BTreeMap<PathBuf, (u64, Option<SystemTime>)>);

/// The sources as they were when a run began.
pub struct Sources<'w> {
    watched: &'w Watched,
    contents: BTreeMap<PathBuf, String>,
    last_seen: Listing,
    /// The sources that differed at that time.
    changed: BTreeSet<PathBuf>,
}

impl Watched {
    /// Adds the source files that a command names.
    pub fn name_programs_in(&mut self, command: &str, dir: &Path) {
        for word in shlex::split(command).unwrap_or_default() {
            let file = dir.join(word);
            if has_source_extension(&file) && file.is_file() {
                self.named.insert(file);
            }
        }
    }

    pub fn look(&self) -> Listing {
        let mut files = self.named.clone();
        for folder in &self.folders {
            files.extend(fingerprint::users_files(folder));
        }
        let mut listing = BTreeMap::new();
        for file in files {
            if let Ok(data) = file.metadata() {
                listing.insert(file, (data.len(), data.modified().ok()));
            }
        }
        Listing(listing)
    }

    pub fn look_after_pause(&self) -> Listing {
        std::thread::sleep(PAUSE);
        let started = Instant::now();
        let listing = self.look();
        std::thread::sleep((started.elapsed() * PAUSES_PER_LISTING).saturating_sub(PAUSE));
        listing
    }

    pub fn wait_until_quiet(&self) {
        let mut before = self.look();
        for _ in 0..MOST_PAUSES {
            let now = self.look_after_pause();
            if now == before {
                return;
            }
            before = now;
        }
    }

    pub fn sources(&self) -> Sources<'_> {
        let listing = self.look();
        Sources {
            watched: self,
            contents: self.contents_of_sources(&listing),
            last_seen: listing,
            changed: BTreeSet::new(),
        }
    }

    fn contents_of_sources(&self, listing: &Listing) -> BTreeMap<PathBuf, String> {
        let mut files: Vec<PathBuf> = listing.0.keys().filter(|file| has_source_extension(file)).cloned().collect();
        for case in find_cases(&self.cases).unwrap_or_default() {
            if let Expected::Answer(file) | Expected::Refusal(file) = case.expected {
                files.push(file);
            }
            files.push(case.input);
        }
        let mut contents = BTreeMap::new();
        for file in files {
            let content = fingerprint::of(std::slice::from_ref(&file));
            contents.insert(file, content);
        }
        contents
    }
}

impl Sources<'_> {
    pub fn have_changed(&mut self, now: &Listing) -> bool {
        self.compare_with(now);
        !self.changed.is_empty()
    }

    /// A run may add a crate to a manifest, and take it out again if that fails. So a manifest stops no run.
    pub fn must_stop_run(&mut self, now: &Listing) -> bool {
        self.compare_with(now);
        self.changed.iter().any(|file| !file.ends_with("Cargo.toml"))
    }

    fn compare_with(&mut self, now: &Listing) {
        if *now == self.last_seen {
            return;
        }
        self.last_seen = now.clone();
        let contents = self.watched.contents_of_sources(now);
        let files = contents.keys().chain(self.contents.keys());
        self.changed = files.filter(|file| contents.get(*file) != self.contents.get(*file)).cloned().collect();
    }
}

fn has_source_extension(file: &Path) -> bool {
    file.extension().is_some_and(|extension| SOURCE_EXTENSIONS.split(' ').any(|known| extension == known))
}
