//! A list of key times or values, which clips share until one of them changes it.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// It is used as a `Vec`. A clone costs nothing, so a long capture is not held again for each step of a job.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Keys<T>(Arc<Vec<T>>);

impl<T> Deref for Keys<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T: Clone> DerefMut for Keys<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        Arc::make_mut(&mut self.0)
    }
}

impl<T> From<Vec<T>> for Keys<T> {
    fn from(list: Vec<T>) -> Self {
        Self(Arc::new(list))
    }
}

impl<T> FromIterator<T> for Keys<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<'a, T> IntoIterator for &'a Keys<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Clone> IntoIterator for &'a mut Keys<T> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

#[cfg(test)]
impl<T: PartialEq, const N: usize> PartialEq<[T; N]> for Keys<T> {
    fn eq(&self, other: &[T; N]) -> bool {
        self[..] == *other
    }
}
