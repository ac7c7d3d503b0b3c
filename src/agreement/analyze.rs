//! Puts the coefficients, their intervals and the breakdowns together.

use rayon::prelude::*;

use super::by_category::category_kappas;
use super::distance::MAX_TABULATED_VALUES;
use super::kendall::kendall_w;
use super::pairs::ByRater;
use super::study::Study;
use super::two_by_two::two_by_two;
use super::{
    Agreement, Coefficient, Confidence, Id, Interval, Method, Options, Ratings, Reason, Scale, Weights, recommend,
};

/// Why these options cannot be applied to these ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error(
        "Ordered scales and weights need every category's place. List the whole scale, unused categories included."
    )]
    UnnamedCategories,
    #[error("The categories are numbers, but they are not listed in rising or falling order.")]
    NumbersOutOfOrder,
    #[error("A ratio scale and ratio weights cannot hold negative scores. Choose an interval scale or other weights.")]
    NegativeRatio,
    #[error(
        "With {0} weights there may be at most {MAX_TABULATED_VALUES} distinct values. \
         Choose an interval scale with linear or quadratic weights, which have no such limit."
    )]
    TooManyValues(Weights),
    #[error("These data are too large for that many resamples. Ask for at most {0}, or choose another interval.")]
    TooManyResamples(u32),
}

/// Every figure that applies to the ratings.
pub fn analyze(ratings: &Ratings, options: &Options) -> Result<Agreement, Unfit> {
    if options.uses_order() && ratings.categories().unnamed > 0 {
        return Err(Unfit::UnnamedCategories);
    }
    let study = Study::new(ratings, options)?;
    let models = study.models();
    let bootstrap = study.bootstrap(&models)?;
    let breakdowns = || {
        let by_rater = ByRater::new(ratings, &study.weighted);
        let pairs = by_rater.as_ref().map(ByRater::pair_kappas).unwrap_or_default();
        (by_rater, pairs, category_kappas(ratings))
    };
    let (mut coefficients, (by_rater, pairs, categories)): (Vec<Coefficient>, _) = rayon::join(
        || models.par_iter().zip(bootstrap).map(|(model, interval)| study.coefficient(*model, interval)).collect(),
        breakdowns,
    );
    if study.is_conger_sparse() && options.interval == Method::Adjusted {
        borrow_interval(&mut coefficients, Id::CongerKappa, Id::FleissKappa);
    }

    if let (Some(by_rater), Some(votes), true) = (&by_rater, ratings.votes(), ratings.is_complete()) {
        if votes[0].len() > 2 {
            coefficients.push(study.light_kappa(by_rater));
            if matches!(options.interval, Method::Adjusted | Method::Bootstrap) {
                borrow_interval(&mut coefficients, Id::LightKappa, Id::CongerKappa);
            }
        }
        if options.scale() != Scale::Nominal {
            coefficients.push(kendall_w(ratings, votes));
        }
    }
    coefficients.extend(study.intraclass_correlations());
    coefficients.iter_mut().for_each(|coefficient| coefficient.judge(options.bands));

    let (recommended, reason) = recommend(ratings, options);
    Ok(Agreement { recommended, reason, coefficients, categories, pairs, two_by_two: two_by_two(ratings) })
}

/// The estimate alone of one coefficient that can lead, if it applies and is defined.
/// Categories that nobody used or named are taken to lie at the top of the scale.
pub fn estimate(ratings: &Ratings, options: &Options, id: Id) -> Option<f64> {
    let study = Study::new(ratings, options).ok()?;
    match study.model(id) {
        Some(model) => model.evaluate(ratings.frequencies()).estimate().ok(),
        None => study.intraclass_correlations().into_iter().find(|icc| icc.id == id)?.estimate,
    }
}

/// Percent agreement with Wilson's interval, which is all that two bare counts can give.
pub fn analyze_totals(agreed: f64, cases: f64, confidence: Confidence) -> Agreement {
    let share = agreed / cases;
    let mut coefficient = Coefficient::new(Id::PercentAgreement, Ok(share), cases);
    coefficient.observed = Some(share);
    coefficient.set_interval(Method::Wilson, Some(Interval::wilson(share, cases, confidence)));
    Agreement {
        recommended: Id::PercentAgreement,
        reason: Reason::OnlyTotals,
        coefficients: vec![coefficient],
        categories: Vec::new(),
        pairs: Vec::new(),
        two_by_two: None,
    }
}

/// Gives `borrower` the interval of `lender`, moved by the difference between their estimates.
fn borrow_interval(coefficients: &mut [Coefficient], borrower: Id, lender: Id) {
    let lent = coefficients.iter().find(|coefficient| coefficient.id == lender);
    let lent = lent.and_then(|lender| Some((lender.estimate?, lender.interval()?, lender.ci_method?)));
    let coefficient = coefficients.iter_mut().find(|coefficient| coefficient.id == borrower);
    if let (Some(coefficient), Some((centre, interval, method))) = (coefficient, lent) {
        let moved = coefficient.estimate.map(|estimate| interval.map(|limit| limit + estimate - centre));
        coefficient.set_interval(method, moved);
        coefficient.ci_from = coefficient.ci_method.map(|_| lender);
    }
}
