//! Measures an OpenDocument spreadsheet before calamine opens it. A few bytes can repeat a cell
//! billions of times, and calamine keeps every sheet's whole rectangle in memory.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// About what calamine spends on one cell of a rectangle, filled or not.
const BYTES_PER_CELL: u64 = 64;

/// The bytes that opening `content.xml` would take; `None` if it is malformed.
pub fn memory_needed(content: impl BufRead) -> Option<u64> {
    let (mut reader, mut buffer) = (Reader::from_reader(content), Vec::new());
    let (mut total, mut copies) = (0_u64, 0_u64);
    // The position so far, the present row's height, and the extent of what is filled.
    let (mut row, mut column, mut height, mut rows, mut columns) = (0_u64, 0_u64, 1, 0_u64, 0_u64);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) | Event::Empty(tag) => match tag.local_name().as_ref() {
                "table" => {
                    total = total.saturating_add(rows.saturating_mul(columns).saturating_mul(BYTES_PER_CELL));
                    (row, rows, columns) = (0, 0, 0);
                }
                "table-row" => {
                    (height, column) = (number(&tag, "table:number-rows-repeated"), 0);
                    row = row.saturating_add(height);
                }
                "table-cell" | "covered-table-cell" => {
                    let width = number(&tag, "table:number-columns-repeated");
                    (column, copies) = (column.saturating_add(width), width.saturating_mul(height));
                    if tag.attributes().flatten().any(|attribute| {
                        attribute.key.as_ref().contains("value") || attribute.key.as_ref().contains("formula")
                    }) {
                        (rows, columns) = (row, columns.max(column));
                        total = total.saturating_add(copies.saturating_mul(tag.len() as u64));
                    }
                }
                "s" => total = total.saturating_add(copies.saturating_mul(number(&tag, "text:c"))),
                _ => {}
            },
            Event::Text(text) => total = total.saturating_add(copies.saturating_mul(text.trim().len() as u64)),
            Event::Eof => {
                return Some(total.saturating_add(rows.saturating_mul(columns).saturating_mul(BYTES_PER_CELL)));
            }
            _ => {}
        }
    }
}

fn number(tag: &BytesStart, name: &str) -> u64 {
    let attribute = tag.try_get_attribute(name).ok().flatten();
    attribute.map_or(1, |attribute| attribute.value.parse().unwrap_or(u64::MAX))
}
