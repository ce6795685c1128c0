//! The vector code against the portable code, on any bytes.
#![no_main]

#[path = "../tests/library/paths/compare.rs"]
mod compare;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    compare::readers_agree(data);
    compare::writers_agree(data);
});
