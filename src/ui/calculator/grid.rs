//! The table for typing ratings.

use leptos::prelude::*;

use super::session::Session;
use crate::form::{Action, Field, Orientation};
use crate::text::{count, grouped};
use crate::ui::Button;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    orientation: Orientation,
    rows: usize,
    columns: usize,
}

#[component]
pub fn Grid() -> impl IntoView {
    let session = Session::current();
    let shape = Memo::new(move |_| {
        session.form.with(|form| {
            let (rows, columns) = form.sheet().size(form.orientation);
            Shape { orientation: form.orientation, rows, columns }
        })
    });
    let faults = Memo::new(move |_| {
        session.verdict.with(|verdict| verdict.as_ref().map(|verdict| verdict.faults.clone()).unwrap_or_default())
    });
    let hidden = Memo::new(move |_| session.form.with(|form| form.sheet().hidden_cells(form.orientation) as u64));
    let hidden_notice = move || {
        format!(
            "Outside the table: {}, kept but not counted. Enlarge the table to bring them back.",
            count(hidden.get(), "filled cell")
        )
    };
    view! {
        <div class="scroll">
            // Keyed, so that no input is carried over to another cell.
            <For each=move || [shape.get()] key=|shape| *shape let:shape>
                {move || faults.with(|faults| table(session, shape, faults))}
            </For>
        </div>
        <p class="hint" hidden=move || hidden.get() == 0>
            {hidden_notice}
        </p>
        <div class="tools">
            <Button action=Action::Example label="Try an example" class="link" />
            <Button action=Action::Clear label="Clear" class="link" />
            <Button
                action=Action::Undo
                label="Bring back what I typed"
                class="link"
                attr:hidden=move || !session.form.with(|form| form.can_undo())
            />
        </div>
    }
}

fn table(session: Session, shape: Shape, faults: &[String]) -> AnyView {
    let Shape { orientation, rows, columns } = shape;
    let has_sums = orientation != Orientation::Raters;
    let is_square = orientation == Orientation::Contingency;
    let heading = move |column: usize| match orientation {
        Orientation::Totals => orientation.column_name(column).into_any(),
        _ => name_input(session, Field::ColumnName(column), orientation.column_name(column)),
    };
    let row = |row: usize| {
        let heading = match orientation {
            Orientation::Contingency => {
                (move || session.form.with(|form| form.sheet().column_name(orientation, row))).into_any()
            }
            Orientation::Totals => "Cases".into_any(),
            _ => (row + 1).into_any(),
        };
        view! {
            <tr>
                <th scope="row">{heading}</th>
                {(0..columns).map(|column| cell(session, orientation, row, column, faults)).collect_view()}
                {has_sums.then(|| sum(session, row..row + 1, 0..columns))}
            </tr>
        }
    };
    let rater =
        move |rater: usize| name_input(session, Field::RaterName(rater), Orientation::Raters.column_name(rater));
    let corner = match orientation {
        Orientation::Contingency => view! {
            <th scope="col" class="rater">
                {rater(0)}
            </th>
        }
        .into_any(),
        Orientation::Totals => view! { <td></td> }.into_any(),
        _ => view! { <th scope="col">"Case"</th> }.into_any(),
    };
    view! {
        <table class=format!("grid {orientation}") aria-label="Your data">
            <thead>
                {is_square
                    .then(|| {
                        view! {
                            <tr>
                                <td></td>
                                <th scope="colgroup" colspan=columns class="rater">
                                    {rater(1)}
                                </th>
                                <td></td>
                            </tr>
                        }
                    })}
                <tr>
                    {corner}
                    {(0..columns).map(|column| view! { <th scope="col">{heading(column)}</th> }).collect_view()}
                    {has_sums
                        .then(|| {
                            view! {
                                <th scope="col" class="sum">
                                    "Total"
                                </th>
                            }
                        })}
                </tr>
            </thead>
            <tbody>
                {(0..rows).map(row).collect_view()}
                {is_square
                    .then(|| {
                        view! {
                            <tr>
                                <th scope="row" class="sum">
                                    "Total"
                                </th>
                                {(0..columns).map(|column| sum(session, 0..rows, column..column + 1)).collect_view()}
                                {sum(session, 0..rows, 0..columns)}
                            </tr>
                        }
                    })}
            </tbody>
        </table>
    }
    .into_any()
}

fn name_input(session: Session, field: Field, usual: String) -> AnyView {
    let label = format!("Name of {}", usual.to_lowercase());
    view! {
        <span class="offscreen">{usual.clone()}</span>
        <input
            type="text"
            id=field.to_string()
            name=field.to_string()
            value=session.value(field)
            placeholder=usual
            aria-label=label
        />
    }
    .into_any()
}

fn cell(
    session: Session,
    orientation: Orientation,
    row: usize,
    column: usize,
    faults: &[String],
) -> impl IntoView + use<> {
    let (field, is_label) = (Field::Cell(row, column), orientation == Orientation::Raters);
    let label = match orientation {
        Orientation::Raters => format!("Case {}, rater {}", row + 1, column + 1),
        Orientation::Counts => format!("Case {}, category {}", row + 1, column + 1),
        Orientation::Contingency => format!("Row {}, column {}", row + 1, column + 1),
        Orientation::Totals => orientation.column_name(column),
    };
    let id = field.to_string();
    view! {
        <td>
            <input
                type="text"
                aria-invalid=faults.contains(&id).then_some("true")
                id=id.clone()
                name=id.clone()
                value=session.value(field)
                aria-label=label
                inputmode=(!is_label).then_some("numeric")
                autocapitalize=is_label.then_some("none")
            />
        </td>
    }
}

/// The running sum of a block of counts.
fn sum(session: Session, rows: std::ops::Range<usize>, columns: std::ops::Range<usize>) -> impl IntoView {
    let total = move || {
        let cells = rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)));
        session.form.with(|form| form.sheet().sum(cells)).map_or_else(|| "?".to_owned(), grouped)
    };
    view! { <td class="sum">{total}</td> }
}
