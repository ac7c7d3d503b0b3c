//! The difference between two coefficients.

use serde_json::json;

use crate::links::{link_of, open};
use crate::support::{Reply, assert_close, call, call_with_files, site};

/// Two raters' labels for some cases. They disagree on every `step`th.
fn round(cases: impl Iterator<Item = usize>, step: usize, prefix: &str) -> String {
    cases
        .map(|case| {
            format!(
                "{prefix}c{case},{},{}\n",
                ["yes", "no"][case % 2],
                ["yes", "no"][(case + usize::from(case % step == 0)) % 2]
            )
        })
        .collect()
}

fn file(cases: impl Iterator<Item = usize>, step: usize) -> String {
    format!("id,rater1,rater2\n{}", round(cases, step, ""))
}

fn difference(reply: &Reply, field: &str) -> f64 {
    assert_eq!(reply.status, 200, "{}", reply.text);
    reply.json["difference"][field].as_f64().unwrap()
}

#[test]
fn independent_groups_combine_their_intervals() {
    // Their adjusted intervals are 0.689587 to 0.882601 around 0.8, and 0.475948 to 1 around 1.
    let tables = [",a,b\na,50,10\nb,5,100", ",a,b\na,9,0\nb,0,3"];
    let reply = call_with_files("compare", &tables, "");
    assert_close(difference(&reply, "ci_low"), 0.2 - f64::hypot(1.0 - 0.475948, 0.882601 - 0.8), 2e-6);
    assert_close(difference(&reply, "ci_high"), 0.2 + (0.8 - 0.689587), 2e-6);
    assert_eq!(reply.json["pairing"], "independent");
    assert!(reply.note("unlike_balance").unwrap().contains("“b” is 65% of File 1 and 25% of File 2"));
}

#[test]
fn p_is_where_the_interval_just_reaches_zero() {
    let files = [&file(0..60, 4)[..], &file(0..60, 7)];
    let p = difference(&call_with_files("compare", &files, ""), "p");
    assert_close(
        difference(&call_with_files("compare", &files, &format!("confidence={}", 1.0 - p)), "ci_low"),
        0.0,
        1e-6,
    );
}

#[test]
fn cases_are_paired_by_id_whether_in_two_files_or_one() {
    let paired = call_with_files("compare", &[&file(0..60, 3), &file((0..60).rev(), 9)], "");
    let stacked = format!("Round,id,rater1,rater2\n{}{}", round(0..60, 3, "before,"), round(0..60, 9, "after,"));
    let (split, apart) = (call("compare", &stacked, ""), call("compare", &stacked, "pairing=independent"));
    assert_eq!((&paired.json["pairing"], &split.json["groups"][1]["name"]), (&json!("paired"), &json!("after")));
    assert_close(difference(&split, "ci_low"), difference(&paired, "ci_low"), 1e-12);
    assert!(difference(&paired, "correlation") > 0.3 && difference(&paired, "p") < difference(&apart, "p"));
}

#[test]
fn what_is_unclear_about_the_pairing_is_asked() {
    let overlapping = [&file(0..60, 3)[..], &file(20..70, 9)];
    let question = call_with_files("compare", &overlapping, "");
    question.assert_refused(422, "share 40 cases");
    for (answer, pairing, cases) in [("every case", "partly", 60), ("only the shared", "paired", 40)] {
        let reply = call_with_files("compare", &overlapping, &question.choice(answer)).json;
        assert_eq!((&reply["pairing"], &reply["groups"][0]["data"]["cases"]), (&json!(pairing), &json!(cases)));
    }
    assert_eq!(call_with_files("compare", &[&file(0..60, 3), &file(60..120, 9)], "").json["pairing"], "independent");
    let bare = format!("rater1,rater2\n{}", "a,a\nb,b\na,b\n".repeat(5));
    call_with_files("compare", &[&bare, &bare], "").assert_refused(422, "no ids");
    call("compare", file(0..60, 3), "").assert_refused(422, "Which column");
}

#[test]
fn a_link_keeps_the_pairing_without_ids_or_file_names() {
    let files = [&file(0..60, 3)[..], &file((0..60).rev(), 9)];
    let opened = open(&site(&[]), &link_of(&call_with_files("links", &files, "tool=compare")));
    assert_eq!(opened.json["difference"], call_with_files("compare", &files, "").json["difference"]);
    assert!(!opened.text.contains("private"));
}

#[test]
fn the_earlier_round_comes_first_whatever_the_order_of_the_rows() {
    for (early, late) in [("1", "2"), ("１", "２"), ("round 9", "round 10"), ("before", "After")] {
        let rows = format!("{late},a,a\n{late},b,b\n{early},a,b\n{early},b,b\n{early},a,a\n").repeat(8);
        let reply = call("compare", format!("round,rater1,rater2\n{rows}"), "layout=raters");
        // scikit-learn gives 0.4 for the early round.
        assert_close(reply.json["difference"]["estimate"].as_f64().unwrap(), 0.6, 1e-9);
    }
}
