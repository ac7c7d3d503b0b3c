//! The tables in `tests/cases`. Each expected value names the package that gave it.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Reply, analyze, case_file, query_of};

#[test]
fn reference_tables_match_other_packages() {
    assert_eq!(check_folder("reference"), 2778);
}

#[test]
fn inputs_that_broke_other_tools_come_out_right() {
    assert!(check_folder("pitfalls") >= 20);
}

#[test]
fn without_reading_options_no_table_is_misread_and_few_need_a_question() {
    let (mut right, mut asked) = (0, 0);
    for folder in ["reference", "pitfalls"] {
        for case in cases_in(folder) {
            let is_plain = |check: &&Value| {
                check["statistic"] == "krippendorff_alpha"
                    && check["field"] == "estimate"
                    && check["scale"] == "nominal"
            };
            let Some(check) = case["checks"].as_array().unwrap().iter().find(is_plain) else { continue };
            let reply = analyze(case_file(&format!("{folder}/{}", case["file"].as_str().unwrap())), "scale=nominal");
            if reply.json["choices"].is_array() {
                asked += 1;
            } else {
                assert_matches(look_up(&reply, check), check, case["file"].as_str().unwrap());
                right += 1;
            }
        }
    }
    assert!(right >= 35 && right >= 4 * asked, "{right} right, {asked} asked");
}

/// Returns how many values were checked.
fn check_folder(folder: &str) -> usize {
    cases_in(folder).map(|case| check_case(folder, &case)).sum()
}

fn cases_in(folder: &str) -> impl Iterator<Item = Value> {
    let entries = std::fs::read_dir(format!("{}/tests/cases/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.map(|path| serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
}

fn assert_matches(got: &Value, check: &Value, name: &str) {
    let is_right = match (got.as_f64(), check["value"].as_f64()) {
        (Some(got), Some(want)) => (got - want).abs() <= check["tolerance"].as_f64().unwrap(),
        _ => got.is_null() && check["value"].is_null(),
    };
    assert!(is_right, "{name}: got {got} for {check}");
}

fn check_case(folder: &str, case: &Value) -> usize {
    let name = case["file"].as_str().unwrap();
    let (body, query) = (case_file(&format!("{folder}/{name}")), query_of(&case["options"]));
    for named in case["refusal_names"].as_array().into_iter().flatten() {
        analyze(&body, &query).assert_refused(422, named.as_str().unwrap());
    }

    let (checks, mut replies) = (case["checks"].as_array().unwrap(), BTreeMap::new());
    for check in checks {
        let query = format!(
            "{query}&scale={}&weights={}",
            check["scale"].as_str().unwrap(),
            check["weights"].as_str().unwrap()
        );
        let got = look_up(replies.entry(query.clone()).or_insert_with(|| analyze(&body, &query)), check);
        assert_matches(got, check, name);
    }
    checks.len()
}

fn look_up<'a>(reply: &'a Reply, check: &Value) -> &'a Value {
    assert_eq!(reply.status, 200, "{}", reply.text);
    let rows = |list: &str| reply.json[list].as_array().unwrap().iter();
    let (row, field) = match check["statistic"].as_str().unwrap() {
        "category_kappa" => (rows("categories").find(|category| category["label"] == check["category"]), "kappa"),
        "pair_kappa" => {
            let has_both = |pair: &&Value| {
                check["raters"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|rater| pair["raters"].as_array().unwrap().contains(rater))
            };
            (rows("pairs").find(has_both), "kappa")
        }
        id => (Some(reply.coefficient(id)), check["field"].as_str().unwrap()),
    };
    row.unwrap().get(field).unwrap()
}
