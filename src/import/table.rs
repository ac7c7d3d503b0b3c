//! A table of text cells. Each column keeps a text once, and a code for each row.

use std::fmt;
use std::ops::RangeInclusive;

use rayon::prelude::*;

pub use super::texts::EMPTY;
use super::texts::Texts;
use crate::effort;
use crate::refusal::Refusal;
use crate::rows::Rows;
use crate::text::grouped;

pub const MAX_FILLED_CELLS: usize = 20_000_000;
pub const MAX_COLUMNS: usize = 20_000;
/// Rows that hold something, times columns that do.
const MAX_AREA: usize = 80_000_000;
/// A workbook can repeat one long text in every cell.
const MAX_TEXT_BYTES: usize = 256 << 20;

/// However short its text, a cell weighs as much as this many bytes of an ordinary CSV file.
const BYTES_PER_CELL: usize = 3;

/// So many texts fit in the processor's cache.
const FEW_TEXTS: usize = 8192;
const BATCH: usize = 256;

/// Rows and columns with nothing in them are left out; the rest remember their place.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub sheet: Option<String>,
    pub other_sheets: Vec<String>,
    /// The columns' names, when the format keeps them apart from the rows.
    pub headings: Option<Vec<String>>,
    /// When several files were stacked: the row before which each ends, and its name.
    pub files: Vec<(usize, String)>,
    /// What separates the cells, if the source is text.
    pub separator: Option<u8>,
    /// Its rows are the source's columns.
    pub is_transposed: bool,
}

#[derive(Clone, Debug)]
pub struct Column {
    /// Counted from 0.
    pub position: u32,
    pub codes: Vec<u32>,
    texts: Texts,
    /// While the table is built: texts that have no code yet, and their rows.
    waiting: (Rows<u8>, Vec<usize>),
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Counted from 0.
    pub position: u32,
    /// How many cells its line had, empty ones included. Unbounded if the source has no lines.
    pub width: u32,
}

/// A rectangle of cells, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    pub rows: RangeInclusive<u32>,
    pub columns: RangeInclusive<u32>,
}

/// Takes cells row by row, and enforces the size limits as they arrive.
#[derive(Debug, Default)]
pub struct TableBuilder {
    area: Option<Area>,
    /// By position, empty ones included.
    columns: Vec<Option<Column>>,
    used_columns: usize,
    rows: Vec<Row>,
    filled: usize,
    text_bytes: usize,
}

impl Table {
    pub fn text(&self, row: usize, column: usize) -> &str {
        let column = &self.columns[column];
        column.text(column.codes[row])
    }

    /// The cells of a row that hold something, each with its column.
    pub fn filled_cells(&self, row: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        (0..self.columns.len()).map(move |column| (column, self.text(row, column))).filter(|(_, text)| !text.is_empty())
    }

    pub fn are_rows_equal(&self, first: usize, second: usize) -> bool {
        self.columns.iter().all(|column| column.codes[first] == column.codes[second])
    }

    /// The later rows that equal this one.
    pub fn copies_below(&self, row: usize) -> impl Iterator<Item = usize> {
        let (own, below) = (self.columns[0].codes[row], &self.columns[0].codes[row + 1..]);
        let starts_alike = (row + 1..).zip(below).filter(move |(_, code)| **code == own);
        starts_alike.map(|(other, _)| other).filter(move |&other| self.are_rows_equal(row, other))
    }

    /// Whether the source has an empty row right above this one.
    pub fn follows_gap(&self, row: usize) -> bool {
        row > 0 && self.rows[row].position != self.rows[row - 1].position + 1
    }

    /// Removes rows, given in rising order.
    pub fn remove_rows(&mut self, unwanted: &[usize]) {
        fn remove<T: Copy>(items: &mut Vec<T>, unwanted: &[usize]) {
            let ends = unwanted.iter().skip(1).copied().chain([items.len()]);
            for (removed, (start, end)) in unwanted.iter().zip(ends).enumerate() {
                items.copy_within(start + 1..end, start - removed);
            }
            items.truncate(items.len() - unwanted.len());
        }
        let of_columns = || self.columns.iter_mut().for_each(|column| remove(&mut column.codes, unwanted));
        rayon::join(of_columns, || remove(&mut self.rows, unwanted));
    }

    pub fn transposed(self) -> Result<Self, Refusal> {
        let mut builder = TableBuilder::default();
        for column in &self.columns {
            for (row, &code) in self.rows.iter().zip(&column.codes) {
                builder.put(column.position, row.position, column.bytes(code))?;
            }
        }
        let Self { columns, rows, .. } = builder.finish();
        Ok(Self { columns, rows, headings: None, is_transposed: true, ..self })
    }

