//! The parts of a result that stay folded until they are wanted.

use leptos::prelude::*;

use super::{figures_table, folded};
use crate::agreement::{CategoryKappa, PairKappa};
use crate::report::figures::{NONE, decimal, or_none, p_statement, percent};
use crate::report::{Report, Working};
use crate::text::{grouped, quoted};

pub fn working(report: &Report) -> Option<AnyView> {
    let steps = |Working { id, lines }: &Working| {
        view! {
            <h3>{report.name(*id)}</h3>
            <ul class="working">{lines.iter().map(|line| view! { <li>{line.clone()}</li> }).collect_view()}</ul>
        }
    };
    (!report.working.is_empty()).then(|| folded("Show the working", report.working.iter().map(steps).collect_view()))
}

pub fn two_by_two(report: &Report) -> Option<AnyView> {
    let table = report.agreement.two_by_two.as_ref()?;
    let mcnemar = table.mcnemar.map_or_else(
        || NONE.to_owned(),
        |test| {
            format!(
                "exact {}; corrected χ² = {}, {}",
                p_statement(test.exact_p),
                decimal(test.chi_square),
                p_statement(test.p)
            )
        },
    );
    let rows = [
        (format!("Positive agreement (on {})", quoted(&table.positive)), or_none(table.positive_agreement, percent)),
        (format!("Negative agreement (on {})", quoted(&table.negative)), or_none(table.negative_agreement, percent)),
        ("Prevalence index".to_owned(), decimal(table.prevalence_index)),
        ("Bias index".to_owned(), decimal(table.bias_index)),
        ("Highest kappa that the margins allow".to_owned(), or_none(table.max_kappa, decimal)),
        ("McNemar's test that one rater is more often positive".to_owned(), mcnemar),
    ];
    let rows = rows.into_iter().map(|(name, value)| vec![name, value]).collect();
    Some(folded("More on this 2×2 table", figures_table("Figures for a 2×2 table", &["Figure", "Value"], rows)))
}

pub fn categories(report: &Report) -> Option<AnyView> {
    let categories = &report.agreement.categories;
    let row = |category: &CategoryKappa| {
        let share = category.ratings as f64 / report.data.ratings as f64;
        vec![category.label.clone(), grouped(category.ratings), percent(share), or_none(category.kappa, decimal)]
    };
    (categories.len() > 2 && !report.is_continuous()).then(|| {
        let cut = report.notes.iter().find(|note| note.code == "categories_cut").map(|note| note.message.clone());
        let table = figures_table(
            "Kappa by category",
            &["Category", "Ratings", "Share", "Kappa"],
            categories.iter().map(row).collect(),
        );
        folded(
            "Kappa by category",
            view! {
                <p class="hint">"Fleiss' kappa of each category against all the others. " {cut}</p>
                {table}
            },
        )
    })
}

pub fn pairs(report: &Report) -> Option<AnyView> {
    let pairs = &report.agreement.pairs;
    let row = |pair: &PairKappa| vec![pair.raters.join(" and "), grouped(pair.cases), or_none(pair.kappa, decimal)];
    (pairs.len() > 1).then(|| {
        let rows = pairs.iter().filter(|pair| pair.cases > 0).map(row).collect();
        let hint = format!("{}, on the cases that both rated.", report.name(crate::agreement::Id::CohenKappa));
        let table = figures_table("Kappa by pair of raters", &["Raters", "Cases", "Kappa"], rows);
        folded(
            "Kappa by pair of raters",
            view! {
                <p class="hint">{hint}</p>
                {table}
            },
        )
    })
}
