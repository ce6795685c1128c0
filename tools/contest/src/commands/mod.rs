//! One module for each command.

pub mod accept;
pub mod build;
pub mod bundle;
pub mod list;
pub mod listen;
pub mod new;
pub mod stress;
pub mod test;
