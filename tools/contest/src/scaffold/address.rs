//! What a problem's URL says about it.

use contest_problem::Site;
use url::Url;

#[derive(Debug, PartialEq)]
pub struct Address {
    /// The judge's profile, if it is a built-in one.
    pub judge: Option<&'static str>,
    /// The site and the problem, as words for a crate's name.
    pub words: String,
    /// Equal for two spellings of one page.
    pub key: String,
    /// Whether the page is known to hold one problem, whatever its title in this language.
    pub is_exact: bool,
    /// Whether it is known to be a contest's page.
    pub is_contest: bool,
}

impl Address {
    /// Codeforces has a page with all of a contest's problems, where a title such as "A. Watermelon" tells which.
    pub fn of_problem(url: &str, title: Option<&str>) -> Option<Self> {
        let address = Self::parse(url)?;
        let contest = url.split(['?', '#']).next()?.trim_end_matches('/').strip_suffix("/problems");
        match (address.judge, contest, title.and_then(|title| title.split_once(". "))) {
            (Some("codeforces"), Some(contest), Some((index, _))) if index.chars().all(char::is_alphanumeric) => {
                Self::parse(&format!("{contest}/problem/{index}"))
            }
            _ => Some(address),
        }
    }

    /// `None` unless the text is a web address.
    pub fn parse(text: &str) -> Option<Self> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let host = url.host_str()?.trim_start_matches("www.");
        let decode =
            |segment: &str| url::form_urlencoded::parse(segment.as_bytes()).map(|(name, _)| name).collect::<String>();
        let path: Vec<String> = url.path_segments()?.filter(|segment| !segment.is_empty()).map(decode).collect();
        let path: Vec<&str> = path.iter().map(String::as_str).collect();

        let site = Site::of(url.as_str());
        let judge = site.map(|site| site.judge);
        let id = site.and_then(|site| problem_id(site, &url, &path));
        if let Some((judge, id)) = judge.zip(id) {
            let words = format!("{judge} {id}");
            return Some(Self { judge: Some(judge), key: words.clone(), words, is_exact: true, is_contest: false });
        }

        let query: Vec<String> = url
            .query_pairs()
            .filter(|(name, _)| !matches!(&**name, "locale" | "lang"))
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let is_id = |word: &&str| word.len() <= 16 && word.contains(|c: char| c.is_ascii_digit());
        let values = query.iter().filter_map(|pair| pair.split('=').nth(1));
        let mut ids: Vec<&str> = path.iter().copied().chain(values).filter(is_id).collect();
        ids.extend(path.last().filter(|last| !is_id(last) && !last.starts_with("problem") && !last.contains('.')));
        let site = judge
            .or_else(|| host.rsplit('.').skip(1).find(|label| label.len() > 3 || host.matches('.').count() == 1))
            .unwrap_or(host);
        let key = format!("{host}/{}?{}#{}", path.join("/"), query.join("&"), url.fragment().unwrap_or_default());
        let is_contest = judge.is_some()
            && matches!(
                path[..],
                [.., "contest" | "contests" | "gym", _]
                    | [.., "contest" | "contests" | "gym", _, "tasks" | "problems"]
                    | ["contest", "view", _]
            );
        Some(Self { judge, words: format!("{site} {}", ids.join(" ")), key, is_exact: false, is_contest })
    }
}

/// The judge's own name for the problem, if the page is known to hold just one.
fn problem_id(site: Site, url: &Url, path: &[&str]) -> Option<String> {
    if let Some(id) = site.id_on_vjudge {
        return Some(match id.find(char::is_alphabetic) {
            Some(letter) if site.judge == "codeforces" => format!("{} {}", &id[..letter], id[letter..].to_lowercase()),
            _ => id.into(),
        });
    }
    let parameter = |wanted: &str| url.query_pairs().find(|(name, _)| name == wanted).map(|(_, value)| value);
    match (site.judge, path) {
        ("boj", [id] | ["problem", id]) if id.parse::<u32>().is_ok() => Some((*id).into()),
        ("boj", ["contest", "problem", contest, index]) => Some(format!("contest {contest} {index}")),
        (
            "codeforces",
            ["problemset", "problem", contest, index] | [.., "contest" | "gym", contest, "problem", index],
        ) => Some(format!("{contest} {}", index.to_lowercase())),
        ("aoj", [.., "description.jsp"]) => parameter("id").map(String::from),
        // Any other space is a contest, which numbers its problems from 1.
        ("timus", ["problem.aspx"]) => match parameter("space") {
            Some(space) if space != "1" => Some(format!("contest {space} {}", parameter("num")?)),
            _ => parameter("num").map(String::from),
        },
        ("qoj", ["contest", contest, "problem", index]) if index.parse::<u32>().is_err() => {
            Some(format!("contest {contest} {index}"))
        }
        ("aoj", ["problems", id] | ["courses", _, _, _, _, id])
        | ("atcoder", [.., "tasks", id])
        | ("codechef", [.., "problems", id] | ["submit", id])
        | ("cses", ["problemset", "task", id])
        | ("eolymp", ["problems", id] | [_, "problems", id])
        | ("kattis", [.., "problems", id])
        | ("library-checker" | "dmoj" | "luogu", ["problem", id])
        | ("qoj", [.., "problem", id])
        | ("yukicoder", ["problems", "no", id]) => Some((*id).into()),
        _ => None,
    }
}

