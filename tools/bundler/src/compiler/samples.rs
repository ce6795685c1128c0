//! Small libraries that mean the same as a crate and as a module of one file.
//!
//! If the proof finds a difference in one of them, it does not understand the compiler.

use super::flags;
use super::llvm::Program;
use crate::Edition;
use crate::toolchain::{Compile, Rustc};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

pub struct Sample {
    /// What it tries, in the user's words.
    pub subject: &'static str,
    /// The editions of the crate and of the file.
    pub from: Edition,
    pub to: Edition,
    library: &'static str,
}

const MAIN: &str = "fn main() { lib::run(std::env::args().count()); }";

pub const SAMPLES: [Sample; 3] = [
    Sample {
        subject: "messages, source positions, types and statics",
        from: Edition::E2021,
        to: Edition::E2021,
        library: r#"
            use std::any::{Any, TypeId, type_name};
            use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
            #[derive(Debug, PartialEq)] struct Tag(std::marker::PhantomData<Plain>);
            #[derive(Debug, PartialEq)] struct Plain;
            const LIMIT: usize = 5;
            static CALLS: AtomicUsize = AtomicUsize::new(0);
            thread_local!(static DEPTH: std::cell::Cell<usize> = std::cell::Cell::new(0));
            fn tag(n: usize) -> Result<usize, Tag> { if n < 9 { Ok(n) } else { Err(Tag(Default::default())) } }
            pub fn run(n: usize) {
                assert!(n < crate::LIMIT);
                assert_eq!(tag(n), Ok(n), "at {}", line!());
                tag(n).unwrap();
                tag(n).expect(concat!("in ", file!()));
                dbg!(tag(crate::LIMIT)).ok();
                eprintln!("{} {:5} {}", std::panic::Location::caller(), line!(), type_name::<Tag>());
                CALLS.fetch_add([4, 5][n] / n + DEPTH.with(|depth| depth.get()), Relaxed);
                let boxed: Box<dyn Any> = Box::new(Plain);
                println!("{} {}", boxed.is::<Plain>(), TypeId::of::<Tag>() == TypeId::of::<Plain>());
            }"#,
    },
    Sample {
        subject: "panics in editions 2018 and 2021",
        from: Edition::E2018,
        to: Edition::E2021,
        library: r#"
            pub fn run(n: usize) {
                let _owned = vec![n];
                assert!(n != 9, "nine");
                assert!(n != 10, "{}", n);
                match n {
                    2 => panic!("two"),
                    3 => panic!("{}", n),
                    4 => unreachable!("four"),
                    5 => unreachable!("five {}", n),
                    6 => panic!(),
                    7 => unreachable!(),
                    8 => todo!("eight"),
                    _ => {}
                }
            }"#,
    },
    Sample {
        subject: "temporary values in editions 2021 and 2024",
        from: Edition::E2021,
        to: Edition::E2024,
        library: r#"
            use std::{cell::RefCell, collections::*, rc::Rc};
            fn tail(n: usize) -> usize { let text = n.to_string(); text.clone().len() + vec![Box::new(n)].len() }
            fn maps(n: usize) -> usize {
                let queue = VecDeque::from([n.to_string()]);
                HashMap::<u8, String>::new().len() + BTreeSet::<String>::new().len() + queue.len()
            }
            fn scrutinee(n: usize) -> usize { if let Some(c) = n.to_string().pop() { c as usize } else { tail(n) } }
            fn counters(cell: &RefCell<Vec<u8>>) -> usize { let shared = Rc::new(1); cell.borrow().len() + *shared }
            fn read() -> usize {
                let _output = std::io::BufWriter::new(std::io::stdout());
                std::io::stdin().lines().next().map_or(0, |line| line.unwrap().len())
            }
            fn failed(line: &mut String) { if let Ok(_) = std::io::stdin().read_line(line) {} else { read(); } }
            fn borrowed(cell: &RefCell<usize>) { println!("{}", 1 + { *cell.borrow() }); }
            struct Own;
            impl Drop for Own { fn drop(&mut self) {} }
            fn moved(n: usize) { let _own = Own; match (n > 1).then(|| (Own, n)) { Some(_taken) => {} None => {} } }
            pub fn run(n: usize) {
                println!("{}", scrutinee(n) + maps(n) + counters(&RefCell::new(vec![])));
                failed(&mut String::new());
                borrowed(&n.into());
                moved(n);
            }"#,
    },
];

impl Sample {
    /// Whether a file of this edition, whose oldest crate is of edition `oldest`, relies on what the sample tries.
    pub fn matters_for(&self, oldest: Edition, file: Edition) -> bool {
        self.from == self.to || oldest < self.to && self.to <= file
    }

    /// Compiles the library and a binary apart, as Cargo would.
    pub fn as_crates(&self, rustc: &Rustc, dir: &Path) -> Result<Program> {
        let mut common = flags::for_own_programs();
        common.extend(flags::accepted(rustc, flags::for_reference(rustc.minor_version())));
        let mut flags = common.clone();
        flags.extend(["--crate-type=lib".to_owned(), "--emit=link".to_owned()]);
        let library = compile(rustc, &dir.join("lib.rs"), self.library, self.from, &flags)?;
        common.push("--extern=lib=liblib.rlib".to_owned());
        let binary = compile(rustc, &dir.join("app.rs"), MAIN, Edition::E2021, &common)?;
        Ok(Program::read(&[binary, library])?)
    }

    /// Compiles both as one file, whose name must end in `.rs`, after this many empty lines.
    pub fn as_one_file(&self, rustc: &Rustc, file: &Path, empty_lines: usize) -> Result<Program> {
        let library = self.library.replace("crate::", "crate::lib::");
        let source = format!("{}{MAIN}\nmod lib {{{library}}}", "\n".repeat(empty_lines));
        Ok(Program::read(&[compile(rustc, file, &source, self.to, &flags::for_own_programs())?])?)
    }
}

/// Returns the file of LLVM text.
fn compile(rustc: &Rustc, file: &Path, source: &str, edition: Edition, flags: &[String]) -> Result<PathBuf> {
    let report = rustc.compile_as(file, source, edition, flags)?;
    ensure!(report.compiled, "{}", report.rendered().lines().next().unwrap_or("the compiler failed"));
    Ok(file.with_extension("ll"))
}
