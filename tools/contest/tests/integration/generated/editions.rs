//! Ingredients whose meaning or syntax depends on the edition.
//!
//! No temporary with a destructor is in the tail of a block. Rust 2024 drops those earlier, and no migration can
//! undo that.

use super::module::Module;
use super::package::Edition;

/// Before Rust 2021, a closure takes all of a variable, even if it uses only one field.
pub fn closure_capture(module: &mut Module) {
    let loud = loud_type(module);
    let field = module.pick(&["0", "1"]);
    let closure = module.pick(&["|| drop(pair.FIELD)", "move || { let taken = pair.FIELD; println!(\"took\"); }"]);
    let closure = closure.replace("FIELD", field);
    module.item_outside_macro_body(&format!(
        "fn captures(x: u64) -> u64 {{
    let pair = ({loud}(x), {loud}(x + @num));
    {{
        let take = {closure};
        take();
    }}
    println!(\"after the closure\");
    let plain = (x, @expr);
    let read = || plain.{field} + @num;
    let result = read();
    result
}}"
    ));
    module.step("captures(x)");
}

/// The items are references for an array before Rust 2021, and for a boxed slice before Rust 2024.
pub fn into_iter(module: &mut Module) {
    let element = module.pick(&["u8", "u16", "u32"]);
    let container = module.pick(&["[ELEMENT; 2] = [@num, @num]", "Box<[ELEMENT]> = Box::new([@num, @num, @num])"]);
    let container = container.replace("ELEMENT", element);
    module.item_outside_macro_body(&format!(
        "fn item_sizes() -> u64 {{
    let all: {container};
    let total: usize = all.into_iter().map(|item| @std::mem::size_of_val(&item)).sum();
    total as u64
}}"
    ));
    module.step("item_sizes()");
}

/// Before Rust 2021, a single argument of `panic!` is the payload itself, and not a format string.
pub fn panic_message(module: &mut Module) {
    let mut forms = vec![
        r#"panic!("value {x}")"#,
        r#"panic!("{{braces}}")"#,
        r#"panic!("value {}", x)"#,
        r#"assert!(x > 5000, "small {x}")"#,
    ];
    if module.package.edition < Edition::Rust2021 {
        forms.extend(["panic!(x)", r#"panic!("{}")"#, r#"panic!(format!("made {}", x))"#]);
    }
    let form = module.pick(&forms);
    module.item_outside_macro_body(&format!(
        r#"fn caught(x: u64) -> u64 {{
    let payload = @std::panic::catch_unwind(move || {{ {form}; }}).unwrap_err();
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().cloned());
    println!("caught {{:?}}", text);
    let result = payload.downcast_ref::<u64>().cloned().unwrap_or(@num);
    result
}}"#
    ));
    module.step("caught(x)");
}

/// Rust 2024 drops the temporaries of an `if let` before its `else` block, and earlier editions after it.
pub fn if_let_temporary(module: &mut Module) {
    let loud = loud_type(module);
    module.item(&format!(
        "impl {loud} {{ fn rare(&self) -> Option<u64> {{ if self.0 % 4 == 0 {{ Some(@num) }} else {{ None }} }} }}"
    ));
    module.item_outside_macro_body(&format!(
        "fn branches(mut x: u64) -> u64 {{
    if let Some(found) = {loud}(x).rare() {{
        x += found;
    }} else {{
        println!(\"in the else block\");
    }};
    x
}}"
    ));
    module.step("branches(x)");
}

/// Uses as a name a word that a later edition reserves.
pub fn keywords(module: &mut Module) {
    let name = match module.package.edition {
        Edition::Rust2015 => module.pick(&["async", "await", "try", "gen"]),
        Edition::Rust2018 | Edition::Rust2021 => module.pick(&["gen", "r#async"]),
        Edition::Rust2024 => "r#gen",
    };
    module.item(&format!("fn {name}(x: u64) -> u64 {{ let {name} = @expr; {name} + @num }}"));
    module.step(&format!("{name}(x)"));
}

/// Uses syntax that some other edition rejects.
pub fn own_syntax(module: &mut Module) {
    let body = match module.package.edition {
        Edition::Rust2015 => module.pick(&[
            "trait Shift { fn shift(&self, u64) -> u64; }
    impl Shift for u64 { fn shift(&self, by: u64) -> u64 { *self + by } }
    x.shift(@num)",
            "let call: &Fn(u64) -> u64 = &|x| x + @num; call(x)",
        ]),
        Edition::Rust2018 => "match x { 0...500 => @expr, _ => @num }",
        Edition::Rust2021 => module.pick(&[
            "let pair = (x, @expr); let (_, ref last) = &pair; *last",
            "let byte = u8::try_from(x).unwrap_or(@num); u64::from(byte)",
        ]),
        Edition::Rust2024 => "if let Some(less) = x.checked_sub(@num) && less % 2 == 0 { less } else { @expr }",
    };
    module.item(&format!("fn own_syntax(x: u64) -> u64 {{\n    {body}\n}}"));
    module.step("own_syntax(x)");
}

/// Adds a type that prints when it is dropped, and returns its name.
fn loud_type(module: &mut Module) -> String {
    let name = module.fresh_name("Loud");
    module.item(&format!("struct {name}(u64);"));
    module.item(&format!("impl Drop for {name} {{ fn drop(&mut self) {{ println!(\"released {{}}\", self.0); }} }}"));
    name
}
