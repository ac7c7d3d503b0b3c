//! Everything that a visitor has entered, as a plain struct.
//!
//! A form changes only through [`Form::set`] and [`Form::apply`]. The browser calls them on each
//! event; without JavaScript the server calls them on the posted fields. So both behave alike.

mod action;
mod examples;
mod field;
mod job;
#[cfg(feature = "ssr")]
mod prefill;
mod sheet;

pub use action::{Action, Sharing};
pub use field::Field;
pub use job::{Job, Outcome, Reading, Source, Verdict};
use serde::{Deserialize, Serialize};
pub use sheet::{Dimension, MAX_COLUMNS, MAX_ROWS, Orientation, Sheet};
use strum::{Display, EnumString, VariantArray};

use crate::params::Params;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub orientation: Orientation,
    pub tab: Tab,
    /// One for each orientation, so that changing it loses nothing.
    sheets: [Sheet; 4],
    /// The sheet that an example or "Clear" replaced.
    replaced: Option<Sheet>,
    pub paste: String,
    pub upload: Option<Upload>,
    /// The options that the visitor set with a control.
    options: Params,
    /// The answers to questions about pasted and uploaded data. They go when those data do.
    paste_answers: Params,
    upload_answers: Params,
    /// The categories of the latest reading, in their order.
    pub categories: Vec<String>,
    new_category: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub enum Tab {
    #[default]
    Manual,
    Paste,
    Upload,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upload {
    pub name: String,
    /// The file in base64. A page sent without JavaScript carries a small one back and forth.
    pub carried: Option<String>,
}

impl Form {
    pub fn sheet(&self) -> &Sheet {
        &self.sheets[self.orientation as usize]
    }

    fn sheet_mut(&mut self) -> &mut Sheet {
        &mut self.sheets[self.orientation as usize]
    }

    pub fn can_undo(&self) -> bool {
        self.replaced.is_some()
    }

    /// The answers given about the data in the open tab.
    pub fn answers(&self) -> &Params {
        match self.tab {
            Tab::Manual => &self.sheet().answers,
            Tab::Paste => &self.paste_answers,
            Tab::Upload => &self.upload_answers,
        }
    }

    fn answers_mut(&mut self) -> &mut Params {
        match self.tab {
            Tab::Manual => &mut self.sheet_mut().answers,
            Tab::Paste => &mut self.paste_answers,
            Tab::Upload => &mut self.upload_answers,
        }
    }

    pub fn choose_file(&mut self, upload: Option<Upload>) {
        self.upload = upload;
        self.upload_answers = Params::default();
    }

    /// Whether the open tab has pasted or uploaded data to preview.
    pub fn has_preview(&self) -> bool {
        match self.tab {
            Tab::Manual => false,
            Tab::Paste => !self.paste.trim().is_empty(),
            Tab::Upload => self.upload.is_some(),
        }
    }
}

#[cfg(test)]
mod tests;
