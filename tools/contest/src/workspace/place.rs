//! Where a problem stands: in which contest, and under which letter.

use cargo_metadata::Package;
use contest_problem::Site;
use std::ops::RangeInclusive;
use url::Url;

/// These ARCs ran beside an ABC, and show their tasks `a` to `d` as C to F.
const PAIRED_ARCS: RangeInclusive<u32> = 58..=103;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub contest: Option<String>,
    pub letter: Option<String>,
}

impl Place {
    /// What a problem's page says. A letter in its title is the one that the contest shows, whatever the URL ends in.
    pub fn of_page(url: Option<&str>, title: Option<&str>, group: Option<&str>) -> Self {
        let in_url = url.and_then(Self::in_url).unwrap_or_default();
        let in_title = title.and_then(letter_in_title);
        let contest = in_url.contest.or(in_title.and(group).map(String::from));
        let letter = in_title.map(String::from).or(in_url.letter).filter(|_| contest.is_some());
        Self { contest, letter }
    }

    /// What its metadata says, and for the rest its page. With no page, that is a name such as `round-7-a-title`.
    pub fn of_package(package: &Package) -> Self {
        let text = |key: &str| package.metadata["problem"][key].as_str();
        let mut implied = Self::of_page(text("url"), text("title"), None);
        if text("url").is_none() {
            let words: Vec<&str> = package.name.split(['-', '_']).collect();
            if let Some(at) = (1..words.len()).find(|&at| is_letter(words[at])) {
                implied = Self { contest: Some(words[..at].join("-")), letter: Some(words[at].into()) };
            }
        }
        Self {
            contest: text("contest").map(String::from).or(implied.contest),
            letter: text("letter").map(String::from).or(implied.letter),
        }
    }

    pub fn has_letter(&self, letter: &str) -> bool {
        self.letter.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(letter))
    }

    fn in_url(text: &str) -> Option<Self> {
        let url = Url::parse(text).ok()?;
        let site = Site::of(text);
        let path: Vec<&str> = url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
        let on_vjudge = site.filter(|site| site.judge == "codeforces").and_then(|site| site.id_on_vjudge);
        let (contest, rest) = match (on_vjudge, &path[..]) {
            (Some(id), _) => id.split_at(id.find(char::is_alphabetic)?),
            (_, ["problemset", "problem", contest, letter] | ["contest", "problem", contest, letter]) => {
                (*contest, *letter)
            }
            _ => {
                let at = path.iter().position(|segment| matches!(*segment, "contest" | "contests" | "gym"))?;
                (*path.get(at + 1)?, path[at + 2..].last().copied().unwrap_or_default())
            }
        };
        let letter = if site.is_some_and(|site| site.judge == "atcoder") {
            letter_of_task(contest, rest)
        } else {
            Some(rest.to_uppercase()).filter(|letter| is_letter(letter))
        };
        Some(Self { contest: Some(contest.into()), letter })
    }
}

/// Whether a contest could show this for a problem, as in `C`, `E2` or AtCoder's `Ex`.
pub fn is_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] | [letter, b'0'..=b'9'] if letter.is_ascii_alphabetic())
        || word.eq_ignore_ascii_case("ex")
}

/// The `C` of "C. Bus", "C - Bus" or "Problem C: Bus".
fn letter_in_title(title: &str) -> Option<&str> {
    let title = title.strip_prefix("Problem ").unwrap_or(title);
    let (letter, rest) = title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(title.len()));
    let is_set_apart = rest.is_empty() || [". ", " - ", ": ", ") "].iter().any(|mark| rest.starts_with(mark));
    Some(letter).filter(|letter| is_letter(letter) && letter.starts_with(char::is_uppercase) && is_set_apart)
}

/// The name of a task that AtCoder has taken from another contest says nothing about its letter here.
fn letter_of_task(contest: &str, task: &str) -> Option<String> {
    let suffix = task.strip_prefix(&contest.replace('-', "_"))?.strip_prefix('_')?.to_uppercase();
    let is_paired = contest
        .strip_prefix("arc")
        .and_then(|number| number.parse().ok())
        .is_some_and(|number| PAIRED_ARCS.contains(&number));
    match suffix.as_bytes() {
        [letter @ b'A'..=b'D'] if is_paired => Some(char::from(letter + 2).into()),
        _ => Some(suffix).filter(|suffix| is_letter(suffix)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letter_is_the_one_that_the_contest_shows() {
        for (url, title, expected) in [
            ("atcoder.jp/contests/abc060/tasks/arc073_a", "C - Sentou", "abc060 C"),
            ("atcoder.jp/contests/abc060/tasks/arc073_a", "", "abc060 -"),
            ("atcoder.jp/contests/arc070/tasks/arc070_d", "", "arc070 F"),
            ("atcoder.jp/contests/abc300/tasks/abc300_h", "Ex - Fibonacci", "abc300 Ex"),
            ("codeforces.com/problemset/problem/1900/e2?locale=ru", "", "1900 E2"),
            ("codeforces.com/contest/1/problems", "B. Spreadsheets", "1 B"),
            ("vjudge.net/problem/CodeForces-406C", "", "406 C"),
            ("contest.ucup.ac/contest/2000/problem/11001", "B. Task", "2000 B"),
            ("example.org/round/problems/A", "Problem A: Pebbles", "Round A"),
            ("judge.yosupo.jp/problem/aplusb", "A + B", "- -"),
            ("dmoj.ca/problem/aplusb", "A Plus B", "- -"),
        ] {
            let Place { contest, letter } = Place::of_page(Some(&format!("https://{url}")), Some(title), Some("Round"));
            assert_eq!([contest, letter].map(|part| part.unwrap_or("-".into())).join(" "), expected, "{url}");
        }
    }
}
