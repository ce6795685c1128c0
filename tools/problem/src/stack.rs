//! The stack that judges give, for the programs that run outside the local judge.

/// Lets the stack of each program that this process starts grow to `bytes`, or as near as the system allows.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn widen_stack(bytes: u64) {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let Rlimit { current, maximum } = getrlimit(Resource::Stack);
        let current = current.map(|now| now.max(bytes).min(maximum.unwrap_or(u64::MAX)));
        // If the system refuses, a deep recursion reports its own stack overflow.
        setrlimit(Resource::Stack, Rlimit { current, maximum }).ok();
    }
}
