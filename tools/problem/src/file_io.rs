//! The files that a judge may use in place of stdin and stdout.

use std::fmt;

/// The longest name that the usual file systems take, in bytes.
const LONGEST: usize = 255;

/// The name of a file in the program's own folder. It cannot lead anywhere else, on any system.
#[derive(Clone, Debug, PartialEq)]
pub struct FileName(String);

/// Where a program gets its input and puts its output. `None` stands for the standard stream.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileIo {
    /// The file that it reads.
    pub input: Option<FileName>,
    /// The file that it writes.
    pub output: Option<FileName>,
}

impl FileIo {
    /// Whether there is a file in place of either stream.
    pub fn is_used(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }

    /// Whether one of the files has this name.
    pub fn has(&self, name: &str) -> bool {
        self.input.iter().chain(&self.output).any(|file| file.as_str() == name)
    }

    /// The expression that makes `solve` use the files, for a function such as `shared_io::run_small`.
    pub fn wrap(&self, solve: &str) -> String {
        let mut call = solve.to_owned();
        if let Some(name) = &self.output {
            call = format!("shared_io::to_file({:?}, {call})", name.as_str());
        }
        if let Some(name) = &self.input {
            call = format!("shared_io::from_file({:?}, {call})", name.as_str());
        }
        call
    }
}

impl fmt::Display for FileIo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let input = self.input.as_ref().map_or("stdin", FileName::as_str);
        let output = self.output.as_ref().map_or("stdout", FileName::as_str);
        write!(f, "reads {input} and writes {output}")
    }
}

impl FileName {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for FileName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let has_odd_character = name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c));
        // Windows drops a dot or a space at the end. This also rules out `.` and `..`.
        let has_odd_end = name.starts_with(' ') || name.ends_with(['.', ' ']);
        if name.is_empty() || name.len() > LONGEST || has_odd_character || has_odd_end {
            return Err("it must be a plain file name with no folder, such as input.txt");
        }
        Ok(Self(name))
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
