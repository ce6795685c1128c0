use super::*;
use crate::Edition;
use crate::compiler::flags;
use crate::pipeline::self_test::misunderstanding;

/// A compiler that fails this has its real differences reported as warnings.
#[test]
fn this_compiler_is_understood() {
    let newest = flags::newest_edition(RUSTC.minor_version());
    assert_eq!(misunderstanding(&RUSTC, &ALIASES, Edition::E2015, newest), None, "with {:?}", *ALIASES);
}

#[test]
fn assembly_may_be_written_over_several_lines() {
    let folder = TempDir::new().unwrap();
    let file = compile(folder.path(), "app", "fn main() {}", "2021", &[]).unwrap();
    let text = std::fs::read_to_string(&file).unwrap();
    let with_assembly = |assembly: &str| {
        std::fs::write(&file, format!("{assembly}\n{text}")).unwrap();
        read(std::slice::from_ref(&file))
    };
    let block = "module asm(target_features: \"+sse2\", target_cpu: \"x86-64\")\n    \"nop\"\n    \"ret\"";
    let bitcode = "module asm\n    \".section .llvmbc\"\n    \".ascii data\"";
    let reference = with_assembly(&format!("{block}\n{bitcode}"));
    equal(compare(&reference, &with_assembly(block), &|| None));
    for (old, new) in [("ret", "hlt"), ("+sse2", "+avx2")] {
        different(compare(&reference, &with_assembly(&block.replace(old, new)), &|| None));
    }
}

/// Adds made-up metadata wherever LLVM's grammar allows it. Its nodes are numbered from `first_node` on.
fn with_made_up_metadata(text: &str, first_node: usize) -> String {
    let mut changed = format!("!made.up = !{{!{first_node}}}\n");
    let lines: Vec<&str> = text.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let node = first_node + index;
        let attachments = [format!("!made.up !{node}"), r#"!odd\20name !Novel(text: ")", list: !{})"#.to_owned()];
        let (spaced, listed) = (attachments.join(" "), attachments.join(", "));
        let goes_on = lines.get(index + 1).is_some_and(|next| next.starts_with("   ") || next.starts_with("  ]"));
        changed += &if let Some(header) = line.strip_suffix(" {").filter(|_| line.starts_with("define ")) {
            format!("{} {spaced} {{", header.replace(" !dbg ", &format!(" !first !{node} !dbg ")))
        } else if let Some(signature) = line.strip_prefix("declare ") {
            format!("declare {spaced} {signature}")
        } else if line.starts_with('@') || line.starts_with("  ") && !goes_on {
            format!("{line}, {listed}")
        } else if *line == "}" {
            format!("}}\n!{node} = distinct !Novel(line: 1)")
        } else {
            (*line).to_owned()
        };
        changed.push('\n');
    }
    changed + "^0 = module: (path: \"\", hash: (0, 0, 0, 0, 0))\n"
}

#[test]
fn unknown_metadata_changes_nothing() {
    let source = "static mut TOTAL: usize = 7;
        fn main() {
            let words: Vec<String> = std::env::args().collect();
            match words.len() { 1 => println!(\"one\"), 5 => panic!(), _ => unsafe { TOTAL += words[2].len() } }
        }";
    let folder = TempDir::new().unwrap();
    let build = |source: &str, first_node: Option<usize>| {
        let file = compile(folder.path(), "app", source, "2021", &[]).unwrap();
        if let Some(first_node) = first_node {
            let text = std::fs::read_to_string(&file).unwrap();
            std::fs::write(&file, with_made_up_metadata(&text, first_node)).unwrap();
        }
        (read(std::slice::from_ref(&file)), crate::prune::Evidence::new(&Program::read(&[file])))
    };
    let (plain, plain_evidence) = build(source, None);
    let (marked, marked_evidence) = build(source, Some(100_000));
    assert_eq!(marked_evidence.loss, None);
    assert_eq!(marked_evidence.functions, plain_evidence.functions);
    let against = |other: &Program| compare(&marked, other, &|| None);
    assert_eq!(equal(against(&plain)), equal(against(&build(source, Some(200_000)).0)));
    for (old, new) in [("= 7", "= 8"), ("one", "two"), ("5 =>", "6 =>")] {
        assert_eq!(different(against(&build(&source.replace(old, new), Some(200_000)).0)), ["app::main"]);
    }
}
