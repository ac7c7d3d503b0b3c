//! Bad input gets a message that names its cause and its place.

use serde_json::json;

use crate::support::{analyze, table};

const COUNTS: &str = "cat dog / 3 0 / 2 1 / 4 1 / 0 3 / 1 2 / 3 0";

#[test]
fn every_bad_count_is_named_by_row_and_column() {
    let reply = analyze(",yes,no\nyes,43.9,-1\nno,many,\"1,200\"\n", "layout=contingency");
    reply.assert_refused(422, "Row 2, column “yes”: “43.9” is not a whole number");
    reply.assert_refused(422, "Row 2, column “no”: “-1” is negative");
    reply.assert_refused(422, "Row 3, column “yes”: “many” is not a number");
    reply.assert_refused(422, "“1,200” could be thousands or a fraction");
    let cells: Vec<_> =
        reply.json["problems"].as_array().unwrap().iter().map(|problem| problem["cell"].clone()).collect();
    assert_eq!(cells, ["B2", "C2", "B3", "C3"]);
}

#[test]
fn a_bad_count_is_refused_when_the_layout_is_detected_too() {
    analyze(",yes,no\nyes,43.9,1\nno,2,10\n", "").assert_refused(422, "“43.9” is not a whole number");
    analyze(table("cat dog / 3 0 / 2 1 / 4 -1 / 0 3 / 1 2 / 3 0"), "").assert_refused(422, "“-1” is negative");
    analyze(",yes,no\nyes,1000000000001,1\nno,2,10\n", "").assert_refused(422, "above the limit");
}

#[test]
fn a_row_with_another_sum_is_refused_when_the_raters_are_given() {
    analyze(table(COUNTS), "layout=counts&raters=3").assert_refused(422, "Row 4 adds up to 5, but there are 3 raters.");
    assert_eq!(analyze(table(COUNTS), "layout=counts&raters=varying").json["data"]["ratings"], 20);
}

#[test]
fn a_few_odd_rows_get_a_question_and_many_get_a_note() {
    let question = analyze(table(COUNTS), "");
    question.assert_refused(422, "Row 4 adds up to 5, but most rows add up to 3.");
    assert_eq!(question.choice("varies"), "raters=varying");
    assert!(analyze(table("cat dog / 3 0 / 2 2 / 4 1 / 0 3"), "layout=counts").note("unequal_ratings").is_some());
}

#[test]
fn a_short_line_gets_a_question() {
    let text = "r1,r2,r3\na,a,a\nb,b\na,b,a\nb,b,b\n";
    let question = analyze(text, "");
    question.assert_refused(422, "Row 3 has 2 cells, but the table has 3 columns.");
    assert_eq!(analyze(text, &question.choice("Missing ratings")).json["data"]["missing"], 1);
    let refusal = analyze(text, &question.choice("A mistake"));
    refusal.assert_refused(422, "Row 3 has 2 cells");
    assert!(refusal.json["choices"].is_null());
}

#[test]
fn a_long_line_and_a_stray_quotation_mark_are_refused() {
    analyze("r1,r2\na,a\nb,good, but late\na,b\nb,b\n", "").assert_refused(422, "Row 3 has 3 cells");
    analyze("r1,r2\na,a\n\"b,b\na,b\nb,b\n", "").assert_refused(422, "Row 3 opens a quotation mark");
    analyze("r1,r2\na,a\n\"b,b\na\",b\nb,b\n", "").assert_refused(422, "Row 3, column “r1”: a stray quotation mark");
}

#[test]
fn rows_are_numbered_as_in_a_spreadsheet_whatever_ends_the_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let text = ["", "r1,r2", "a,a", "", "", "b,x", "b,b", ""].join(end);
        analyze(text, "category=a&category=b")
            .assert_refused(422, "Row 6, column “r2”: “x” is not one of the categories");
    }
}

#[test]
fn problems_past_a_hundred_are_counted() {
    let reply = analyze(format!("r1,r2\n{}", "a,x\n".repeat(150)), "category=a&category=b");
    assert_eq!(reply.json["problems"].as_array().unwrap().len(), 100);
    assert_eq!(reply.json["more_problems"], json!(50));
}

#[test]
fn each_kind_of_useless_file_has_its_own_message() {
    analyze("", "").assert_refused(422, "The file is empty");
    analyze(" \n,,\n", "").assert_refused(422, "The file is empty");
    analyze(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "").assert_refused(422, "not a kind of file that Concord reads");
    analyze("%PDF-1.7\n1 0 obj", "").assert_refused(422, "not a kind of file that Concord reads");
    analyze("<html><table></table></html>", "").assert_refused(422, "a web page");
    analyze("r1,r2\n", "").assert_refused(422, "no rows of data");
    analyze("yes\nno\nyes\n", "").assert_refused(422, "only one column");
    analyze("r1,r2\na,\n,b\n", "").assert_refused(422, "nothing to compare");
    analyze(vec![b'a'; (64 << 20) + 1], "").assert_refused(413, "64 MiB");
}

#[test]
fn options_are_checked() {
    for (query, message) in [
        ("wieghts=linear", "no option called “wieghts”"),
        ("weights=lineal", "must be identity, linear"),
        ("confidence=95", "from 0.5 to 0.999"),
        ("confidence=NaN", "from 0.5 to 0.999"),
        ("resamples=1000000000", "from 100 to 100000"),
        ("interval=wilson", "adjusted, normal, t or bootstrap"),
        ("scale=ordinal&scale=ratio", "only once"),
        ("column=r9", "no column called “r9”"),
        ("column=r1&item=r1", "two roles"),
        ("category=a&category=a", "listed twice"),
    ] {
        analyze("r1,r2\na,a\nb,a\n", query).assert_refused(422, message);
    }
}
