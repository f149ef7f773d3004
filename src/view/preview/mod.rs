//! The audition page.
