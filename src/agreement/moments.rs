//! The mean and spread of values that each stand for some cases.

use super::distributions::t_tail;

#[derive(Clone, Copy, Debug)]
pub struct Moments {
    pub count: f64,
    pub mean: f64,
    /// The standard deviation, with n - 1.
    pub deviation: f64,
}

impl Moments {
    /// Of (value, number of cases). `None` for fewer than two cases.
    pub fn of(values: impl Iterator<Item = (f64, f64)> + Clone) -> Option<Self> {
        let (count, sum) = values.clone().fold((0.0, 0.0), |(count, sum), (value, n)| (count + n, sum + n * value));
        let mean = sum / count;
        let squares: f64 = values.map(|(value, n)| n * (value - mean).powi(2)).sum();
        (count >= 2.0).then(|| Self { count, mean, deviation: (squares / (count - 1.0)).sqrt() })
    }

    /// The one-sided p of Student's test that the true mean is above `bound`.
    pub fn p_above(self, bound: f64) -> f64 {
        let t = (self.mean - bound) / self.deviation * self.count.sqrt();
        if t.is_nan() { 0.5 } else { t_tail(t, self.count - 1.0) }
    }
}
