//! One module for each command.

pub mod accept;
pub mod add;
pub mod build;
pub mod bundle;
pub mod completions;
pub mod list;
pub mod listen;
pub mod new;
pub mod stress;
pub mod test;
