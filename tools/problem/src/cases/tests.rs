use super::*;

#[test]
fn the_three_layouts_come_in_natural_order() {
    let dir = tempfile::tempdir().unwrap();
    let files = "10.in 10.out 2.in 2.err a.b.in secret/1.in secret/1.ans in/x.in out/x.out ._2.in notes.txt 3.in.txt 3.out 4.IN";
    for file in files.split(' ').map(|file| dir.path().join(file)) {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, "").unwrap();
    }
    let found: Vec<_> = find_cases(dir.path()).unwrap().into_iter().map(|case| (case.name, case.expected)).collect();
    let expected = [
        ("2", Expected::Refusal(dir.path().join("2.err"))),
        ("10", Expected::Answer(dir.path().join("10.out"))),
        ("a.b", Expected::Unknown),
        ("secret/1", Expected::Answer(dir.path().join("secret/1.ans"))),
        ("x", Expected::Answer(dir.path().join("out/x.out"))),
    ];
    assert_eq!(found, expected.map(|(name, expected)| (name.to_owned(), expected)));

    let strays = stray_files(dir.path(), &find_cases(dir.path()).unwrap()).unwrap();
    assert_eq!(strays, ["3.in.txt", "3.out", "4.IN"].map(|name| dir.path().join(name)));

    std::fs::write(dir.path().join("2.out"), "").unwrap();
    assert!(find_cases(dir.path()).unwrap_err().to_string().contains("contradict"));
}

fn folder(files: &str) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    for file in files.split(' ').map(|file| dir.path().join(file)) {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, "").unwrap();
    }
    dir
}

fn names(dir: &Path) -> Vec<String> {
    find_cases(dir).unwrap().into_iter().map(|case| case.name).collect()
}

#[test]
fn every_layout_is_read_and_the_rest_is_reported() {
    let used = "01 01.a input1.txt output1.txt in/x.in out/x.out r.in r.err";
    let strays = "02.a 03 1.txt 3.in.txt in1 input3.txt output2.txt test.input";
    let others = "alone.in gen/small.in README.md README notes.txt input.py 1.in~ #1.in# 1.in.bak Makefile";
    let dir = folder(&format!("{used} {strays} {others}"));
    let paths = |files: &str| Vec::from_iter(files.split(' ').map(|file| dir.path().join(file)));
    assert_eq!(names(dir.path()), ["01", "alone", "input1", "r", "x"]);
    assert_eq!(stray_files(dir.path(), &find_cases(dir.path()).unwrap()).unwrap(), paths(strays));
    assert!(paths(used).iter().all(|path| crate::is_case_file(path)));
    assert!(!paths(&format!("{strays} {others} alone.out")).iter().any(|path| crate::is_case_file(path)));
}

#[test]
fn only_library_checkers_gen_folder_is_left_out() {
    assert!(names(folder("info.toml gen/1.in").path()).is_empty());
    assert_eq!(names(folder("gen/1.in").path()), ["gen/1"]);
    assert_eq!(names(folder("in/x.in gen/1.in gen/1.out").path()), ["gen/1", "x"]);
}

#[cfg(unix)]
#[test]
fn only_a_visible_dangling_link_is_an_error() {
    let dir = folder("2.in");
    let link = |target, name| std::os::unix::fs::symlink(target, dir.path().join(name)).unwrap();
    link("nowhere", ".#1.in");
    link(".", ".here");
    link(".loop", ".loop");
    assert_eq!(names(dir.path()), ["2"]);
    link("nowhere", "1.in");
    assert!(find_cases(dir.path()).unwrap_err().to_string().contains("/1.in is a link"));
}

#[test]
fn snapshot_names_are_distinct() {
    let case = |name: &str| Case { name: name.into(), input: format!("{name}.in").into(), expected: Expected::Unknown };
    let cases = ["a/b", "a__b", "a__b~2", "X", "x", "c/d"].map(case);
    assert_eq!(snapshot_names(&cases), ["a__b~3", "a__b", "a__b~2", "X", "x~2", "c__d"]);
}
