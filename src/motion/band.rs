//! Least squares in which each unknown meets only the next few.

use std::ops::{AddAssign, Mul, SubAssign};

/// The normal equations. A row starts at the diagonal, and has `WIDTH` entries. A value is a number, or several that
/// share their constraints.
#[derive(Clone)]
pub(super) struct Band<T, const WIDTH: usize> {
    rows: Vec<[f64; WIDTH]>,
    right: Vec<T>,
}

impl<T: Copy + Default + AddAssign + SubAssign + Mul<f64, Output = T>, const WIDTH: usize> Band<T, WIDTH> {
    pub fn new(size: usize) -> Self {
        Self { rows: vec![[0.0; WIDTH]; size], right: vec![T::default(); size] }
    }

    /// Adds a constraint on the sum of the unknowns from `first` on, each times its factor. `pull` is the value that the
    /// sum is to have, times the weight.
    #[inline]
    pub fn add(&mut self, first: usize, factors: &[f64], weight: f64, pull: T) {
        self.add_spaced(first, 1, factors, weight, pull);
    }

    /// The same for unknowns that are `spacing` apart.
    #[inline]
    pub fn add_spaced(&mut self, first: usize, spacing: usize, factors: &[f64], weight: f64, pull: T) {
        for (i, factor) in factors.iter().enumerate() {
            self.right[first + i * spacing] += pull * *factor;
            let row = &mut self.rows[first + i * spacing];
            factors[i..].iter().enumerate().for_each(|(j, other)| row[j * spacing] += weight * factor * other);
        }
    }

    /// Gaussian elimination, which needs no pivoting because the matrix is positive definite.
    pub fn solve(self) -> Vec<T> {
        let Self { mut rows, mut right } = self;
        let size = rows.len();
        for i in 0..size {
            let (row, known) = (rows[i], right[i]);
            for below in (1..WIDTH.min(size - i)).filter(|&below| row[below] != 0.0) {
                let factor = row[below] / row[0];
                right[i + below] -= known * factor;
                rows[i + below].iter_mut().zip(&row[below..]).for_each(|(entry, above)| *entry -= factor * above);
            }
        }
        for i in (0..size).rev() {
            let mut own = right[i];
            right[i + 1..].iter().zip(&rows[i][1..]).for_each(|(later, entry)| own -= *later * *entry);
            right[i] = own * rows[i][0].recip();
        }
        right
    }
}