    pub fn cropped(self, area: Area) -> Result<Self, Refusal> {
        let mut builder = TableBuilder::within(Some(area));
        for (row, Row { position, .. }) in self.rows.iter().enumerate() {
            self.columns
                .iter()
                .try_for_each(|column| builder.put(*position, column.position, column.bytes(column.codes[row])))?;
        }
        let Self { columns, rows, .. } = builder.finish();
        Ok(Self { columns, rows, ..self })
    }

    /// The sheet or file that a row comes from, if that needs saying.
    pub fn origin(&self, row: usize) -> Option<&str> {
        self.files.iter().find(|(end, _)| row < *end).map(|(_, name)| name.as_str()).or(self.sheet.as_deref())
    }

    /// A cell's row and column in the source, counted from 0.
    pub fn source_of(&self, row: usize, column: usize) -> (u32, u32) {
        let (row, column) = (self.rows[row].position, self.columns[column].position);
        if self.is_transposed { (column, row) } else { (row, column) }
    }
}

impl Column {
    fn new(position: u32) -> Self {
        Self { position, codes: Vec::new(), texts: Texts::default(), waiting: Default::default() }
    }

    /// Among many texts, each search waits for memory. Searches that follow each other closely wait together.
    #[inline]
    fn push(&mut self, text: &[u8]) {
        if self.texts.count() < FEW_TEXTS {
            return self.codes.push(self.texts.code(text));
        }
        self.waiting.0.push(text.iter().copied());
        self.waiting.1.push(self.codes.len());
        self.codes.push(EMPTY);
        if self.waiting.1.len() == BATCH {
            self.settle();
        }
    }

    fn settle(&mut self) {
        let (texts, rows) = &mut self.waiting;
        texts.iter().zip(&*rows).for_each(|(text, &row)| self.codes[row] = self.texts.find(text).unwrap_or(EMPTY));
        for (text, &row) in texts.iter().zip(&*rows) {
            if self.codes[row] == EMPTY {
                self.codes[row] = self.texts.code(text);
            }
        }
        texts.clear();
        rows.clear();
    }

    pub fn bytes(&self, code: u32) -> &[u8] {
        self.texts.get(code)
    }

    pub fn text(&self, code: u32) -> &str {
        str::from_utf8(self.bytes(code)).unwrap_or_default()
    }

    pub fn code_of(&self, text: &str) -> Option<u32> {
        self.texts.find(text.as_bytes())
    }

    /// Every code is below this.
    pub fn code_count(&self) -> usize {
        self.texts.count()
    }

    /// How many rows have each code.
    pub fn counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.code_count()];
        self.codes.iter().for_each(|&code| counts[code as usize] += 1);
        counts
    }
}

impl TableBuilder {
    /// Cells outside `area` are dropped.
    pub fn within(area: Option<Area>) -> Self {
        Self { area, ..Self::default() }
    }

    /// `text` must be UTF-8.
    #[inline]
    pub fn put(&mut self, row: u32, position: u32, text: &[u8]) -> Result<(), Refusal> {
        let text = text.trim_ascii();
        let is_outside = |area: &Area| !area.rows.contains(&row) || !area.columns.contains(&position);
        if text.is_empty() || self.area.as_ref().is_some_and(is_outside) {
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.position != row) {
            self.rows.push(Row { position: row, width: u32::MAX });
        }
        if self.columns.get(position as usize).is_none_or(Option::is_none) {
            self.add_column(position)?;
        }
        (self.filled, self.text_bytes) = (self.filled + 1, self.text_bytes + text.len());
        effort::check_now_and_then(self.filled);
        self.check_size()?;
        if let Some(column) = &mut self.columns[position as usize] {
            if column.codes.len() + 1 != self.rows.len() {
                column.codes.resize(self.rows.len() - 1, EMPTY);
            }
            column.push(text);
        }
        Ok(())
    }

    #[inline]
    fn check_size(&self) -> Result<(), Refusal> {
        let is_too_large = self.filled > MAX_FILLED_CELLS
            || self.rows.len() * self.used_columns > MAX_AREA
            || self.text_bytes > MAX_TEXT_BYTES;
        if is_too_large { Err(too_many_cells()) } else { Ok(()) }
    }

