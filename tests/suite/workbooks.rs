//! Excel and OpenDocument workbooks.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Workbook, Worksheet};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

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
fn with_declared_size(archive: &[u8], size: u32) -> Vec<u8> {
    let mut bytes = archive.to_vec();
    let name = b"xl/worksheets/sheet1.xml";
    let places: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(name)).collect();
    for field in [places[0] - 8, places[1] - 22] {
        bytes[field..field + 4].copy_from_slice(&size.to_le_bytes());
    }
    bytes
}

#[test]
fn a_workbook_cannot_inflate_past_the_limit_whatever_size_it_declares() {
    let judges = include_bytes!("../workbooks/judges.xlsx");
    analyze(with_declared_size(judges, 600 << 20), "").assert_refused(413, "512 MiB");
    analyze(with_declared_size(judges, 700), "").assert_refused(422, "damaged");
}

#[test]
fn an_endless_cell_is_refused_before_it_is_held() {
    let sheet = format!("<worksheet><sheetData><row><c><v>{}", "a".repeat(3 << 20));
    let archive = zipped(&[("xl/worksheets/sheet1.xml", sheet.as_bytes())]);
    analyze(with_declared_size(&archive, 500 << 20), "").assert_refused(413, "more than 1 MiB of text");
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

const TABLE: [[&str; 3]; 3] = [["", "yes", "no"], ["yes", "50", "10"], ["no", "5", "100"]];

/// The table, and then a block of `height` by `width` cells that each hold `filler`.
fn ods(height: u32, width: u32, filler: &str) -> Vec<u8> {
    let cell = |text: &str, repeats: u32| match text {
        "" => format!(r#"<table:table-cell table:number-columns-repeated="{repeats}"/>"#),
        _ => format!(
            r#"<table:table-cell table:number-columns-repeated="{repeats}" office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let row = |cells: String, repeats: u32| {
        format!(r#"<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>"#)
    };
    let rows = TABLE.map(|cells| row(cells.map(|text| cell(text, 1)).concat(), 1)).concat()
        + &row(cell(filler, width), height);
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="Sheet1">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    zipped(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest></manifest:manifest>"),
        ("content.xml", content.as_bytes()),
    ])
}

#[test]
fn empty_repeats_in_an_ods_cost_nothing_and_filled_ones_are_refused() {
    assert_close(analyze(ods(1_048_573, 16_384, ""), "").estimate("cohen_kappa"), 0.8, 1e-12);
    analyze(ods(1_048_573, 16_384, "x"), "").assert_refused(413, "512 MiB");
    analyze(ods(1000, 1000, &"x".repeat(1000)), "").assert_refused(413, "512 MiB");
}

/// Written record by record after [MS-XLSB], since no library writes the format.
#[test]
fn xlsb_is_read() {
    let record = |kind: u8, body: &[&[u8]]| {
        let kind = if kind < 0x80 { vec![kind] } else { vec![kind, 1] };
        [kind, vec![body.concat().len() as u8], body.concat()].concat()
    };
    let wide = |text: &str| {
        (text.len() as u32)
            .to_le_bytes()
            .into_iter()
            .chain(text.encode_utf16().flat_map(u16::to_le_bytes))
            .collect::<Vec<u8>>()
    };
    let workbook =
        [record(156, &[&[0; 8], &wide("rId1"), &wide("Sheet1")]), record(144, &[]), record(157, &[]), record(132, &[])]
            .concat();
    let mut sheet = [record(148, &[&[0; 16]]), record(145, &[])].concat();
    for (row, cells) in (0_u32..).zip(TABLE) {
        sheet.extend(record(0, &[&row.to_le_bytes(), &[0; 13]]));
        sheet.extend(
            (0_u32..).zip(cells).flat_map(|(column, text)| record(6, &[&column.to_le_bytes(), &[0; 4], &wide(text)])),
        );
    }
    sheet.extend(record(146, &[]));
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let bytes = zipped(&[
        ("_rels/.rels", relation("officeDocument", "xl/workbook.bin").as_bytes()),
        ("xl/_rels/workbook.bin.rels", relation("worksheet", "worksheets/sheet1.bin").as_bytes()),
        ("xl/workbook.bin", &workbook),
        ("xl/worksheets/sheet1.bin", &sheet),
    ]);
    assert_close(analyze(bytes, "").estimate("cohen_kappa"), 0.8, 1e-12);
}
