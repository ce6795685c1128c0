# Arguments reach `contest` as they were typed, from the folder that you are in.
set positional-arguments

# List the recipes
[private]
default:
    @just --list --unsorted

# Build a problem's release binary and its file to paste, and print both paths
[no-cd]
@build *args:
    cargo contest build "$@"

# Run a problem's release binary on stdin
[no-cd]
@run *args:
    cargo contest run "$@"

# Write a problem's file to paste
[no-cd]
@bundle *args:
    cargo contest bundle "$@"

# Run every test in the workspace
test-all *args:
    cargo test --workspace "$@"

# Check formatting, clippy and the docs, with warnings denied
lint:
    cargo fmt --all --check
    cargo check --workspace --all-targets
    cargo clippy --workspace --all-targets -- --deny warnings
    RUSTDOCFLAGS="--deny warnings" cargo doc --workspace --no-deps
