//! Runs the snippets of the docs as tests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/profiling.md")]
struct Profiling;

#[cfg(doctest)]
#[doc = include_str!("../../docs/architecture.md")]
struct Architecture;
