//! The chance models: how much raters would disagree if they ignored the cases.

use super::distance::{Distance, dot, zeros};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chance {
    /// No allowance for chance.
    None,
    /// Every category is as likely as any other (Brennan and Prediger 1981, Randolph 2005).
    Uniform,
    /// All raters draw from the same shares (Scott 1955, Fleiss 1971, Krippendorff 1970).
    Pooled,
    /// Each rater draws from their own shares (Cohen 1960, Conger 1980).
    PerRater,
    /// Raters guess uniformly, and only on the hard cases (Gwet 2008).
    Gwet,
}

/// The expected disagreement, and its derivative by each of the shares it was computed from.
pub struct Expectation {
    pub disagreement: f64,
    pub gradient: Vec<f64>,
}

impl Chance {
    pub fn uses_shares(self) -> bool {
        !matches!(self, Self::None | Self::Uniform)
    }

    /// `shares` holds k category shares: once when pooled, and rater after rater for `PerRater`.
    /// `mean_distance` is the distance between two uniform draws.
    pub fn expect(self, shares: &[f64], distance: &Distance, mean_distance: f64) -> Expectation {
        let k = distance.categories();
        match self {
            Self::None => Expectation { disagreement: 1.0, gradient: Vec::new() },
            Self::Uniform => Expectation { disagreement: mean_distance, gradient: Vec::new() },
            Self::Pooled => Expectation::of_quadratic_form(shares, distance.spread(shares), 1.0),
            Self::PerRater => {
                let mut spreads = Vec::with_capacity(shares.len());
                shares.chunks(k).for_each(|own| spreads.extend(distance.spread(own)));
                let everyone = column_sums(&spreads, k);
                for own in spreads.chunks_mut(k) {
                    own.iter_mut().zip(&everyone).for_each(|(own, everyone)| *own = everyone - *own);
                }
                let raters = (shares.len() / k) as f64;
                Expectation::of_quadratic_form(shares, spreads, 1.0 / (raters * (raters - 1.0)))
            }
            Self::Gwet if k == 1 => Expectation { disagreement: 0.0, gradient: vec![0.0] },
            Self::Gwet => {
                let factor = (1.0 - mean_distance) * k as f64 / (k - 1) as f64;
                Expectation {
                    disagreement: 1.0 - factor * shares.iter().map(|share| share * (1.0 - share)).sum::<f64>(),
                    gradient: shares.iter().map(|share| factor * (2.0 * share - 1.0)).collect(),
                }
            }
        }
    }

    /// The lowest value that the coefficient is taken to reach.
    pub fn floor(self, mean_distance: f64) -> f64 {
        let under_uniform_chance = 1.0 - 1.0 / mean_distance;
        match self {
            Self::None => 0.0,
            Self::Uniform => under_uniform_chance,
            Self::Gwet => under_uniform_chance.min(-1.0),
            Self::Pooled | Self::PerRater => -1.0,
        }
    }
}

impl Expectation {
    fn of_quadratic_form(shares: &[f64], mut spread: Vec<f64>, factor: f64) -> Self {
        let disagreement = factor * dot(shares, &spread);
        spread.iter_mut().for_each(|value| *value *= 2.0 * factor);
        Self { disagreement, gradient: spread }
    }
}

/// The sums of the columns of a table stored row after row.
pub fn column_sums(table: &[f64], columns: usize) -> Vec<f64> {
    let mut sums = zeros(columns);
    for row in table.chunks(columns) {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    sums
}
