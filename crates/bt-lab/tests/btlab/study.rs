//! `btlab stats` and `btlab paper`, as a user runs them.

use crate::{Lab, assert_says};

/// The table is made up, with the rank sums behind Table 1 of the EvolvingBehavior paper.
#[test]
fn stats_gives_the_papers_table() {
    let lab = Lab::new();
    lab.write("ranks.csv", include_str!("../data/friedman-ranks.csv"));
    let stats = lab.json("stats ranks.csv");
    let friedman = ["statistic", "df", "kendall_w"]
        .map(|key| format!("{:.3}", stats["friedman"][key].as_f64().unwrap()));
    assert_eq!(friedman, ["28.000", "4.000", "0.778"]);
    let pairs = stats["pairs"].as_array().unwrap();
    let adjusted = Vec::from_iter(pairs.iter().map(|pair| pair["p_adjusted"].as_f64().unwrap()));
    let rounded = Vec::from_iter(adjusted.iter().map(|p| format!("{p:.4}"))).join(" ");
    assert_eq!(rounded, "0.4163 0.0102 0.2775 0.2775 0.2775 0.7133 0.0102 0.4163 0.0000 0.0017");
    assert!(format!("{:.1e}", adjusted[8]) == "5.2e-8" && pairs[8]["a"] == "ManualR2");
}

#[test]
fn stats_corrects_for_ties_and_reads_a_european_spreadsheet() {
    let lab = Lab::new();
    lab.write("t.csv", "\u{feff};a;\"b; c\";d;\r\nx;1,5;1,5;2;\r\ny;1;2;3;\r\n;;;;\r\n");
    let stats = lab.json("stats t.csv");
    // Rank sums of 2.5, 3.5 and 6 give 3.25, and the tie divides that by 7/8.
    assert!((stats["friedman"]["statistic"].as_f64().unwrap() - 3.25 * 8.0 / 7.0).abs() < 1e-12);
    assert_eq!(stats["pairs"][0]["b"], "b; c");
    lab.write("grouped.csv", "c\ta\tb\n1\t2,710\t950\n2\t1,200\t800");
    lab.fails("stats grouped.csv", &["grouped.csv:2:1", "`2,710`, whose mark may", "thousands"]);
    lab.write("shown.csv", "c\ta\tb\n1\t2,710\t0,5\n2\t1,200\t800");
    lab.notes("stats shown.csv", &["first column"]);
    lab.write("level.csv", "c,a,b\nx,1,1\ny,2,2");
    assert_eq!(lab.json("stats level.csv")["friedman"]["p"], 1.0);
}

#[test]
fn a_study_goes_on_where_it_stopped_to_the_same_files() {
    let lab = Lab::new();
    let short = "--runs 2 --set evolution.generations=3 --set evolution.final_trials=2 --set world.trial_seconds=5";
    let study = lab.json(&format!("paper --out s {short}"));
    assert_eq!(study["all"], lab.json("stats s/scores.csv"));
    assert_eq!(lab.read("s/results.csv").lines().count(), 1 + 9 * (3 * 2 + 3));
    for figure in ["s/figure3.svg", "s/figure4.svg"] {
        let svg = lab.read(figure);
        let svg = roxmltree::Document::parse(&svg).unwrap();
        assert_says(&String::from_iter(svg.descendants().filter_map(|at| at.text())), &["Random"]);
    }

    let before = lab.read("s/results.csv");
    std::fs::remove_dir_all(lab.path("s/runs/medium-6")).unwrap();
    lab.notes("paper --out s --resume --threads 1", &["72 of 81 jobs are done"]);
    assert_eq!(lab.read("s/results.csv"), before);
    lab.fails("paper --out s", &["holds a study with another", "--resume"]);
    lab.fails("paper --out t --set world.map=small", &["sets this key itself"]);
    lab.fails("paper --out t --set evolution.trials=1", &["too low"]);
    assert!(!lab.has("t"));
}
