use super::*;

#[test]
fn the_three_layouts_come_in_natural_order() {
    let dir = tempfile::tempdir().unwrap();
    let files = "10.in 10.out 2.in 2.err a.b.in secret/1.in secret/1.ans in/x.in out/x.out ._2.in notes.txt";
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
fn a_pair_is_found_in_any_spelling() {
    let pairs = "2.IN 2.OUT 2, 2.in.txt 2.out.txt 2, 2.in.txt 2.out 2, in2.txt out2.txt in2, 01 01.a 01, \
        Input2.txt output2.TXT Input2, input1.txt output1.txt input1, 2_in.txt 2_out.txt 2_in, 2.input 2.expected 2, \
        input/2.txt output/2.txt input/2, input/input00.txt output/output00.txt input/input00, in/x.in out/x.out x, \
        in/no-answer.txt out/no-answer.txt no-answer, 1.txt 1.ans 1, A.in a.ans A, in-out.in in-out.out in-out, \
        input_1.txt expected_output_1.txt input_1, 1/input.txt 1/output.txt 1/input, testIn1 testOut1 testIn1, \
        input.txt output.txt input, readme.in readme.out readme, é.in é.out é";
    for pair in pairs.split(", ") {
        let [input, answer, name] = pair.split(' ').collect::<Vec<_>>()[..] else { panic!("{pair}") };
        let dir = folder(&format!("{input} {answer}"));
        let [input, answer] = [input, answer].map(|file| dir.path().join(file));
        assert!(is_case_file(&input) && is_case_file(&answer), "{pair}");
        let case = Case { name: name.into(), input, expected: Expected::Answer(answer) };
        assert_eq!(complete_cases(dir.path()).unwrap(), [case]);
    }
}

#[test]
fn cases_with_like_names_stay_apart_and_harmless_files_stop_nothing() {
    let cases = "1.in 1.ans 1.out 1.in.txt 1.out.txt input1.txt output1.txt in/1.in out/1.out in7.txt \
        no-input.in no-input.out no-answer.in no-answer.out";
    let others = "gen/small.in README.md README notes-in-french.txt input.py 1.in~ #1.in# 1.in.bak Makefile \
        output.txt a.out no-answer.desc";
    let dir = folder(&format!("{cases} {others}"));
    assert_eq!(names(dir.path()), ["1", "1.in", "in/1", "in7", "input1", "no-answer", "no-input"]);
    assert_eq!(complete_cases(dir.path()).unwrap()[0].expected, Expected::Answer(dir.path().join("1.ans")));
    assert!(!others.split(' ').chain(["in7.txt"]).any(|file| is_case_file(&dir.path().join(file))));
}

#[test]
fn a_file_that_cannot_be_paired_is_named() {
    let folders = "3.out, 02.a, 03, 1.txt, output2.txt, out/1.txt, 1.err, 1.in.rtf, 1.otu 1.in, 01.out 1.in, \
        1.out.txt 1.out 1.in, 1.out 1.in 1.input";
    for files in folders.split(", ") {
        let error = complete_cases(folder(files).path()).unwrap_err().to_string();
        let culprit = files.split([' ', '/']).next().unwrap();
        assert!(error.contains(culprit) && error.contains("help:"), "{files}: {error}");
    }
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
