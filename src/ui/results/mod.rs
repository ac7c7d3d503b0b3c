//! A report as the page shows it.

mod arithmetic;
mod categories;
mod disputes;
mod lead;
mod questions;
mod raters;
mod table;

use leptos::prelude::*;

use super::exports::{self, Mode};
use super::to_html;
use crate::export::Calculated;
use crate::form::Verdict;
use crate::note::Note;

/// Notes that another part of the page already shows, or that concern a list it leaves out.
const SHOWN_ELSEWHERE: [&str; 3] = ["treated_as_unordered", "categories_cut", "pairs_cut"];

pub fn verdict(result: Calculated) -> Verdict {
    Verdict { html: to_html(|| results(result, Mode::Live)), is_result: true, faults: Vec::new() }
}

pub fn results(result: Calculated, mode: Mode) -> AnyView {
    let report = result.report;
    let parts = [
        questions::ordered(report, mode),
        Some(lead::lead(report, exports::actions(&result, mode))),
        questions::icc(report).filter(|_| mode == Mode::Live),
        notes(&report.notes),
        table::coefficients(report),
        Some(exports::paragraph(&result)),
        table::plot(report),
        categories::categories(report),
        raters::raters(report),
        raters::differences(report),
        disputes::disputes(report, mode),
        table::marginals(report),
        arithmetic::two_by_two(report),
        arithmetic::working(report),
    ];
    parts.into_iter().flatten().collect_view().into_any()
}

pub fn notes(notes: &[Note]) -> Option<AnyView> {
    let shown = notes.iter().filter(|note| !SHOWN_ELSEWHERE.contains(&note.code));
    let items: Vec<_> = shown.map(|note| view! { <li>{note.message.clone()}</li> }).collect();
    (!items.is_empty()).then(|| {
        view! {
            <ul class="notes" aria-label="Notes">
                {items}
            </ul>
        }
        .into_any()
    })
}
