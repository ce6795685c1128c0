//! The command line, tested on real projects in temporary folders.

mod accept;
mod bundle;
mod contest_loop;
mod differential;
mod failing_test;
mod generated;
mod hazards;
mod import;
mod judge_crates;
mod judges_rules;
mod meaning;
mod messages;
mod new_compiler;
mod outside_programs;
mod own_workspace;
mod protocols;
mod ready_file;
mod scaffold;
mod settings;
mod stress;
mod submissions;
mod support;
mod toolchain;
mod verdicts;
mod walk;
mod watch;
