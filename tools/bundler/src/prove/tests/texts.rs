use super::*;
use crate::prove::Subject;

/// The changed texts of a library that is bundled as it should be.
fn texts(library: &str, binary: &str) -> Vec<(Subject, String)> {
    let outcome = Reference::new("2021", library, binary).compare("2021", &library.replace("crate::", "crate::lib::"));
    let summary = equal(outcome);
    assert_eq!(summary.harmless, 0);
    let mut found: Vec<_> = summary.doubts.into_iter().map(|text| (text.subject, text.place.function)).collect();
    found.sort_by(|first, second| first.1.cmp(&second.1));
    found
}

#[test]
fn messages_on_stderr_give_no_warning() {
    let library = "#[derive(Debug, PartialEq)] pub struct Tag(std::marker::PhantomData<Plain>);
        #[derive(Debug, PartialEq)] pub struct Plain(usize);
        const LIMIT: usize = 5;
        pub fn tag(n: usize) -> Result<usize, Tag> { if n < 9 { Ok(n) } else { Err(Tag(Default::default())) } }
        #[track_caller] fn trace() { eprintln!(\"{}\", std::panic::Location::caller()); }
        pub fn run(n: usize) {
            assert!(n < crate::LIMIT);
            assert_eq!(tag(n), Ok(n), \"at {}\", line!());
            tag(n).unwrap();
            tag(n).expect(concat!(\"in \", file!()));
            dbg!(tag(crate::LIMIT)).ok();
            eprintln!(\"{} {:5} {}\", line!(), line!(), std::any::type_name::<Tag>());
            trace();
            println!(\"{:?} {}\", Plain(n), std::any::type_name::<u8>());
        }";
    assert_eq!(texts(library, "fn main() -> Result<(), lib::Tag> { lib::run(1); lib::tag(1).map(drop) }"), []);
}

#[test]
fn type_names_on_stdout_give_a_warning() {
    let library = "struct Plain;
        fn name() -> &'static str { std::any::type_name::<Plain>() }
        fn phantom() { println!(\"{:?}\", std::marker::PhantomData::<Plain>); }
        pub fn run(_: usize) { println!(\"{}\", name()); phantom(); }";
    let expected = ["lib::name", "lib::phantom"].map(|name| (Subject::TypeName, name.to_owned()));
    assert_eq!(texts(library, CALL_RUN), expected);
}

#[test]
fn positions_on_stdout_give_a_warning() {
    let library = "fn caller() { println!(\"{}\", std::panic::Location::caller().line()); }
        fn file() -> &'static str { file!() }
        fn hook(info: &std::panic::PanicInfo) { println!(\"{:?}\", info.location()); }
        fn line() -> u32 { line!() }
        fn module() { println!(\"{} {}\", module_path!(), line!()); }
        pub fn run(_: usize) {
            std::panic::set_hook(Box::new(hook));
            caller();
            module();
            println!(\"{}{}\", file(), line());
        }";
    let expected = ["caller", "file", "hook", "line", "module"];
    assert_eq!(texts(library, CALL_RUN), expected.map(|name| (Subject::SourcePosition, format!("lib::{name}"))));
}

#[test]
fn the_order_of_type_ids_is_in_doubt_and_their_equality_is_not() {
    let library = "use std::any::TypeId; struct A; struct B;
        fn same() -> bool { TypeId::of::<A>() == TypeId::of::<B>() }
        fn less() -> bool { TypeId::of::<A>() < TypeId::of::<B>() }
        fn hashed() { std::hash::Hash::hash(&TypeId::of::<A>(), &mut std::collections::hash_map::DefaultHasher::new()) }
        fn shown() { println!(\"{:?}\", TypeId::of::<B>()) }
        pub fn run(_: usize) { hashed(); shown(); println!(\"{} {}\", same(), less()); }";
    let expected = ["lib::hashed", "lib::less", "lib::shown"].map(|name| (Subject::TypeId, name.to_owned()));
    assert_eq!(texts(library, CALL_RUN), expected);
}

#[test]
#[cfg(target_os = "linux")]
fn the_order_of_two_constructors_is_in_doubt() {
    let entry = |name: &str| {
        format!(
            "extern \"C\" fn {name}() {{ println!(\"{name}\") }}
            #[cfg_attr(target_os = \"macos\", link_section = \"__DATA,__mod_init_func\")]
            #[cfg_attr(not(target_os = \"macos\"), link_section = \".init_array\")]
            #[used] static ENTRY_{name}: extern \"C\" fn() = {name};"
        )
    };
    let library = format!("{} pub fn run(_: usize) {{}}", entry("early"));
    assert_eq!(texts(&library, CALL_RUN), []);
    let found = texts(&library, &format!("{CALL_RUN} {}", entry("late")));
    assert!(matches!(found[..], [(Subject::ConstructorOrder, _)]), "{found:?}");
}

#[test]
fn neither_a_position_nor_a_message_hides_another_change() {
    let library = "pub fn run(n: usize) {
        println!(\"{}\", line!() as usize * n + 70);
        let word = \"both\";
        eprintln!(\"{}\", word);
        println!(\"{}\", word);
    }";
    let reference = Reference::new("2021", library, CALL_RUN);
    for (old, new) in [("70", "71"), ("both", "each"), ("eprintln", "println")] {
        assert_eq!(different(reference.compare("2021", &library.replace(old, new))), ["lib::run"]);
    }
}
