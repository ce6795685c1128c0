use super::*;

#[test]
fn every_changed_function_is_named_with_its_line() {
    let library = "fn scale(n: usize) -> usize { n * 3 }
        fn word() -> &'static str { \"yes\" }
        pub fn run(n: usize) {
            let add = |m: usize| m + n;
            println!(\"{} {}\", word(), (0..scale(n)).map(add).sum::<usize>());
        }";
    let reference = Reference::new("2021", library, CALL_RUN);
    let summary = equal(reference.compare("2021", library));
    assert!(summary.functions > 10 && summary.constants > 1 && summary.harmless == 0 && summary.doubts.is_empty());

    let changed = library.replace("n * 3", "n * 4").replace("m + n", "m ^ n").replace("yes", "yep");
    let Outcome::Different(crate::prove::Differences { functions: places, .. }) = reference.compare("2021", &changed)
    else {
        panic!("expected a difference")
    };
    let found: Vec<_> = places.iter().map(|place| (place.function.as_str(), place.line)).collect();
    assert_eq!(found, [("lib::scale", 1), ("lib::run::{closure#0}", 4), ("lib::word", 2)]);
    assert!(places[0].file.is_absolute() && places[0].file.ends_with("lib.rs"));
}

#[test]
fn an_equal_program_needs_no_shifted_bundle() {
    let folder = TempDir::new().unwrap();
    let source = "fn main() { let n = std::env::args().next().unwrap().len(); assert!(9 / n < [4, 5][n]); dbg!(n); }";
    let build = |name: &str, source: &str| Program::read(&[compile(folder.path(), name, source, "2021", &[]).unwrap()]);
    let (reference, bundle) = (build("app", source).unwrap(), build("Main", &format!("\n\n{source}")).unwrap());
    assert_eq!(equal(compare(&reference, &bundle, &|| panic!("no difference should remain"))).doubts, []);
}

#[test]
fn statics_and_type_ids_pair_one_to_one() {
    let library = "use std::{any::{Any, TypeId}, sync::atomic::{AtomicUsize, Ordering::Relaxed}};
        static A: AtomicUsize = AtomicUsize::new(0);
        static B: AtomicUsize = AtomicUsize::new(0);
        struct X; struct Y;
        pub fn run(n: usize) {
            A.store(n, Relaxed);
            let boxed: Box<dyn Any> = Box::new(X);
            println!(\"{} {}\", B.load(Relaxed), TypeId::of::<X>() == TypeId::of::<Y>());
            println!(\"{}\", boxed.downcast_ref::<X>().is_some());
        }";
    let reference = Reference::new("2021", library, CALL_RUN);
    equal(reference.compare("2021", library));
    assert_eq!(different(reference.compare("2021", &library.replace("B.load", "A.load"))), ["lib::run"]);
    assert_eq!(different(reference.compare("2021", &library.replace("of::<Y>", "of::<X>"))), ["lib::run"]);
    different(reference.compare("2021", &library.replace("ref::<X>", "ref::<Y>")));
}

#[test]
fn code_that_main_never_mentions_is_compared() {
    let (start, end) = if builds_for("windows") {
        (".CRT$XCU", ".CRT$XTU")
    } else if builds_for("macos") {
        ("__DATA,__mod_init_func", "__DATA,__mod_term_func")
    } else {
        (".init_array", ".fini_array")
    };
    let library = "use std::alloc::{GlobalAlloc, Layout, System};
        extern \"C\" fn early() { println!(\"early\"); }
        #[used] #[link_section = \"START\"] static INIT: extern \"C\" fn() = early;
        #[no_mangle] pub extern \"C\" fn exported() -> u32 { 41 }
        struct Heap;
        unsafe impl GlobalAlloc for Heap {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 { System.alloc(layout) }
            unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
        }
        #[global_allocator] static HEAP: Heap = Heap;
        std::arch::global_asm!(\"nop\");
        pub fn run(_: usize) {}";
    let library = &library.replace("START", start);
    let reference = Reference::new("2021", library, CALL_RUN);
    equal(reference.compare("2021", library));
    let changes = [
        ("\"early\"", "\"later\""),
        (&*format!("#[used] #[link_section = \"{start}\"]"), ""),
        (start, end),
        ("41", "42"),
        ("#[global_allocator]", ""),
        ("System.alloc(", "System.alloc_zeroed("),
        ("\"nop\"", "\"nop; nop\""),
    ];
    for (old, new) in changes {
        different(reference.compare("2021", &library.replace(old, new)));
    }
}

#[test]
fn a_public_static_is_compared_like_any_other() {
    let library = "pub static TABLE: [usize; 2] = [7, 9]; pub static UNUSED: u8 = 1;
        pub fn run(n: usize) { println!(\"{}\", TABLE[n]); }";
    let reference = Reference::new("2021", library, CALL_RUN);
    equal(reference.compare("2021", &library.replace("pub static UNUSED: u8 = 1;", "")));
    assert_eq!(different(reference.compare("2021", &library.replace("[7, 9]", "[7, 8]"))), ["lib::run"]);
}

#[test]
fn output_that_is_not_understood_is_never_equal() {
    let folder = TempDir::new().unwrap();
    let file = compile(folder.path(), "app", "fn main() {}", "2021", &[]).unwrap();
    let text = std::fs::read_to_string(&file).unwrap();
    let damaged = [
        Vec::new(),
        b"BC\xc0\xde".to_vec(),
        text[..text.len() / 3].into(),
        text.replace("@main(", "@start(").into(),
        text.replace("\ndefine ", "\nfunction ").into(),
        text.replace("!dbg !", "!at !").into(),
        text.replace("@_R", "@_Q").into(),
        text.replace("\ndeclare ", "\n; declare ").into(),
    ];
    for bytes in damaged {
        std::fs::write(&file, bytes).unwrap();
        let program = Program::read(std::slice::from_ref(&file)).unwrap();
        assert!(matches!(compare(&program, &program, &|| None), Outcome::Unreadable(_)));
    }
}
