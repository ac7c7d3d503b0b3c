//! A report as the page shows it.

mod breakdowns;
mod lead;
mod questions;
mod table;

use leptos::prelude::*;

use super::to_html;
use crate::form::Verdict;
use crate::report::Report;

/// Notes that another part of the page already shows, or that concern a list it leaves out.
const SHOWN_ELSEWHERE: [&str; 2] = ["treated_as_unordered", "categories_cut"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Inside the calculator's form, where buttons can act.
    Live,
    Shared,
}

pub fn verdict(report: &Report) -> Verdict {
    Verdict { html: to_html(|| results(report, Mode::Live)), is_result: true, faults: Vec::new() }
}

pub fn results(report: &Report, mode: Mode) -> AnyView {
    let notes = report.notes.iter().filter(|note| !SHOWN_ELSEWHERE.contains(&note.code));
    let notes: Vec<_> = notes.map(|note| view! { <li>{note.message.clone()}</li> }).collect();
    let has_more = report.agreement.coefficients.len() > 1;
    view! {
        {questions::ordered(report, mode)}
        {lead::lead(report, mode)}
        {questions::icc(report).filter(|_| mode == Mode::Live)}
        {(!notes.is_empty())
            .then(|| {
                view! {
                    <ul class="notes" aria-label="Notes">
                        {notes}
                    </ul>
                }
            })}
        {has_more.then(|| table::coefficients(report))}
        {table::marginals(report)}
        {breakdowns::working(report)}
        {breakdowns::two_by_two(report)}
        {breakdowns::categories(report)}
        {breakdowns::pairs(report)}
    }
    .into_any()
}

/// A table of text whose first column heads the rows.
fn figures_table(caption: &'static str, headings: &[&'static str], rows: Vec<Vec<String>>) -> AnyView {
    let row = |cells: Vec<String>| {
        let mut cells = cells.into_iter();
        view! {
            <tr>
                <th scope="row">{cells.next()}</th>
                {cells.map(|cell| view! { <td>{cell}</td> }).collect_view()}
            </tr>
        }
    };
    view! {
        <div class="scroll" tabindex="0" role="region" aria-label=caption>
            <table class="figures">
                <thead>
                    <tr>{headings.iter().map(|&heading| view! { <th scope="col">{heading}</th> }).collect_view()}</tr>
                </thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn folded(summary: &'static str, content: impl IntoView + 'static) -> AnyView {
    view! {
        <details class="fold">
            <summary>{summary}</summary>
            {content}
        </details>
    }
    .into_any()
}
