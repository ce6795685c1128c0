//! The command line, tested on real projects in temporary folders.

mod accept;
mod bundle;
mod contest_loop;
mod differential;
mod generated;
mod hazards;
mod import;
mod judge_crates;
mod meaning;
mod messages;
mod new_compiler;
mod outside_programs;
mod own_workspace;
mod protocols;
mod scaffold;
mod stress;
mod submissions;
mod support;
mod toolchain;
mod verdicts;
mod walk;
