//! The pages that teach.

use crate::support::{get, site};

#[test]
fn every_page_in_the_sitemap_is_whole_and_has_its_own_title() {
    let site = site(&["--public-url", "https://concord.example.org"]);
    let (sitemap, mut titles) = (get(&site, "/sitemap.xml").text, std::collections::BTreeSet::new());
    for entry in sitemap.split("<loc>https://concord.example.org").skip(1) {
        let path = entry.split('<').next().unwrap();
        let page = get(&site, path);
        assert_eq!(page.status, 200, "{path}");
        let article = page.text.split_once("<article").map_or("", |(_, rest)| rest.split("</article>").next().unwrap());
        for fault in ["[[", "<merror", "$", " style="] {
            assert!(!article.contains(fault), "{fault} in {path}");
        }
        assert!(
            titles.insert(page.text.split(['<', '>']).skip_while(|part| *part != "title").nth(1).unwrap().to_owned())
        );
    }
    assert!(titles.len() >= 10);
}

#[test]
fn the_guides_show_the_published_figures() {
    for (path, figures) in [
        ("/percent-agreement", &["86.00%", "73.81% to 93.05%"][..]),
        ("/cohens-kappa", &["0.8000", "0.6896 to 0.8826", "0.3127", "94.18%"]),
        ("/fleiss-kappa", &["0.4845", "35.34%", "bootstrap"]),
        ("/free-marginal-kappa", &["0.5747"]),
        ("/krippendorffs-alpha", &["0.7434", "0.8154", "0.8491"]),
        ("/methods", &["Mean coverage", "irrCAC"]),
    ] {
        let page = get(&site(&[]), path).text;
        assert!(page.contains("<math") && figures.iter().all(|figure| page.contains(figure)), "{path}");
    }
}

#[test]
fn the_chooser_follows_the_rule_for_the_leading_coefficient() {
    for (answers, name) in [
        ("scale=nominal&raters=two&gaps=none", "Cohen"),
        ("scale=nominal&raters=varying&gaps=none", "Fleiss"),
        ("scale=ordinal&raters=panel&gaps=none", "Krippendorff"),
        ("scale=nominal&raters=panel&gaps=some", "Krippendorff"),
        ("scale=interval&raters=panel&gaps=none", "Shrout-Fleiss ICC(2,1)"),
    ] {
        assert!(
            get(&site(&[]), &format!("/which-coefficient?{answers}")).text.contains(&format!("<h2>{name}")),
            "{answers}"
        );
    }
}