/// The page on which a problem is submitted. Where that is not known, it is the problem's own page.
pub fn submit_page(problem_url: &str, title: Option<&str>) -> Option<Url> {
    let address = Address::of_problem(problem_url, title)?;
    let url = Url::parse(problem_url).ok()?;
    if Site::of(url.as_str()).is_some_and(|site| site.id_on_vjudge.is_some()) {
        return Some(url);
    }
    let path = url.path().to_owned();
    let path: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    let page = match (address.judge, &path[..]) {
        (Some("boj"), [id] | ["problem", id]) => format!("https://www.acmicpc.net/submit/{id}"),
        (Some("codeforces"), ["problemset", "problem", contest, index]) => format!("/contest/{contest}/submit/{index}"),
        (Some("codeforces"), [contest @ .., "problem", index]) => format!("/{}/submit/{index}", contest.join("/")),
        (Some("codeforces"), [contest @ .., "problems"]) => format!("/{}/submit", contest.join("/")),
        (Some("atcoder"), ["contests", contest, "tasks", id]) => {
            format!("/contests/{contest}/submit?taskScreenName={id}")
        }
        (Some("cses"), ["problemset", "task", id]) => format!("/problemset/submit/{id}/"),
        (Some("timus"), ["problem.aspx"]) => format!("/submit.aspx?{}", url.query().unwrap_or_default()),
        (Some("codechef"), ["problems", id]) => format!("/submit/{id}"),
        (Some("dmoj" | "kattis" | "yukicoder"), _) if address.is_exact => format!("/{}/submit", path.join("/")),
        _ => return Some(url),
    };
    url.join(&page).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_submit_page_is_on_the_same_site() {
        for (problem, page) in [
            ("https://codeforces.com/problemset/problem/4/A?locale=ru", "https://codeforces.com/contest/4/submit/A"),
            ("https://codeforces.net/gym/1001/problem/B2", "https://codeforces.net/gym/1001/submit/B2"),
            ("https://atcoder.jp/contests/dp/tasks/dp_a", "https://atcoder.jp/contests/dp/submit?taskScreenName=dp_a"),
            ("https://open.kattis.com/problems/hello/", "https://open.kattis.com/problems/hello/submit"),
            ("https://cses.fi/problemset/task/1068", "https://cses.fi/problemset/submit/1068/"),
            ("https://boj.kr/1000", "https://www.acmicpc.net/submit/1000"),
            ("https://www.codechef.com/problems/TEST", "https://www.codechef.com/submit/TEST"),
            ("https://acm.timus.ru/problem.aspx?space=1&num=1000", "https://acm.timus.ru/submit.aspx?space=1&num=1000"),
            ("https://vjudge.net/problem/Kattis-hello", "https://vjudge.net/problem/Kattis-hello"),
            ("https://vjudge.net/problem/Baekjoon-1000", "https://vjudge.net/problem/Baekjoon-1000"),
            ("https://example.org/task?id=7", "https://example.org/task?id=7"),
        ] {
            assert_eq!(submit_page(problem, None).unwrap().as_str(), page);
        }
        assert_eq!(submit_page("file:///etc/passwd", None), None);
    }

    #[test]
    fn the_judge_and_the_id_come_from_the_url() {
        for (url, judge, words, is_exact) in [
            ("https://www.acmicpc.net/problem/2557", Some("boj"), "boj 2557", true),
            ("http://boj.kr/2557/", Some("boj"), "boj 2557", true),
            ("https://codeforces.com/problemset/problem/4/A?locale=ru", Some("codeforces"), "codeforces 4 a", true),
            ("https://m1.codeforces.com/contest/4/problem/A", Some("codeforces"), "codeforces 4 a", true),
            ("https://codeforces.com/contest/4/problems", Some("codeforces"), "codeforces 4", false),
            ("https://atcoder.jp/contests/dp/tasks/dp_a", Some("atcoder"), "atcoder dp_a", true),
            ("https://open.kattis.com/problems/hello", Some("kattis"), "kattis hello", true),
            ("https://codeforc.es/contest/4/problem/A", Some("codeforces"), "codeforces 4 a", true),
            ("https://old.yosupo.jp/problem/aplusb", Some("library-checker"), "library-checker aplusb", true),
            ("https://cses.fi/problemset/task/1068/", Some("cses"), "cses 1068", true),
            ("https://www.luogu.com.cn/problem/P1001", Some("luogu"), "luogu P1001", true),
            ("https://yukicoder.me/problems/no/9", Some("yukicoder"), "yukicoder 9", true),
            ("https://www.codechef.com/START9/problems/TEST", Some("codechef"), "codechef TEST", true),
            ("https://onlinejudge.u-aizu.ac.jp/courses/lesson/2/ITP1/1/ITP1_1_A", Some("aoj"), "aoj ITP1_1_A", true),
            ("http://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=0001&lang=jp", Some("aoj"), "aoj 0001", true),
            ("https://contest.ucup.ac/contest/12/problem/345", Some("qoj"), "qoj 345", true),
            ("https://acm.timus.ru/problem.aspx?space=1&num=1000", Some("timus"), "timus 1000", true),
            ("https://basecamp.eolymp.com/en/problems/1", Some("eolymp"), "eolymp 1", true),
            ("https://vjudge.net/problem/CodeForces-406C1", Some("codeforces"), "codeforces 406 c1", true),
            ("https://vjudge.net/problem/AtCoder-abc350_d", Some("atcoder"), "atcoder abc350_d", true),
            ("https://notkattis.com/problems/two%20sum", None, "notkattis two sum", false),
            ("https://acm.example.ac.kr/problem.php?id=7", None, "example 7", false),
        ] {
            let address = Address::parse(url).unwrap();
            assert_eq!((address.judge, address.words.as_str(), address.is_exact), (judge, words, is_exact));
        }
        let in_contest = Address::of_problem("https://codeforces.net/contest/4/problems", Some("A. Watermelon"));
        assert_eq!(in_contest, Address::parse("https://codeforces.com/problemset/problem/4/A"));
        assert_eq!(Address::parse("file:///problem/1"), None);
    }
}
