use super::*;

const LOUD: &str = "struct Loud(usize);
    impl Drop for Loud { fn drop(&mut self) { println!(\"{}\", self.0); } }
    impl Loud { fn get(&self) -> Option<usize> { self.0.checked_sub(2) } }";

#[test]
fn the_ways_to_panic_are_one() {
    let library = "struct Shown(usize);
        impl std::fmt::Display for Shown {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { println!(\"shown\"); self.0.fmt(f) }
        }
        fn only_text() { panic!(\"text\") }
        pub fn run(n: usize) {
            let shown = Shown(n);
            let _owned = vec![n];
            assert!(n != 9, \"nine\");
            assert!(n != 10, \"{}\", n);
            match n {
                2 => only_text(),
                3 => panic!(\"{}\", shown),
                4 => unreachable!(\"four\"),
                5 => unreachable!(\"five {}\", n),
                6 => panic!(),
                7 => unreachable!(),
                8 => todo!(\"eight\"),
                _ => {}
            }
        }";
    let reference = Reference::new("2018", library, CALL_RUN);
    let summary = equal(reference.compare("2021", library));
    assert_eq!((summary.harmless, summary.doubts.len()), (2, 0));
    for (old, new) in
        [("n != 9", "n != 1"), ("\"shown\"", "\"other\""), ("6 => panic!()", "6 => ()"), (", shown)", ", n)")]
    {
        different(reference.compare("2021", &library.replace(old, new)));
    }
}

#[test]
fn a_panic_that_the_program_reads_must_stay_the_same() {
    let library = "pub fn run(_: usize) {
        let payload = std::panic::catch_unwind(|| { panic!(\"one\") }).unwrap_err();
        println!(\"{:?}\", payload.downcast_ref::<&str>());
    }";
    let reference = Reference::new("2021", library, CALL_RUN);
    equal(reference.compare("2021", library));
    different(reference.compare("2021", &library.replace("one", "two")));
}

const READ_PAYLOAD: &str = "pub fn run(n: usize) {
    let payload = std::panic::catch_unwind(|| fail(n)).unwrap_err();
    println!(\"{:?}\", payload.downcast_ref::<&str>());
}";

#[test]
fn a_literal_payload_may_come_from_any_entry_point() {
    let library = format!(
        "{READ_PAYLOAD} fn fail(n: usize) {{
            let _owned = vec![n];
            assert!(n != 9, \"nine\");
            if n == 2 {{ panic!(\"two\") }}
            if n == 3 {{ std::panic::panic_any(\"three\") }}
        }}"
    );
    let reference = Reference::new("2018", &library, CALL_RUN);
    assert_eq!(equal(reference.compare("2021", &library)).harmless, 1);
    equal(reference.compare("2021", &library.replace("std::panic::panic_any", "panic!")));
}

#[test]
fn a_payload_must_keep_its_text_and_its_type() {
    let library = format!("{READ_PAYLOAD} fn fail(n: usize) {{ assert!(n != 1, \"one\"); }}");
    let reference = Reference::new("2018", &library, CALL_RUN);
    for message in ["\"two\"", "\"one more\"", "\"{}\", String::from(\"one\")", "\"one{}\", n"] {
        different(reference.compare("2021", &library.replace("\"one\"", message)));
    }
}

#[test]
fn memory_and_counters_may_be_released_earlier() {
    let library = "use std::{cell::RefCell, collections::*, rc::Rc};
        #[derive(Clone)] struct Row { cells: Vec<u8> }
        fn tail(n: usize) -> usize {
            let text = n.to_string();
            text.clone().len() + vec![Row { cells: vec![] }; n].len()
        }
        fn maps(n: usize) -> usize {
            let queue = VecDeque::from([n.to_string()]);
            HashMap::from([(n, queue.clone())]).len() + BTreeSet::from([n.to_string()]).len()
        }
        fn flag(n: usize) -> usize { let text = n.to_string(); if n > 3 { drop(text); } vec![n].len() }
        fn scrutinee(n: usize) -> usize { if let Some(c) = n.to_string().pop() { c as usize } else { tail(n) } }
        fn counters(cell: &RefCell<Vec<u8>>) -> usize { let shared = Rc::new(1); cell.borrow().len() + *shared }
        pub fn run(n: usize) { println!(\"{}\", scrutinee(n) + maps(n) + flag(n) + counters(&RefCell::new(vec![]))); }";
    let summary = equal(Reference::new("2021", library, CALL_RUN).compare(newest_edition(), library));
    assert_eq!(summary.harmless, if newest_edition() == "2024" { 5 } else { 0 });
}

#[test]
fn the_users_own_destructors_keep_their_order() {
    if newest_edition() != "2024" {
        return;
    }
    let library = format!(
        "{LOUD}
        fn tail(n: usize) -> Option<usize> {{ let _first = Loud(1); Loud(n).get() }}
        fn nested(n: usize) -> usize {{ let _first = vec![Loud(1)]; vec![Loud(n)].len() }}
        fn boxed(n: usize) -> Box<dyn Send> {{ Box::new(Loud(n)) }}
        fn dynamic(n: usize) -> usize {{ let _first = boxed(1); vec![boxed(n)].len() }}
        fn shown(n: usize) -> Box<dyn std::fmt::Debug> {{ Box::new(Shown(Loud(n))) }}
        struct Shown(Loud);
        impl std::fmt::Debug for Shown {{ fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {{ Ok(()) }} }}
        fn object(n: usize) -> usize {{ let _first = shown(1); [shown(n)].len() }}
        pub fn run(n: usize) {{ tail(n); nested(n); dynamic(n); object(n); }}"
    );
    let found = different(Reference::new("2021", &library, CALL_RUN).compare("2024", &library));
    assert_eq!(found, ["lib::tail", "lib::nested", "lib::dynamic", "lib::object"]);
}

#[test]
fn a_question_mark_in_the_last_expression_moves_nothing() {
    let library = format!(
        "{LOUD} use std::io::*;
        fn write(n: usize) -> Result<()> {{
            let (_first, maybe) = (Loud(n), Loud(1));
            if n > 4 {{ drop(maybe); }}
            let mut sink = BufWriter::new(stdout());
            sink.write_all(b\"text\")?;
            Ok(sink.flush()?)
        }}
        pub fn run(n: usize) {{ write(n).unwrap(); }}"
    );
    let reference = Reference::new("2021", &library, CALL_RUN);
    equal(reference.compare(newest_edition(), &library));
    let swapped = library.replace("(_first, maybe) = (Loud(n), Loud(1))", "(maybe, _first) = (Loud(1), Loud(n))");
    different(reference.compare(newest_edition(), &swapped));
}

#[test]
fn a_destructor_that_can_be_noticed_is_reported_at_its_values_line() {
    if newest_edition() != "2024" {
        return;
    }
    let library = format!(
        "use std::{{cell::RefCell, io::*, rc::Rc, sync::Mutex}};
        fn borrowed(cell: &RefCell<Option<u8>>) {{
            if let Some(_) = *cell.borrow() {{}} else {{ cell.replace(None); }}
        }}
        fn locked(lock: &Mutex<usize>) -> bool {{
            ({{ *lock.lock().unwrap() }}, lock.try_lock().is_ok()).1
        }}
        fn counted(shared: &Rc<usize>) -> usize {{
            ({{ *shared.clone() }}) + Rc::strong_count(shared)
        }}
        fn flushed() {{
            ({{ BufWriter::new(stdout()).write(b\"late\").unwrap() }}, println!(\"early\"));
        }}
        fn hidden(cell: &RefCell<u8>, peek: &dyn Fn() -> u8) -> u8 {{
            ({{ *cell.borrow_mut() }}) + peek()
        }}
        fn own(n: usize) -> Option<usize> {{
            let _first = Loud(1);
            Loud(n).get()
        }}
        fn kept(n: usize) {{
            let _first = Loud(1);
            if let Some(ref _kept) = Some(Loud(n)) {{}}
        }}
        fn second(n: usize) {{
            if let Ok(_taken) = if n > 1 {{ Ok(Loud(1)) }} else {{ Err(Loud(2)) }} {{}} else {{ println!() }}
        }}
        pub fn run(n: usize) {{
            borrowed(&Default::default()); locked(&n.into()); counted(&n.into()); flushed();
            hidden(&Default::default(), &|| 1); own(n); kept(n); second(n);
        }} {LOUD}"
    );
    let outcome = Reference::new("2021", &library, CALL_RUN).compare("2024", &library);
    assert_eq!(moved_lines(outcome), [3, 6, 9, 12, 15, 19, 23, 26]);
}

#[test]
fn a_guard_may_be_dropped_earlier_if_no_call_can_notice() {
    let library = "use std::{cell::RefCell, io::*, rc::Rc, sync::Mutex};
        fn failed(line: &mut String) { if let Ok(len) = stdin().read_line(line) { println!(\"{len}\") } else { println!() } }
        fn input() {
            let mut out = BufWriter::new(stdout().lock());
            match stdin().lock().lines().next() { Some(line) => writeln!(out, \"{}\", line.unwrap()).unwrap(), None => {} }
        }
        fn shared(cell: &RefCell<u8>) { println!(\"{}\", { *cell.borrow() } + *cell.borrow()); }
        fn locked(lock: &Mutex<usize>) { println!(\"{}\", { *lock.lock().unwrap() } + 1); }
        fn counted(shared: &Rc<usize>) { println!(\"{}\", { *shared.clone() } + *shared.clone()); }
        fn drained(list: &mut Vec<u8>) { if let Some(_) = list.drain(..).next() {} else { println!() } }
        pub fn run(n: usize) {
            failed(&mut String::new()); input(); shared(&1.into()); locked(&n.into()); counted(&n.into());
            drained(&mut vec![]);
        }";
    equal(Reference::new("2021", library, CALL_RUN).compare(newest_edition(), library));
}

#[test]
fn a_lock_that_another_thread_waits_for_keeps_its_moment() {
    if newest_edition() != "2024" {
        return;
    }
    let library = "static TURN: std::sync::Mutex<u8> = std::sync::Mutex::new(0);
        fn show() { println!(\"{}\", { *TURN.lock().unwrap() } + 1); }
        pub fn run(_: usize) { std::thread::spawn(show); show(); }";
    assert_eq!(moved_lines(Reference::new("2021", library, CALL_RUN).compare("2024", library)), [2]);
}

#[test]
fn a_value_that_is_gone_has_no_destructor_to_move() {
    // After an `if let` that fails, Rust 1.89 calls the destructor of the whole enum, which the proof does not look into.
    let if_lets = if RUSTC.minor_version() >= 94 { "taken(n); looped(n);" } else { "" };
    let library = format!(
        "{LOUD}
        fn make(n: usize) -> Option<Loud> {{ (n > 1).then(|| Loud(n)) }}
        fn dropped(n: usize) -> Option<usize> {{ let first = Loud(1); first.get(); drop(first); Loud(n).get() }}
        fn taken(n: usize) {{
            let _first = Loud(1);
            if let Some(loud) = make(n) {{ println!(\"{{}}\", loud.0) }} else {{ println!() }}
        }}
        fn matched(n: usize) {{
            let (_first, second) = (Loud(1), Loud(2));
            if n > 4 {{ drop(second) }}
            match make(n).map(|loud| vec![loud]) {{ Some(list) => println!(\"{{}}\", list.len()), None => println!() }}
        }}
        fn looped(n: usize) {{
            for at in 0..n {{
                let _first = Loud(at);
                if let Some(loud) = make(at) {{ if loud.0 > 3 {{ continue }} drop(loud) }} else {{ println!() }}
            }}
        }}
        pub fn run(n: usize) {{ dropped(n); matched(n); {if_lets} }}"
    );
    equal(Reference::new("2021", &library, CALL_RUN).compare(newest_edition(), &library));
}

#[test]
fn a_destructor_that_only_a_panic_runs_is_compared() {
    let body = "let (a, b) = (Loud(1), Loud(2)); assert!(n > 5); std::mem::forget((a, b));";
    let library = format!("{LOUD} pub fn run(n: usize) {{ {body} }}");
    let swapped = library.replace("let (a, b) = (Loud(1), Loud(2))", "let (b, a) = (Loud(2), Loud(1))");
    different(Reference::new("2021", &library, CALL_RUN).compare("2021", &swapped));
}

#[test]
fn migrations_give_the_same_code() {
    let old = format!(
        "{LOUD}
        fn borrow(n: usize) -> usize {{ let pair = (n, Loud(n)); let get = || {{ /*whole*/ pair.0 }}; get() }}
        fn own(n: usize) -> usize {{ let pair = (n, Loud(n)); let get = move || {{ /*whole*/ pair.0 }}; get() }}
        fn once(n: usize) -> Loud {{ let pair = (Loud(1), Loud(n)); let get = || {{ /*whole*/ pair.0 }}; get() }}
        fn array(n: usize) -> usize {{ let items = [n, 2]; items.into_iter().map(|item| *item).sum() }}
        fn choose(n: usize) -> usize {{ let m = if let Some(m) = Loud(n).get() {{ m }} else {{ own(n) }}; m + 1 }}
        pub fn run(n: usize) {{ borrow(n); once(n); array(n); choose(n); }}"
    );
    let reference = Reference::new("2018", &old, CALL_RUN);
    let partly = old.replace("items.into_iter", "(&items).into_iter").replace(
        "if let Some(m) = Loud(n).get() { m } else { own(n) }",
        "match Loud(n).get() { Some(m) => { m } _ => { own(n) } }",
    );
    equal(reference.compare(newest_edition(), &partly.replace("/*whole*/", "let _ = &pair;")));
    let found = different(reference.compare(newest_edition(), &partly));
    // The body of the closure in `own` stays the same, and only its parent drops something else.
    assert_eq!(found, ["lib::once", "lib::once::{closure#0}", "lib::own"]);
}
