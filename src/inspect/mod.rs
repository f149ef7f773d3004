//! What is in a file, and what is wrong with its export.
