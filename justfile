# Arguments reach `contest` as they were typed, from the folder that you are in.
set positional-arguments
set windows-shell := ["cargo", "--quiet", "contest", "recipe", "--"]

# List the recipes
[private]
default:
    @just --list --unsorted

# Make a workspace of your own, or bring one up to date
[no-cd]
@init *args:
    cargo contest init "$@"

# Try the whole loop before a contest, and build what the first problem needs
[no-cd]
@doctor *args:
    cargo contest doctor "$@"

# Create a problem's crate from a name, a URL or --from PAYLOAD.json
[no-cd]
@new *args:
    cargo contest new "$@"

# Copy the solutions and samples of a cargo-compete repository
[no-cd]
@import *args:
    cargo contest import "$@"

# Create a crate for each problem that Competitive Companion sends
[no-cd]
@listen *args:
    cargo contest listen "$@"

# Show the problems and their state
[no-cd]
@list *args:
    cargo contest list "$@"

# Move finished problems out of the way of Cargo and the editor
[no-cd]
@archive *args:
    cargo contest archive "$@"

# Save a pasted or piped input and its answer as a case
[no-cd]
@add *args:
    cargo contest add "$@"

# Change a problem's settings, as in `just set tolerance=1e-6`
[no-cd]
@set *args:
    cargo contest set "$@"

# Print the completions of `contest` for bash, zsh, fish or powershell
@completions shell:
    cargo contest completions "$1"

# Judge a problem's solution on its cases
[no-cd]
@test *args:
    cargo contest test "$@"

# Find an input that fails, shrink it, and save it as a case
[no-cd]
@stress *args:
    cargo contest stress "$@"

# Start gdb or lldb on a problem's solution, with a case as its input
[no-cd]
@debug *args:
    cargo contest debug "$@"

# Record a problem's snapshots, if every case passes
[no-cd]
@accept *args:
    cargo contest accept "$@"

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

# With no package named, Cargo gives the runner's libraries the features that the tests need, and builds them once.

# Run the tests of the tools and of every accepted problem
test-all *args:
    cargo run --quiet --profile test --bin contest-test-all -- "$@"

# Test only the accepted problems
test-problems *args:
    cargo run --quiet --profile test --package contest-test-all -- --problems-only "$@"

# Run the long forms of the seeded tests, of which `test-all` runs a part
test-long $GENERATED_COUNT="20" $EVERY_MUTANT="1":
    cargo test --workspace --lib --test integration -- generated:: mutation::

# Compare random programs with their bundles, for a count of seeds from the first
generated $GENERATED_COUNT="200" $GENERATED_FIRST="0":
    cargo test --workspace --test integration generated::

# Compare the speed of shared-io, the solutions and the commands with other ways to do the same
[no-cd]
@bench *args:
    cargo run --release --manifest-path {{ quote(justfile_directory() / "tools/bench/Cargo.toml") }} -- "$@"

# Fuzz shared-io under AddressSanitizer; needs cargo-fuzz
fuzz seconds="60":
    RUSTC_BOOTSTRAP=1 cargo fuzz run --fuzz-dir shared-io/fuzz reader -- -max_len=400 -max_total_time="$1"

# Install from git and from the packages, and try the result on a new project
check-install:
    .ci/check-install

# Check formatting, clippy and the docs, with warnings denied
lint:
    cargo fmt --all --check
    cargo check --workspace --all-targets
    cargo clippy --workspace --all-targets -- --deny warnings
    for manifest in tools/bench/Cargo.toml shared-io/fuzz/Cargo.toml; do \
        cargo fmt --manifest-path $manifest --all --check && \
        cargo clippy --manifest-path $manifest --workspace --all-targets -- --deny warnings || exit; \
    done
    rustfmt --check --edition 2021 tools/bench/round/*.rs
    RUSTDOCFLAGS="--deny warnings" cargo doc --workspace --no-deps
