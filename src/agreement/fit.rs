//! A chance-corrected coefficient, `1 - observed ÷ expected disagreement`, and its derivatives.

use super::chance::Chance;
use super::distance::{Distance, dot};

/// Less expected disagreement than this counts as none, because the derivatives divide by its square.
const LEAST_EXPECTED: f64 = 1e-150;

/// Sums over cases: all that a coefficient needs to know of the data.
#[derive(Clone, Debug, Default)]
pub struct Sums {
    pub cases: f64,
    pub ratings: f64,
    /// The weight of the cases with two or more ratings.
    pub paired: f64,
    /// Their mean distances, summed by weight.
    pub disagreement: f64,
    /// The weight of each category, laid out as [`Chance::expect`] takes its shares.
    pub margins: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub observed: f64,
    pub expected: f64,
    pub shares: Vec<f64>,
    gradient: Vec<f64>,
}

/// How the coefficient moves when one case is added: the terms of the delta method.
#[derive(Clone, Debug)]
pub struct Slopes {
    /// By a paired case's weight times its excess over the observed disagreement.
    pub disagreement: f64,
    /// By each of the margins.
    pub margins: Vec<f64>,
}

impl Fit {
    pub fn new(chance: Chance, sums: &Sums, distance: &Distance, mean_distance: f64) -> Self {
        let mut shares = sums.margins.clone();
        for group in shares.chunks_mut(distance.categories()) {
            let total: f64 = group.iter().sum();
            group.iter_mut().for_each(|share| *share /= total);
        }
        // A resample can leave a rater out altogether.
        shares.retain(|share| !share.is_nan());
        let expectation = chance.expect(&shares, distance, mean_distance);
        Self {
            observed: sums.disagreement / sums.paired,
            expected: expectation.disagreement,
            shares,
            gradient: expectation.gradient,
        }
    }

    /// `None` when no disagreement is expected, or there was no pair of ratings to observe.
    pub fn estimate(&self) -> Option<f64> {
        (self.expected > LEAST_EXPECTED && self.observed.is_finite()).then(|| 1.0 - self.observed / self.expected)
    }

    pub fn slopes(&self, sums: &Sums, categories: usize) -> Slopes {
        let factor = self.observed / self.expected.powi(2);
        let mut margins: Vec<f64> = self.gradient.iter().map(|derivative| factor * derivative).collect();
        let groups = self.shares.chunks(categories).zip(sums.margins.chunks(categories));
        for (slopes, (shares, totals)) in margins.chunks_mut(categories).zip(groups) {
            let (mean, total) = (dot(shares, slopes), totals.iter().sum::<f64>());
            slopes.iter_mut().for_each(|slope| *slope = (*slope - mean) / total);
        }
        Slopes { disagreement: -1.0 / (self.expected * sums.paired), margins }
    }
}
