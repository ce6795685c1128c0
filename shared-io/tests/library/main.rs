//! The tests that need no process of their own.

mod floats;
mod input_macro;
mod integers;
mod paths;
mod support;
mod text;
mod untidy;
mod word;