    /// Adds a table that was read separately, and whose row 0 is row `first_row` of this one.
    pub fn append(&mut self, below: Self, first_row: u32) -> Result<(), Refusal> {
        for column in below.columns.iter().flatten() {
            if self.columns.get(column.position as usize).is_none_or(Option::is_none) {
                self.add_column(column.position)?;
            }
        }
        let rows_above = self.rows.len();
        self.rows.extend(below.rows.iter().map(|row| Row { position: row.position + first_row, ..*row }));
        (self.filled, self.text_bytes) = (self.filled + below.filled, self.text_bytes + below.text_bytes);
        self.check_size()?;
        self.columns.par_iter_mut().zip(below.columns).for_each(|columns| {
            if let (Some(ours), Some(mut theirs)) = columns {
                ours.settle();
                theirs.settle();
                let find = |code: u32| ours.texts.find(theirs.bytes(code));
                let known: Vec<Option<u32>> =
                    (0..theirs.code_count() as u32).into_par_iter().with_min_len(FEW_TEXTS).map(find).collect();
                let codes: Vec<u32> = (0..)
                    .zip(known)
                    .map(|(code, known)| known.unwrap_or_else(|| ours.texts.add(theirs.bytes(code))))
                    .collect();
                ours.codes.resize(rows_above, EMPTY);
                ours.codes
                    .par_extend(theirs.codes.par_iter().with_min_len(FEW_TEXTS).map(|&code| codes[code as usize]));
            }
        });
        Ok(())
    }

    #[cold]
    fn add_column(&mut self, position: u32) -> Result<(), Refusal> {
        if position as usize >= MAX_COLUMNS {
            return Err(Refusal::too_large(format!(
                "The table has more than {} columns. Save it with one rating a row, or check what separates its lines.",
                grouped(MAX_COLUMNS as u64)
            )));
        }
        self.columns.resize(self.columns.len().max(position as usize + 1), None);
        self.columns[position as usize] = Some(Column::new(position));
        self.used_columns += 1;
        // A sparse table costs its area, however few bytes it came in.
        effort::claim(self.rows.len() * self.used_columns / 2);
        Ok(())
    }

    /// Records how many cells a line of text had.
    pub fn end_line(&mut self, row: u32, width: u32) {
        if let Some(last) = self.rows.last_mut().filter(|last| last.position == row) {
            last.width = width;
        }
    }

    pub fn finish(self) -> Table {
        effort::claim(self.filled * BYTES_PER_CELL);
        let mut columns: Vec<Column> = self.columns.into_iter().flatten().collect();
        for column in &mut columns {
            column.settle();
            column.codes.resize(self.rows.len(), EMPTY);
        }
        Table { columns, rows: self.rows, ..Table::default() }
    }

    /// Keeps the first `count` columns even if they are empty.
    pub fn finish_with_columns(mut self, count: usize) -> Table {
        self.columns.resize(count, None);
        for (position, column) in (0..).zip(&mut self.columns) {
            column.get_or_insert_with(|| Column::new(position));
        }
        self.finish()
    }
}

#[cold]
pub fn too_many_cells() -> Refusal {
    Refusal::too_large(format!(
        "The table is too large: the limit is {} filled cells and {} MiB of text, in rows and columns that span at most {}. \
         Drop the columns that are not ratings, or save it with one rating a row.",
        grouped(MAX_FILLED_CELLS as u64),
        MAX_TEXT_BYTES >> 20,
        grouped(MAX_AREA as u64)
    ))
}

impl Area {
    /// Reads `D11:F13`.
    pub fn parse(text: &str) -> Option<Self> {
        let corner = |name: &str| {
            let name = name.trim().replace('$', "").to_ascii_uppercase();
            let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase()).filter(|&at| at <= 3)?);
            let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
            Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
        };
        let (start, end) = text.split_once(':')?;
        let ((top, left), (bottom, right)) = (corner(start)?, corner(end)?);
        Some(Self { rows: top.min(bottom)..=top.max(bottom), columns: left.min(right)..=left.max(right) })
    }
}

impl fmt::Display for Area {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { rows, columns } = self;
        write!(formatter, "{}:{}", cell_name(*rows.start(), *columns.start()), cell_name(*rows.end(), *columns.end()))
    }
}

/// `C14`, from a row and a column counted from 0.
pub fn cell_name(row: u32, column: u32) -> String {
    fn letters(column: u32) -> String {
        let last = char::from(b'A' + (column % 26) as u8);
        if column < 26 { last.to_string() } else { format!("{}{last}", letters(column / 26 - 1)) }
    }
    format!("{}{}", letters(column), u64::from(row) + 1)
}
