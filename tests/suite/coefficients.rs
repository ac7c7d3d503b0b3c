//! Figures that the reference tables do not pin.

use crate::support::{analyze, assert_close, case_file, table};

#[test]
fn companions_of_a_two_by_two_table() {
    let reply = analyze(",no,yes\nno,5,5\nyes,10,80\n", "");
    let figures = &reply.json["two_by_two"];
    assert_eq!(figures["positive"], "yes");
    let figure = |pointer: &str| figures.pointer(pointer).unwrap().as_f64().unwrap();
    assert_close(figure("/prevalence_index"), 0.75, 1e-12);
    assert_close(figure("/bias_index"), 0.05, 1e-12);
    assert_close(figure("/positive_agreement"), 160.0 / 175.0, 1e-12);
    assert_close(figure("/negative_agreement"), 10.0 / 25.0, 1e-12);
    // statsmodels: cohens_kappa(...).kappa_max, and mcnemar with exact=True and False
    assert_close(figure("/max_kappa"), 0.7727272727, 1e-9);
    assert_close(figure("/mcnemar/exact_p"), 0.3017578125, 1e-9);
    assert_close(figure("/mcnemar/chi_square"), 1.0666666667, 1e-9);
    assert_close(figure("/mcnemar/p"), 0.3016995825, 1e-9);
}

#[test]
fn huge_counts_keep_their_accuracy() {
    let reply = analyze(",1,2\n1,500000000000,100000500000\n2,100000000000,1000000000000\n", "scale=interval");
    // scipy, binomtest(100000000000, 200000500000)
    assert_close(reply.json["two_by_two"]["mcnemar"]["exact_p"].as_f64().unwrap(), 0.2635540291, 1e-6);
    // With two scores and this many cases, ICC(2,1) is Cohen's kappa.
    assert_close(reply.estimate("icc_2_1"), reply.estimate("cohen_kappa"), 1e-9);
    let width = reply.figure("icc_2_1", "ci_high") - reply.figure("icc_2_1", "ci_low");
    assert!(width > 1e-7 && width < 1e-5, "{width}");
}

#[test]
fn tests_of_icc_and_kendalls_w() {
    let reply = analyze(case_file("reference/shrout_fleiss_1979.csv"), "scale=interval");
    // pingouin: intraclass_corr and friedman
    assert_close(reply.figure("icc_1_1", "p"), 0.1647688083, 1e-8);
    assert_close(reply.figure("icc_3_1", "p"), 0.0001345665, 1e-8);
    assert_close(reply.figure("kendall_w", "p"), 0.0032895092, 1e-8);
}

#[test]
fn exact_agreement_stands_beside_weighted_agreement() {
    let reply = analyze(table("r1 r2 / 1 1 / 1 2 / 1 3 / 3 3"), "weights=linear");
    assert_close(reply.estimate("exact_agreement"), 0.5, 1e-12);
    assert_close(reply.estimate("percent_agreement"), 0.625, 1e-12);
}

#[test]
fn a_stated_number_of_categories_is_k() {
    // irrCAC, CAC.bp with two and with three categories
    let ratings = table("r1 r2 r3 / 1 1 1 / 1 2 . / 2 2 2 / 2 2 . / 1 1 2");
    assert_close(analyze(&ratings, "").estimate("free_marginal_kappa"), 1.0 / 3.0, 1e-12);
    assert_close(analyze(&ratings, "categories=3").estimate("free_marginal_kappa"), 0.5, 1e-12);
    analyze(&ratings, "categories=1").assert_refused(422, "2 labels");
}

#[test]
fn pairs_are_cut_past_fifty_raters_and_the_report_says_so() {
    let row = |cell: &dyn Fn(usize) -> String| (0..51).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let cases = (0..6).map(|case| row(&|rater| ["x", "y"][(case + rater / 40 * case / 3) % 2].to_owned()));
    let reply = analyze(row(&|rater| format!("rater{rater}")) + &cases.collect::<String>(), "");
    assert_eq!(reply.json["pairs"].as_array().unwrap().len(), 50 * 49 / 2);
    assert!(reply.note("pairs_cut").is_some());
}
