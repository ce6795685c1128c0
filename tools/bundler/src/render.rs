//! Laying the file out for a reader: the header, the solution, the libraries, the licences.

use crate::Edition;
use crate::graph::Crate;
use crate::link::with_crate_attribute;
use crate::notice::Notice;
use crate::sections::sections;
use crate::text::Text;
use crate::tidy::close_gaps;
use anyhow::Result;
use std::collections::BTreeSet;

pub struct Layout<'l> {
    pub header: &'l [String],
    pub edition: Edition,
    pub crates: &'l [Crate<'l>],
    /// One for each crate.
    pub notices: &'l [Option<Notice>],
}

pub struct Rendered {
    pub text: Text,
    /// Where the libraries start.
    pub solution_end: usize,
    pub sizes: Vec<(String, usize)>,
}

impl Layout<'_> {
    /// `allowed` names lints to switch off for the whole file.
    pub fn render(&self, text: &Text, allowed: &BTreeSet<String>) -> Result<Rendered> {
        let sections = sections(text, self.crates)?;
        let edition =
            format!("Submit as Rust {}. The solution comes first, then any libraries that it uses.", self.edition);
        // The author may have opened the solution with the same lines.
        let header =
            self.header.iter().filter(|line| !text.as_str()[sections[0].span.clone()].contains(&comment(line)));
        let mut file = Text::from(header.chain([&edition]).map(|line| comment(line)).collect::<String>() + "\n");
        let allow = (!allowed.is_empty()).then(|| format!("#![allow({})]", Vec::from_iter(allowed.clone()).join(", ")));
        file.push(with_crate_attribute(&text.slice(sections[0].span.clone()).trimmed(), allow)?.then("\n"));
        let solution_end = file.len();
        let mut sizes = vec![(self.crates[sections[0].krate].package.name.to_string(), file.len())];

        let mut licences: Vec<(&[String], Vec<&str>)> = Vec::new();
        for section in &sections[1..] {
            let (krate, start) = (&self.crates[section.krate], file.len());
            let name = krate.package.name.as_str();
            file.push("\n// ---- Library ----\n");
            match &self.notices[section.krate] {
                Some(Notice { credit, terms }) => {
                    credit.iter().for_each(|line| file.push(comment(line)));
                    match licences.iter_mut().find(|(known, _)| known == terms) {
                        Some((_, names)) => names.push(name),
                        None => licences.push((terms, vec![name])),
                    }
                }
                None => file.push(comment(name)),
            }
            file.push("#[allow(warnings)]\n");
            file.push(close_gaps(&text.slice(section.span.clone()), krate.role)?.trimmed().then("\n"));
            sizes.push((name.into(), file.len() - start));
        }

        let start = file.len();
        for (terms, names) in licences.iter().filter(|(terms, _)| !terms.is_empty()) {
            file.push(format!("\n// The licence of {}:\n", names.join(", ")));
            terms.iter().for_each(|paragraph| file.push(format!("//\n{}", wrapped(paragraph))));
        }
        sizes.extend((file.len() > start).then(|| ("licences".into(), file.len() - start)));
        Ok(Rendered { text: file, solution_end, sizes })
    }
}

/// One line of comment. A line break would end it, and rustc refuses characters that reorder text.
fn comment(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    format!("// {}\n", text.replace(is_unsafe, " "))
}

fn wrapped(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < 100) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| comment(line)).collect()
}
