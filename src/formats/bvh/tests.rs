//! BVH text, written in code.
