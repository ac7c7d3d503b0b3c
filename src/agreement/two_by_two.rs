//! The companions of kappa for two raters and two categories
//! (Cicchetti and Feinstein 1990; Byrt, Bishop and Carlin 1993).

use super::distributions::{fair_coin_tail, two_sided_p};
use super::{McNemar, Ratings, TwoByTwo};

/// The second category is the positive one when it has one of these labels and the first does not.
const POSITIVE_LABELS: [&str; 11] =
    ["1", "+", "y", "yes", "true", "pos", "positive", "present", "include", "pass", "abnormal"];

/// `None` unless there are two named raters and two named categories.
pub fn two_by_two(ratings: &Ratings) -> Option<TwoByTwo> {
    let ([_, _], [first, second], 2) =
        (ratings.raters()?, &ratings.categories().labels[..], ratings.categories().count())
    else {
        return None;
    };
    let is_positive = |label: &str| POSITIVE_LABELS.iter().any(|known| known.eq_ignore_ascii_case(label));
    let swapped = is_positive(second) && !is_positive(first);
    let (positive, negative) = if swapped { (second, first) } else { (first, second) };

    let mut table = [[0.0; 2]; 2];
    for (votes, cases) in ratings.votes()?.iter().zip(ratings.frequencies()) {
        if let [row, column] = votes {
            table[row.category as usize ^ usize::from(swapped)][column.category as usize ^ usize::from(swapped)] +=
                cases;
        }
    }
    let [[a, b], [c, d]] = table;
    let n = a + b + c + d;
    let ratio = |above: f64, below: f64| (below > 0.0).then(|| above / below);
    let expected_disagreement = ((a + b) * (b + d) + (c + d) * (a + c)) / n;
    Some(TwoByTwo {
        positive: positive.clone(),
        negative: negative.clone(),
        positive_agreement: ratio(2.0 * a, 2.0 * a + b + c),
        negative_agreement: ratio(2.0 * d, 2.0 * d + b + c),
        prevalence_index: (a - d) / n,
        bias_index: (b - c) / n,
        max_kappa: ratio((b - c).abs(), expected_disagreement).map(|least| 1.0 - least),
        mcnemar: ratio(((b - c).abs() - 1.0).max(0.0).powi(2), b + c).map(|chi_square| McNemar {
            chi_square,
            p: two_sided_p(chi_square.sqrt()),
            exact_p: (2.0 * fair_coin_tail(b.min(c), b + c)).min(1.0),
        }),
    })
}
