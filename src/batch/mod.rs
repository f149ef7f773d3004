//! Converting whole sets of models.
