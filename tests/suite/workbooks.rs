//! Excel workbooks.

use rust_xlsxwriter::{Workbook, Worksheet};

use crate::support::{analyze, assert_close};

/// Writes a two-rater table whose kappa is 0.8, with its corner at `top` and `left`.
fn write_table(sheet: &mut Worksheet, top: u32, left: u16) {
    sheet.write_row(top, left + 1, ["yes", "no"]).unwrap();
    sheet.write_column(top + 1, left, ["yes", "no"]).unwrap();
    sheet.write_row_matrix(top + 1, left + 1, [[50, 10], [5, 100]]).unwrap();
}

fn workbook(write: impl FnOnce(&mut Workbook)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    write(&mut workbook);
    workbook.save_to_buffer().unwrap()
}

#[test]
fn xlsx_and_xls_are_told_by_their_bytes() {
    for bytes in [&include_bytes!("../workbooks/judges.xlsx")[..], include_bytes!("../workbooks/judges.xls")] {
        // irrCAC, CAC.fleiss
        assert_close(analyze(bytes, "").estimate("fleiss_kappa"), 0.4844868735084, 1e-9);
    }
}

#[test]
fn the_only_visible_sheet_with_a_table_is_read() {
    let bytes = workbook(|workbook| {
        workbook.add_worksheet().write(0, 0, "Read me first").unwrap();
        write_table(workbook.add_worksheet().set_hidden(true), 0, 0);
        write_table(workbook.add_worksheet().set_name("Table").unwrap(), 10, 3);
    });
    let reply = analyze(bytes, "");
    assert_close(reply.estimate("cohen_kappa"), 0.8, 1e-12);
    assert_eq!(reply.json["reading"]["sheet"], "Table");
}

#[test]
fn several_tables_get_a_question_and_problems_name_their_sheet() {
    let bytes = workbook(|workbook| {
        write_table(workbook.add_worksheet(), 0, 0);
        let second = workbook.add_worksheet().set_name("Round 2").unwrap();
        write_table(second, 11, 1);
        second.write(13, 2, 4.5).unwrap();
    });
    analyze(&bytes, &analyze(&bytes, "").choice("Round 2")).assert_refused(422, "(Round 2!C14)");
}

#[test]
fn a_stray_cell_in_the_last_corner_costs_nothing() {
    let bytes = workbook(|workbook| {
        let sheet = workbook.add_worksheet();
        write_table(sheet, 0, 0);
        sheet.write(1_048_575, 16_383, "x").unwrap();
    });
    assert_close(analyze(bytes, "").estimate("cohen_kappa"), 0.8, 1e-12);
}

#[test]
fn unreadable_workbooks_say_why() {
    analyze(include_bytes!("../workbooks/password.xlsx"), "").assert_refused(422, "protected by a password");
    analyze(&include_bytes!("../workbooks/judges.xlsx")[..2000], "").assert_refused(422, "damaged or incomplete");
    analyze(&include_bytes!("../workbooks/judges.xls")[..2000], "").assert_refused(422, "damaged");
    analyze(workbook(|_| {}), "").assert_refused(422, "empty");
}

/// Rewrites the size that the archive declares for its first sheet.
fn with_declared_size(size: u32) -> Vec<u8> {
    let mut bytes = include_bytes!("../workbooks/judges.xlsx").to_vec();
    let name = b"xl/worksheets/sheet1.xml";
    let places: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(name)).collect();
    for field in [places[0] - 8, places[1] - 22] {
        bytes[field..field + 4].copy_from_slice(&size.to_le_bytes());
    }
    bytes
}

#[test]
fn a_workbook_cannot_inflate_past_the_limit_whatever_size_it_declares() {
    analyze(with_declared_size(600 << 20), "").assert_refused(413, "512 MiB");
    analyze(with_declared_size(700), "").assert_refused(422, "damaged");
}
