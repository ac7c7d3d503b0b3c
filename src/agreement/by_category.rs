//! Fleiss' kappa of each category against the rest.

use super::{CategoryKappa, Ratings};

/// Every category's kappa in one pass: against the rest, a case's distance and share need only
/// that category's count.
pub fn category_kappas(ratings: &Ratings) -> Vec<CategoryKappa> {
    let labels = &ratings.categories().labels;
    let (mut shares, mut disagreements) = (vec![0.0; labels.len()], vec![0.0; labels.len()]);
    for ((tallies, cases), size) in ratings.tallies().iter().zip(ratings.frequencies()).zip(ratings.sizes()) {
        for tally in tallies {
            let (category, count) = (tally.category as usize, tally.count as f64);
            shares[category] += cases * (count / size);
            if count < *size {
                disagreements[category] += cases * 2.0 * count * (size - count) / (size * (size - 1.0));
            }
        }
    }

    let (cases, paired, totals) = (ratings.cases(), ratings.paired_cases(), ratings.category_totals());
    let kappa = |category: usize| {
        let share = shares[category] / cases;
        let expected = 2.0 * share * (1.0 - share);
        CategoryKappa {
            label: labels[category].clone(),
            ratings: totals[category] as u64,
            kappa: (expected > 0.0).then(|| 1.0 - disagreements[category] / paired / expected),
        }
    };
    (0..labels.len()).map(kappa).collect()
}
