//! The one figure that leads.

use leptos::prelude::*;
use strum::VariantArray;

use super::Mode;
use crate::agreement::{Band, Coefficient, Id, Method, Scale};
use crate::form::{Action, Sharing};
use crate::report::Report;
use crate::report::figures::{self, percent};
use crate::ui::Button;

pub fn lead(report: &Report, mode: Mode) -> AnyView {
    let leading = report.agreement.leading();
    let figure = match leading.estimate {
        Some(estimate) => view! {
            <p class="headline">
                <strong class="estimate">{figures::value(leading.id, estimate)}</strong>
                " "
                {leading.band.map(|band| view! { <span class="band">{band.to_string()}</span> })}
            </p>
        }
        .into_any(),
        None => view! { <p class="undefined">{leading.undefined.map(|reason| reason.to_string())}</p> }.into_any(),
    };
    view! {
        <div class="lead">
            <h2>
                {report.name(leading.id)} " "
                {report.other_name(leading.id).map(|name| view! { <small>{name}</small> })}
            </h2>
            {figure}
            {intervals(report, leading)}
            {scale(leading)}
            <p class="meaning">{report.meaning()}</p>
            {agreements(report, leading)}
            {(mode == Mode::Live)
                .then(|| {
                    view! {
                        <div class="choices actions">
                            <Button action=Action::Share(Sharing::default()) label="Share" attr:id="share" />
                        </div>
                    }
                })}
            <p class="facts">{report.facts().join(" · ")}</p>
            {order(report)}
            <p class="hint">{report.reason()}</p>
        </div>
    }
    .into_any()
}

fn intervals(report: &Report, leading: &Coefficient) -> Option<AnyView> {
    let (interval, method) = (figures::interval(leading.id, leading.interval()?), report.method(leading)?);
    let conventional = leading.conventional.filter(|_| leading.ci_method != Some(Method::Normal)).map(|interval| {
        let text =
            format!("Conventional ({}): {}", report.conventional_method(), figures::interval(leading.id, interval));
        view! { <p class="hint">{text}</p> }
    });
    let view = view! {
        <p class="interval">
            {format!("{} confidence interval ", report.level())} <strong>{interval}</strong> {format!(" ({method})")}
        </p>
        {conventional}
    };
    Some(view.into_any())
}

/// The estimate and its interval over the Landis and Koch bands.
fn scale(leading: &Coefficient) -> Option<AnyView> {
    let (estimate, current) = (leading.estimate?, leading.band?);
    // Everything below zero shares the first of six equal bands.
    let at = |value: f64| format!("{:.2}%", (value.clamp(-0.19, 1.0) + 0.2) / 1.2 * 100.0);
    let band = |&band: &Band| {
        view! {
            <li class=(band == current).then_some("current")>
                <span class="name">{band.to_string()}</span>
                <span class="limit">{figures::trimmed(band.upper_limit())}</span>
            </li>
        }
    };
    let view = view! {
        <div class="scale" role="img" aria-label=format!("{current} on the Landis and Koch scale")>
            <svg>
                {leading
                    .interval()
                    .map(|interval| view! { <line x1=at(interval.low) x2=at(interval.high) y1="50%" y2="50%" /> })}
                <circle cx=at(estimate) cy="50%" r="6" />
            </svg>
            <ol>{Band::VARIANTS.iter().map(band).collect_view()}</ol>
            <span class="source">"Landis and Koch scale"</span>
        </div>
    };
    Some(view.into_any())
}

fn agreements(report: &Report, leading: &Coefficient) -> Option<AnyView> {
    let exact = report.agreement.exact().estimate.filter(|_| !leading.id.is_percentage())?;
    let is_exact = leading.observed.is_some_and(|observed| percent(observed) == percent(exact));
    let observed = match leading.id {
        Id::KrippendorffAlpha => "Observed, as alpha counts it (Po)",
        _ if is_exact => "Observed agreement (Po)",
        _ => "Weighted agreement (Po)",
    };
    let shown = [
        (!is_exact).then(|| ("Percent agreement", percent(exact))),
        leading.observed.map(|share| (observed, percent(share))),
        leading.expected.map(|share| ("Chance agreement (Pe)", percent(share))),
        leading.p.map(|p| ("Against chance", figures::p_statement(p))),
    ];
    let entry = |(term, value)| {
        view! {
            <div>
                <dt>{term}</dt>
                <dd>{value}</dd>
            </div>
        }
    };
    Some(view! { <dl class="agreements">{shown.into_iter().flatten().map(entry).collect_view()}</dl> }.into_any())
}

fn order(report: &Report) -> Option<AnyView> {
    let uses_order = report.is_weighted() || report.data.scale != Scale::Nominal;
    let labels: Vec<&str> = report.agreement.categories.iter().map(|category| category.label.as_str()).collect();
    let text = format!("Order in use: {}", labels.join(", "));
    (uses_order && (2..=30).contains(&labels.len())).then(|| view! { <p class="facts">{text}</p> }.into_any())
}
