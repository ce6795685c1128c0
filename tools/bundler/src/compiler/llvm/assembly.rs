//! Reads a module's `global_asm!`, in either of LLVM's forms:
//!
//! ```text
//! module asm "nop"
//!
//! module asm(target_features: "+sse2", target_cpu: "x86-64")
//!     "nop"
//! ```

#[derive(Default)]
pub struct Assembly {
    /// Each line in its quotes, after the properties of its block.
    pub lines: Vec<String>,
    properties: String,
    is_bitcode_next: bool,
}

impl Assembly {
    /// Reads a line that starts with `module`. Returns nothing if its form is unknown.
    pub fn read_heading(&mut self, line: &str) -> Option<()> {
        let rest = line.strip_prefix("module asm")?.trim();
        if rest.starts_with('"') {
            self.properties.clear();
            self.read_line(rest);
        } else {
            self.properties = rest.to_owned();
        }
        Some(())
    }

    pub fn read_line(&mut self, quoted: &str) {
        // A library embeds its own bitcode in two sections, each a heading and one line of data.
        if self.is_bitcode_next {
            self.is_bitcode_next = false;
        } else if quoted.starts_with("\".section .llvm") {
            self.is_bitcode_next = true;
        } else {
            self.lines.push(format!("{}{quoted}", self.properties));
        }
    }
}
