//! Forms that open with data in them: a widget's, and the copy of a shared result.

use super::{Action, Dimension, Form, MAX_COLUMNS, MAX_ROWS, Orientation, Tab};
use crate::agreement::Options;
use crate::analysis::options_as_params;
use crate::dataset::{Dataset, Layout};

/// A larger copy would be more text than a page can edit.
const MAX_COPIED_CELLS: usize = 2_000_000;

impl Form {
    pub fn with_example(orientation: Orientation) -> Self {
        let mut form = Self { orientation, ..Self::default() };
        form.apply(&Action::Example);
        form
    }

    /// The rows must fit the grid.
    pub fn with_grid(orientation: Orientation, column_names: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        let mut form = Self { orientation, ..Self::default() };
        let columns = rows.iter().map(Vec::len).chain([column_names.len()]).max().unwrap_or(0);
        let sizes = match orientation {
            Orientation::Raters => vec![(Dimension::Cases, rows.len()), (Dimension::Raters, columns)],
            Orientation::Counts => vec![(Dimension::Cases, rows.len()), (Dimension::Categories, columns)],
            Orientation::Contingency => vec![(Dimension::Categories, columns.max(rows.len()))],
            Orientation::Totals => Vec::new(),
        };
        let sheet = form.sheet_mut();
        for (dimension, size) in sizes.into_iter().filter(|&(_, size)| size > 0) {
            sheet.numbers[dimension as usize] = Some(size.to_string());
        }
        (sheet.column_names, sheet.cells, sheet.is_prefilled) = (column_names, rows, true);
        form
    }

    /// A form that gives the same result: in the grid where that can hold the data, and else as
    /// pasted text. `None` if they are too large for either.
    pub fn copy_of(dataset: &Dataset, options: &Options) -> Option<Self> {
        let table = dataset.tabulate(MAX_COPIED_CELLS)?;
        let orientation = match table.layout {
            Layout::Raters => Some(Orientation::Raters),
            Layout::Counts => Some(Orientation::Counts),
            Layout::Contingency if !dataset.ratings.sizes().contains(&1.0) => Some(Orientation::Contingency),
            Layout::Totals => Some(Orientation::Totals),
            Layout::Contingency | Layout::Long => None,
        };
        let fits = table.rows.len() <= MAX_ROWS
            && (2..=MAX_COLUMNS).contains(&(table.headings.len() - 1))
            && dataset.case_names.is_none();

        let mut answers = table.labelling.clone().with("far_codes", "keep");
        let mut form = match orientation.filter(|_| fits) {
            Some(orientation) => {
                let rows = table.rows.iter().map(|row| row[1..].to_vec()).collect();
                let mut form = Self::with_grid(orientation, table.headings[1..].to_vec(), rows);
                form.sheet_mut().raters_vary = !answers.take("raters").is_empty();
                form.sheet_mut().rater_names = answers.take("rater_name").try_into().unwrap_or_default();
                form
            }
            None => {
                answers.overlay(&table.reading());
                Self { tab: Tab::Paste, paste: table.to_csv(), ..Self::default() }
            }
        };
        // The controls stand for a usual value with a blank.
        let usual = options_as_params(&Options::default());
        let chosen = options_as_params(options);
        answers.overlay(&chosen.clone().filtered(|name| chosen.get(name) != usual.get(name)));
        *form.answers_mut() = answers;
        Some(form)
    }
}
