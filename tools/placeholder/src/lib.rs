//! Cargo fails if it is left with no package to test, so `just test-problems` always selects this empty one.
