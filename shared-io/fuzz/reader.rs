//! The reader against its plain twin, on any bytes.
#![no_main]

#[path = "../tests/twins/compare.rs"]
mod compare;

libfuzzer_sys::fuzz_target!(|data: &[u8]| compare::twins_agree(data));
