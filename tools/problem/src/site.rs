//! Which judge a problem's URL belongs to.

/// Each domain with its judge's profile. Its subdomains count too.
const DOMAINS: [(&str, &str); 25] = [
    ("acmicpc.net", "boj"),
    ("boj.kr", "boj"),
    ("codeforces.com", "codeforces"),
    ("codeforces.net", "codeforces"),
    ("codeforces.ml", "codeforces"),
    ("codeforc.es", "codeforces"),
    ("atcoder.jp", "atcoder"),
    ("judge.yosupo.jp", "library-checker"),
    ("old.yosupo.jp", "library-checker"),
    ("cses.fi", "cses"),
    ("luogu.com.cn", "luogu"),
    ("luogu.com", "luogu"),
    ("yukicoder.me", "yukicoder"),
    ("kattis.com", "kattis"),
    ("dmoj.ca", "dmoj"),
    ("codechef.com", "codechef"),
    ("onlinejudge.u-aizu.ac.jp", "aoj"),
    ("judge.u-aizu.ac.jp", "aoj"),
    ("qoj.ac", "qoj"),
    ("ucup.ac", "qoj"),
    ("timus.ru", "timus"),
    ("timus.online", "timus"),
    ("eolymp.com", "eolymp"),
    ("eolymp.io", "eolymp"),
    ("e-olymp.com", "eolymp"),
];

const VJUDGE_DOMAINS: [&str; 3] = ["vjudge.net", "vjudge.net.cn", "vjudge.csgrandeur.cn"];

/// What vjudge calls each judge, with its profile.
const VJUDGE_NAMES: [(&str, &str); 19] = [
    ("Aizu", "aoj"),
    ("AtCoder", "atcoder"),
    ("Baekjoon", "boj"),
    ("CodeChef", "codechef"),
    ("CodeForces", "codeforces"),
    ("Gym", "codeforces"),
    ("SGU", "codeforces"),
    ("CSES", "cses"),
    ("DMOJ", "dmoj"),
    ("EOlymp", "eolymp"),
    ("Kattis", "kattis"),
    ("Yosupo", "library-checker"),
    ("Luogu", "luogu"),
    ("洛谷", "luogu"),
    ("%E6%B4%9B%E8%B0%B7", "luogu"),
    ("QOJ", "qoj"),
    ("URAL", "timus"),
    ("Timus", "timus"),
    ("yukicoder", "yukicoder"),
];

/// A place where a judge with a built-in profile has problems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site<'u> {
    /// The name of the profile.
    pub judge: &'static str,
    /// The judge's own id of the problem, if the page is on vjudge, which passes submissions on to that judge.
    pub id_on_vjudge: Option<&'u str>,
}

impl<'u> Site<'u> {
    /// `None` if no built-in profile is known to fit. The URL may lack its `https://`.
    pub fn of(url: &'u str) -> Option<Self> {
        let page = url.trim().split(['?', '#']).next()?;
        let page = page.split_once("://").map_or(page, |(_, rest)| rest);
        let (authority, path) = page.split_once('/').unwrap_or((page, ""));
        let host = authority.rsplit('@').next()?.split(':').next()?.to_lowercase();
        let is_at = |domain: &str| host == domain || host.ends_with(&format!(".{domain}"));

        if VJUDGE_DOMAINS.into_iter().any(is_at) {
            let problem = path.strip_prefix("problem/")?.split('/').next()?;
            let (origin, id) = problem.split_once('-')?;
            let (_, judge) = VJUDGE_NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(origin))?;
            return Some(Self { judge, id_on_vjudge: Some(id) });
        }
        let (_, judge) = DOMAINS.into_iter().find(|(domain, _)| is_at(domain))?;
        Some(Self { judge, id_on_vjudge: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ProblemTable, Profile, Task};

    #[test]
    fn every_site_has_a_profile() {
        let dir = tempfile::tempdir().unwrap();
        for (_, judge) in DOMAINS.into_iter().chain(VJUDGE_NAMES) {
            Profile::find(judge, dir.path()).unwrap();
        }
    }

    #[test]
    fn only_the_host_or_the_name_on_vjudge_decides() {
        for (url, judge) in [
            ("WWW.CodeChef.com:443/problems/FLOW001", Some("codechef")),
            ("https://vjudge.net/problem/洛谷-P1001", Some("luogu")),
            ("https://vjudge.net/problem/%e6%b4%9b%e8%b0%b7-P1001#author=x", Some("luogu")),
            ("https://vjudge.net/problem/POJ-1000", None),
            ("https://vjudge.net/contest/1#problem/A", None),
            ("https://example.org/qoj.ac?from=https://qoj.ac/", None),
            ("https://qoj.ac@example.org/", None),
        ] {
            assert_eq!(Site::of(url).map(|site| site.judge), judge, "{url}");
        }
    }

    #[test]
    fn a_problem_that_names_no_judge_gets_that_of_its_url() {
        let dir = tempfile::tempdir().unwrap();
        let editions = |judge: Option<&str>| {
            let url = Some("https://onlinejudge.u-aizu.ac.jp/problems/ITP1_1_A".into());
            let table = ProblemTable { url, judge: judge.map(String::from), ..ProblemTable::default() };
            Task::new("p".into(), dir.path(), table).unwrap().profile.editions
        };
        assert_eq!((editions(None), editions(Some("codechef"))), (vec![2018], vec![2024]));
    }
}
