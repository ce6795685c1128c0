// This is added to a crate of procedural macros, whose entry points then pass through it.

/// Runs a macro, and appends its crate, its name, its inputs and its output to the file that the wrapper names.
fn __record_for_contest(
    name: &str,
    inputs: [proc_macro::TokenStream; 2],
    expand: impl FnOnce([proc_macro::TokenStream; 2]) -> proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    use ::std::io::Write;
    let texts = [inputs[0].to_string(), inputs[1].to_string()];
    let output = expand(inputs);
    if let Some(path) = ::std::env::var_os("CONTEST_EXPANSIONS") {
        let record = format!("{}\0{}\0{}\0{}\0{}\0", env!("CARGO_MANIFEST_DIR"), name, texts[0], texts[1], output);
        let file = ::std::fs::OpenOptions::new().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(record.as_bytes())).ok();
    }
    output
}
