//! Source text that remembers where each byte came from, and is changed only by span.
//!
//! Editing by span keeps comments and literals as they were typed. The origins lead an error in the bundle
//! back to its author's file and line.

use std::ops::Range;

/// A byte of one of the [`Sources`](crate::sources::Sources).
pub type Origin = std::num::NonZeroU32;

#[derive(Clone, Debug, Default)]
pub struct Text {
    string: String,
    /// One for each byte, and `None` where the bundler wrote it.
    origins: Vec<Option<Origin>>,
}

impl Text {
    pub fn original(string: &str, first: u32) -> Self {
        Self { string: string.into(), origins: (first..).take(string.len()).map(Origin::new).collect() }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn len(&self) -> usize {
        self.string.len()
    }

    pub fn slice(&self, span: Range<usize>) -> Self {
        Self { string: self.string[span.clone()].into(), origins: self.origins[span].into() }
    }

    pub fn push(&mut self, more: impl Into<Self>) {
        let more = more.into();
        self.string += &more.string;
        self.origins.extend(more.origins);
    }

    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.push(more);
        self
    }

    pub fn trimmed(&self) -> Self {
        let end = self.string.trim_end().len();
        self.slice(end - self.string[..end].trim_start_matches('\n').len()..end)
    }

    pub fn origin(&self, offset: usize) -> Option<Origin> {
        *self.origins.get(offset)?
    }

    /// The origin of the byte at `offset`, or else of the nearest original one.
    pub fn origin_near(&self, offset: usize) -> Option<Origin> {
        let (before, after) = self.origins.split_at(offset.min(self.len()));
        after.iter().take(80).chain(before.iter().rev()).find_map(|&origin| origin)
    }

    /// Where a byte has ended up, if it is still here.
    pub fn find(&self, origin: Origin) -> Option<usize> {
        self.origins.iter().position(|&known| known == Some(origin))
    }

    /// Applies the edits. One that starts inside an earlier or a wider one is dropped.
    pub fn edited(&self, Edits(mut edits): Edits) -> Self {
        edits.sort_by_key(|(span, _)| (span.start, !span.is_empty(), std::cmp::Reverse(span.end)));
        let (mut result, mut done) = (Self::default(), 0);
        for (span, replacement) in edits {
            if span.start >= done {
                result.push(self.slice(done..span.start).then(replacement));
                done = span.end;
            } else if replacement.len() == 0 {
                // Two deletions may both claim the blanks between them.
                done = done.max(span.end);
            }
        }
        result.then(self.slice(done..self.len()))
    }
}

impl<S: AsRef<str>> From<S> for Text {
    fn from(string: S) -> Self {
        Self { string: string.as_ref().into(), origins: vec![None; string.as_ref().len()] }
    }
}

#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Text)>);

impl Edits {
    pub fn replace(&mut self, span: Range<usize>, replacement: impl Into<Text>) {
        self.0.push((span, replacement.into()));
    }

    pub fn insert(&mut self, offset: usize, addition: impl Into<Text>) {
        self.replace(offset..offset, addition);
    }

    /// Deletes the span, and its lines too if nothing else is on them.
    pub fn delete(&mut self, source: &str, span: Range<usize>) {
        let start = source[..span.start].trim_end_matches([' ', '\t']).len();
        let rest = source[span.end..].trim_start_matches([' ', '\t']);
        let end = source.len() - rest.len();
        let starts_line = start == 0 || source[..start].ends_with('\n');
        match rest.chars().next() {
            Some('\n') if starts_line => self.replace(start..end + 1, ""),
            Some('\n') | None => self.replace(start..end, ""),
            // Without a blank, the tokens on either side could run together.
            _ if !starts_line && start == span.start => self.replace(span, " "),
            _ => self.replace(span.start..end, ""),
        }
    }

    /// Deletes an item with the comments just above it and the one that ends its line. `previous` is where the
    /// token before it ends.
    pub fn delete_item(&mut self, source: &str, previous: usize, span: Range<usize>) {
        let above = &source[previous..span.start];
        let mut start = span.start;
        if !above.contains("/*") {
            let mut lines = above.rsplit('\n');
            let mut line_start = span.start - lines.next().map_or(0, str::len);
            for line in lines.take_while(|line| line.trim_start().starts_with("//")) {
                line_start -= line.len() + 1;
                if line_start > previous || previous == 0 {
                    start = line_start;
                }
            }
        }
        let line = source[span.end..].split('\n').next().unwrap_or_default();
        let is_remark = line.trim_start().starts_with("//") && !line.trim_start().starts_with("///");
        self.delete(source, start..span.end + if is_remark { line.len() } else { 0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_follow_their_bytes() {
        let mut edits = Edits::default();
        edits.replace(2..3, "dropped");
        edits.replace(1..4, "-");
        edits.insert(1, "+");
        let text = Text::original("abcde", 10).edited(edits);
        assert_eq!(text.as_str(), "a+-e");
        assert_eq!([0, 1, 3].map(|offset| text.origin(offset)), [10, 0, 14].map(Origin::new));
    }

    #[test]
    fn an_item_takes_only_its_own_comments() {
        let source = "a; // of a\n// of b\nb; // also of b\nc;\n";
        let start = source.find("b;").unwrap();
        let mut edits = Edits::default();
        edits.delete_item(source, 2, start..start + 2);
        assert_eq!(Text::from(source).edited(edits).as_str(), "a; // of a\nc;\n");
    }
}
