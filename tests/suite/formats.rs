//! JSON, JSON Lines and Markdown.

use serde_json::{Value, json};

use crate::detection::{assert_judges, clean};
use crate::support::analyze;

/// One JSON value for each of the judges' cases, from its number and its three labels.
fn records(record: impl Fn(usize, [&str; 3]) -> Value) -> Vec<Value> {
    let labels = |(case, line): (usize, &str)| record(case, line.split(',').collect::<Vec<_>>().try_into().unwrap());
    clean().lines().skip(1).enumerate().map(labels).collect()
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

#[test]
fn json_in_the_shapes_that_programs_write() {
    let flat = records(|case, [a, b, c]| json!({"id": case, "Ann": a, "Bo": b, "Cy": c}));
    let rows = records(|_, labels| json!(labels));
    let column = |rater: usize| records(|_, labels| json!(labels[rater]));
    let keyed = |values: Vec<Value>| {
        values.into_iter().enumerate().map(|(case, value)| (format!("c{case}"), value)).collect::<Value>()
    };
    for text in [
        lines(&flat),
        serde_json::to_string_pretty(&flat).unwrap(),
        json!({"version": 2, "data": flat}).to_string(),
        json!(rows).to_string(),
        json!({"columns": ["Ann", "Bo", "Cy"], "index": [0], "data": rows}).to_string(),
        json!({"Ann": column(0), "Bo": column(1), "Cy": column(2)}).to_string(),
        json!({"Ann": keyed(column(0)), "Bo": keyed(column(1)), "Cy": keyed(column(2))}).to_string(),
        keyed(records(|_, [a, b, c]| json!({"Ann": a, "Bo": b, "Cy": c}))).to_string(),
        keyed(rows.clone()).to_string(),
    ] {
        assert_judges(&analyze(text, ""));
    }
}

#[test]
fn nested_fields_are_columns() {
    let verdict = |label: &str, case: usize| json!({"verdict": label, "rationale": format!("Reason {case} for calling it {label}")});
    let text = lines(&records(
        |case, [a, b, c]| json!({"judge": verdict(a, case), "second": verdict(b, case + 20), "third": verdict(c, case + 40)}),
    ));
    assert_judges(&analyze(&text, "column=judge.verdict&column=second.verdict&column=third.verdict"));
    assert_judges(&analyze(&text, ""));
}

#[test]
fn a_list_is_several_unnamed_ratings() {
    let text = lines(&records(|case, labels| json!({"id": case / 2, "votes": labels, "sure": [true, case % 2 == 0]})));
    let reply = analyze(&text, &analyze(&text, "").choice("votes"));
    assert_judges(&reply);
    assert_eq!(reply.json["data"]["named_raters"], false);

    let ragged = analyze("{\"v\":[\"a\",\"a\"]}\n{\"v\":[\"a\",null,\"b\",\"b\"]}\n{\"v\":[\"b\",\"b\",\"b\"]}", "");
    assert_eq!((&ragged.json["data"]["ratings"], &ragged.json["data"]["missing"]), (&json!(8), &json!(1)));
}

#[test]
fn broken_or_endlessly_nested_json_says_where() {
    analyze("{\"a\":1,\"b\":1}\n{\"a\":2,\"b\"\n", "").assert_refused(422, "line 3");
    analyze("[".repeat(100_000) + &"]".repeat(100_000), "").assert_refused(422, "recursion limit");
}

#[test]
fn markdown_tables_and_fenced_text() {
    let table: String =
        clean().lines().map(|line| format!("| {} |\n", line.replace(',', " | ").replace("bad", "**bad**"))).collect();
    assert_judges(&analyze(
        format!("Here are the ratings:\n\n{}\nHope this helps!", table.replacen('\n', "\n|:--|---|--:|\n", 1)),
        "",
    ));
    assert_judges(&analyze(format!("```csv\n{}```\n", clean()), ""));
}

#[test]
fn lists_with_one_total_may_be_counts() {
    let counts = |_, labels: [&str; 3]| json!({"tally": (["good", "okay", "bad"].map(|label| labels.iter().filter(|own| **own == label).count()))});
    let text = lines(&records(counts));
    assert_judges(&analyze(&text, &analyze(&text, "").choice("Each column is a category")));
}
