//! Rigs built in code, for tests.
