//! What the form's buttons do.

use std::fmt;

use super::{Form, Orientation, Sheet, Tab, examples};
use crate::params::Params;

/// Its text form is a submit button's `value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Calculate,
    /// Only takes in the fields. Without JavaScript this resizes the grid and refreshes the preview.
    Update,
    Orient(Orientation),
    Open(Tab),
    Example,
    Clear,
    Undo,
    /// Answers a question, and calculates.
    Answer(Params),
    /// Changes how the data are read, and only previews.
    Amend(Params),
    /// Reads the chosen label as the typed one.
    Relabel,
    MarkMissing,
    ForgetAnswers,
    /// Swaps a category with the next one.
    Swap(usize),
    AddCategory,
    /// Calculates, and makes a link or says what making one would take.
    Share(Sharing),
    DeleteLink {
        link: String,
        key: String,
    },
}

/// The choices in the share dialog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sharing {
    pub case_names: bool,
    pub hides_raters: bool,
    /// The visitor has agreed that the data be stored.
    pub store: bool,
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Calculate => formatter.write_str("calculate"),
            Self::Update => formatter.write_str("update"),
            Self::Orient(orientation) => write!(formatter, "orient:{orientation}"),
            Self::Open(tab) => write!(formatter, "open:{tab}"),
            Self::Example => formatter.write_str("example"),
            Self::Clear => formatter.write_str("clear"),
            Self::Undo => formatter.write_str("undo"),
            Self::Answer(options) => write!(formatter, "answer:{}", options.to_query()),
            Self::Amend(options) => write!(formatter, "amend:{}", options.to_query()),
            Self::Relabel => formatter.write_str("relabel"),
            Self::MarkMissing => formatter.write_str("missing"),
            Self::ForgetAnswers => formatter.write_str("forget"),
            Self::Swap(category) => write!(formatter, "swap:{category}"),
            Self::AddCategory => formatter.write_str("add"),
            Self::Share(Sharing { case_names, hides_raters, store }) => {
                write!(formatter, "share:{case_names},{hides_raters},{store}")
            }
            Self::DeleteLink { link, key } => write!(formatter, "delete:{link},{key}"),
        }
    }
}

impl Action {
    pub fn parse(value: &str) -> Option<Self> {
        Some(match value.split_once(':').unwrap_or((value, "")) {
            ("calculate", _) => Self::Calculate,
            ("update", _) => Self::Update,
            ("orient", orientation) => Self::Orient(orientation.parse().ok()?),
            ("open", tab) => Self::Open(tab.parse().ok()?),
            ("example", _) => Self::Example,
            ("clear", _) => Self::Clear,
            ("undo", _) => Self::Undo,
            ("answer", query) => Self::Answer(Params::from_query(query)),
            ("amend", query) => Self::Amend(Params::from_query(query)),
            ("relabel", _) => Self::Relabel,
            ("missing", _) => Self::MarkMissing,
            ("forget", _) => Self::ForgetAnswers,
            ("swap", category) => Self::Swap(category.parse().ok()?),
            ("add", _) => Self::AddCategory,
            ("share", choices) => {
                let mut choices = choices.split(',').map(|choice| choice == "true");
                Self::Share(Sharing {
                    case_names: choices.next()?,
                    hides_raters: choices.next()?,
                    store: choices.next()?,
                })
            }
            ("delete", both) => both
                .split_once(',')
                .map(|(link, key)| Self::DeleteLink { link: link.to_owned(), key: key.to_owned() })?,
            _ => return None,
        })
    }

    pub fn calculates(&self) -> bool {
        matches!(self, Self::Calculate | Self::Answer(_) | Self::Share(_) | Self::DeleteLink { .. })
    }
}

impl Form {
    /// Returns whether the data or the options changed.
    pub fn apply(&mut self, action: &Action) -> bool {
        match *action {
            Action::Calculate | Action::Update | Action::Share(_) | Action::DeleteLink { .. } => return false,
            Action::Orient(orientation) if orientation == self.orientation && !self.has_preview() => return false,
            Action::Open(tab) if tab == self.tab => return false,
            Action::Orient(orientation) => {
                (self.orientation, self.replaced) = (orientation, None);
                // Beside pasted or uploaded data, the choice can only be about those.
                if self.has_preview() {
                    *self.answers_mut() = Params::default().with("layout", orientation);
                }
            }
            Action::Open(tab) => self.tab = tab,
            Action::Example => self.replace_sheet(examples::sheet(self.orientation)),
            Action::Clear => self.replace_sheet(Sheet::default()),
            Action::Undo => {
                if let Some(sheet) = self.replaced.take() {
                    *self.sheet_mut() = sheet;
                }
            }
            Action::Answer(ref options) => {
                // An answer that names the columns replaces any roles that were set by hand.
                if options.get("column").or(options.get("label")).is_some() {
                    *self.answers_mut() =
                        self.answers().clone().filtered(|name| !["column", "rater", "label"].contains(&name));
                }
                self.answers_mut().overlay(options);
            }
            Action::Amend(ref options) if options.get("sheet").or(options.get("transpose")).is_some() => {
                // Other answers were about other columns.
                *self.answers_mut() = self.answers().clone().filtered(|name| name == "sheet");
                self.answers_mut().overlay(options);
            }
            Action::Amend(ref options) => self.answers_mut().overlay(options),
            Action::Relabel | Action::MarkMissing => {
                let [from, to] = self.relabelling.clone();
                let to = if *action == Action::Relabel { to.trim() } else { crate::ALWAYS_MISSING };
                if from.is_empty() || to.is_empty() {
                    return false;
                }
                self.relabel(&from, to);
                self.relabelling = Default::default();
            }
            Action::ForgetAnswers => *self.answers_mut() = Params::default(),
            Action::Swap(category) if category < self.categories.len().saturating_sub(1) => {
                self.categories.swap(category, category + 1);
                self.declare_categories();
            }
            Action::AddCategory if !self.new_category.trim().is_empty() => {
                self.categories.push(std::mem::take(&mut self.new_category).trim().to_owned());
                self.declare_categories();
            }
            Action::Swap(_) | Action::AddCategory => return false,
        }
        if !matches!(action, Action::Answer(_) | Action::Swap(_) | Action::AddCategory) {
            self.categories.clear();
        }
        true
    }

    fn replace_sheet(&mut self, sheet: Sheet) {
        let old = std::mem::replace(self.sheet_mut(), sheet);
        if old != Sheet::default() && old != examples::sheet(self.orientation) {
            self.replaced = Some(old);
        }
    }

    fn declare_categories(&mut self) {
        let declared =
            Params::default().with_all("category", &self.categories).with("categories", self.categories.len());
        self.answers_mut().overlay(&declared);
    }
}
