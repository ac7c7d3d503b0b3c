//! The simulated studies.

use concord::agreement::{Categories, Options, Patterns, Ratings, Scale, Vote, Weights};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand_distr::StandardNormal;
use strum::{Display, VariantArray};

#[derive(Clone, Copy, Debug)]
pub struct Design {
    pub scenario: Scenario,
    pub cases: usize,
    pub raters: u32,
    /// Kappa for labels; the correlation between raters for scores.
    pub reliability: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Scenario {
    /// Two equally common categories.
    Balanced,
    /// Four equally common categories.
    Four,
    /// One category in ten.
    Rare,
    /// Shares of 85%, 10% and 5%.
    Rarer,
    /// Twelve categories, the nth with a share in proportion to 1/n.
    Many,
    /// Three categories. A rater who guesses picks their own favourite half the time.
    Biased,
    /// Three categories, and one rating in five missing.
    Missing,
    /// Five ordered categories, linear weights and ordinal alpha.
    Linear,
    /// The same with quadratic weights and interval alpha.
    Quadratic,
    /// Normally spread scores.
    Continuous,
    /// The same with 1% of the scores replaced by uniform noise over twice their usual range.
    GrossErrors,
    /// Log-normal scores.
    Skewed,
}

impl Design {
    /// Every scenario, size and reliability. The number of raters rotates, as in a Latin square.
    pub fn all() -> Vec<Self> {
        let mut designs = Vec::new();
        for (s, &scenario) in Scenario::VARIANTS.iter().enumerate() {
            for (c, cases) in [12, 20, 30, 50, 100, 500].into_iter().enumerate() {
                for (r, reliability) in [0.2, 0.5, 0.8, 0.95].into_iter().enumerate() {
                    designs.push(Self { scenario, cases, raters: [2, 3, 5, 10][(s + c + r) % 4], reliability });
                }
            }
        }
        designs
    }

    pub fn options(self) -> Options {
        let (scale, weights) = match self.scenario {
            Scenario::Linear => (Scale::Ordinal, Weights::Linear),
            _ if self.shares().is_empty() => (Scale::Interval, Weights::Quadratic),
            _ => (Scale::Nominal, Weights::Identity),
        };
        Options { scale: Some(scale), weights: Some(weights), ..Options::default() }
    }

    /// `None` when the sample leaves nothing to compare, or a rater with no rating.
    pub fn sample(self, cases: usize, rng: &mut Xoshiro256PlusPlus) -> Option<Ratings> {
        let (shares, mut patterns) = (self.shares(), Patterns::default());
        for _ in 0..cases {
            let (class, level) = (pick(&shares, rng), rng.sample(StandardNormal));
            let mut vote = |rater: u32| {
                let category =
                    if shares.is_empty() { self.score(level, rng) } else { self.label(class, rater, &shares, rng) };
                (self.scenario != Scenario::Missing || rng.random_bool(0.8)).then_some(Vote { rater, category })
            };
            let votes: Vec<Vote> = (0..self.raters).filter_map(&mut vote).collect();
            if !votes.is_empty() {
                patterns.add(&votes, 1);
            }
        }
        // The whole scale is declared, so that the weights are the same in every sample.
        let categories = Categories::numbers((0..self.categories()).map(f64::from).collect());
        Ratings::named(categories, (0..self.raters).map(|rater| rater.to_string()).collect(), patterns).ok()
    }

    /// The shares of the labels; none when the ratings are scores.
    fn shares(self) -> Vec<f64> {
        match self.scenario {
            Scenario::Balanced => vec![1.0; 2],
            Scenario::Four => vec![1.0; 4],
            Scenario::Rare => vec![0.9, 0.1],
            Scenario::Rarer => vec![0.85, 0.1, 0.05],
            Scenario::Many => (1..=12).map(|place| 1.0 / f64::from(place)).collect(),
            Scenario::Biased | Scenario::Missing => vec![0.5, 0.3, 0.2],
            _ => Vec::new(),
        }
    }

    fn categories(self) -> u32 {
        match self.scenario {
            Scenario::Linear | Scenario::Quadratic => 5,
            Scenario::Continuous | Scenario::GrossErrors | Scenario::Skewed => 301,
            _ => self.shares().len() as u32,
        }
    }

    fn label(self, class: u32, rater: u32, shares: &[f64], rng: &mut Xoshiro256PlusPlus) -> u32 {
        if rng.random_bool(self.reliability.sqrt()) {
            class
        } else if self.scenario == Scenario::Biased && rng.random_bool(0.5) {
            rater % 3
        } else {
            pick(shares, rng)
        }
    }

    fn score(self, level: f64, rng: &mut Xoshiro256PlusPlus) -> u32 {
        let noise: f64 = rng.sample(StandardNormal);
        let seen = self.reliability.sqrt() * level + (1.0 - self.reliability).sqrt() * noise;
        let score = match self.scenario {
            Scenario::Linear | Scenario::Quadratic => 2.0 + 1.25 * seen,
            Scenario::GrossErrors if rng.random_bool(0.01) => rng.random_range(0.0..300.0),
            Scenario::Skewed => 12.0 * seen.exp(),
            _ => 150.0 + 25.0 * seen,
        };
        (score.round() as u32).min(self.categories() - 1)
    }
}

pub fn pick(shares: &[f64], rng: &mut Xoshiro256PlusPlus) -> u32 {
    let mut left = rng.random::<f64>() * shares.iter().sum::<f64>();
    let is_reached = |share: &f64| {
        left -= share;
        left < 0.0
    };
    shares.iter().position(is_reached).unwrap_or(0) as u32
}
