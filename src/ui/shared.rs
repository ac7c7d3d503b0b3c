//! A shared result.

use leptos::prelude::*;

use super::exports::Mode;
use super::results::results;
use super::shell::{Frame, Page};
use crate::export::Calculated;
use crate::report::Report;
use crate::report::wording::plain_name;
use crate::server::links::Opened;
use crate::share::{Content, FirstShown};
use crate::text::{listed, shortened};

pub fn page(Opened { content, report, is_stored }: &Opened, link: &str, frame: Frame) -> Page {
    let is_embedded = matches!(frame, Frame::Embed(_));
    let (title, description, result) = match report {
        Ok(report) => (
            format!("{} {} · Concord", report.name(report.agreement.recommended), FirstShown::of(report).figures()),
            description(report),
            view! {
                {content.change(report).map(|why| changed(content, Some(report), why))}
                {results(
                    Calculated {
                        dataset: &content.dataset,
                        options: &content.options,
                        report,
                    },
                    Mode::Shared { link },
                )}
            }
            .into_any(),
        ),
        Err(refusal) => {
            ("A shared result · Concord".to_owned(), String::new(), changed(content, None, refusal.summary()))
        }
    };
    let body = view! {
        <div class="choices shared-tools">
            <a class="button" href=format!("/r/{link}/edit") target=is_embedded.then_some("_blank")>
                "Edit a copy"
            </a>
            {(!is_embedded)
                .then(|| {
                    view! {
                        <a class="button" href=format!("/widget?link={link}")>
                            "Embed this result"
                        </a>
                    }
                })}
        </div>
        <section class="verdict" aria-label="Result">
            {result}
        </section>
        {(*is_stored && !is_embedded).then(deletion)}
    };
    Page {
        title,
        description,
        introduction: Some(("A shared result", "Calculated afresh from the ratings that the link holds.")),
        body: body.into_any(),
        is_hydrated: false,
    }
}

fn description(report: &Report) -> String {
    let band = report
        .agreement
        .leading()
        .band
        .map(|band| format!("Agreement: {}. ", band.name.to_lowercase()))
        .unwrap_or_default();
    let labels = listed(report.agreement.categories.iter().map(|category| shortened(&category.label, 40)));
    let labels = if labels.is_empty() || report.is_continuous() { labels } else { format!(" Categories: {labels}.") };
    format!(
        "{band}{}.{} {}",
        report.facts().join(", "),
        if report.is_continuous() { "" } else { &labels },
        report.meaning()
    )
}

/// Both figures, when this release does not compute what the link first showed.
fn changed(content: &Content, report: Option<&Report>, why: String) -> AnyView {
    let line = |when: &'static str, shown: FirstShown| view! { <li>{format!("{when}: {} ", plain_name(shown.id))} <strong>{shown.figures()}</strong></li> };
    view! {
        <div class="callout question">
            <h2>"This result has changed since the link was made"</h2>
            <ul>
                {line("As first shown", content.first_shown)} {report.map(|report| line("Now", FirstShown::of(report)))}
            </ul>
            <p>{why}</p>
        </div>
    }
    .into_any()
}

fn deletion() -> impl IntoView {
    view! {
        <details class="fold deletion">
            <summary>"Delete this link"</summary>
            <form method="post" class="fields">
                <div class="field">
                    <label for="key">"The delete key that you got when you made it"</label>
                    <input type="text" id="key" name="key" autocomplete="off" required />
                </div>
                <button class="button">"Delete for good"</button>
            </form>
        </details>
    }
}
