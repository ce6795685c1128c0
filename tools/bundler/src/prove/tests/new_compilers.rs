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
    equal(compare(&reference, &with_assembly(block), Safety::OnlySafeCode, &|| None));
    for (old, new) in [("ret", "hlt"), ("+sse2", "+avx2")] {
        different(compare(&reference, &with_assembly(&block.replace(old, new)), Safety::OnlySafeCode, &|| None));
    }
}
