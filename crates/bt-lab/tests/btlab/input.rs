//! Files as people really save them, and files past the limits.

use std::fs;

use crate::{Lab, assert_says, finish};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// What editors and other systems make of a text.
fn forms(text: &str) -> [Vec<u8>; 6] {
    let (marked, windows) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    [
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
        windows.into(),
        text.replace("\n    ", "\n\t").into(),
        format!("{text}\n\n \n").into(),
    ]
}

const SCORES: &str = "Évaluation\nmap,côté,b\nx,1.5,2\ny,3,2.25\nz,1,2\n";
const CASES: &str = "énergie,action\n1.5,rest\n2,rest\n7.25,aller vite\n9,aller vite\n";
const EVAL: &str = "eval --trials 2 --set world.trial_seconds=2 --json";

#[test]
fn every_kind_of_file_means_the_same_in_every_form() {
    let lab = Lab::with_project("z");
    lab.run("convert z/manual/r3.kdl r3.json");
    lab.run("convert z/manual/r3.kdl r3.xml");
    lab.write("leaf.kdl", "sequence { \"déjà vu\"; b }");
    let script = "{\n    \"ticks\": 3,\n    \"actions\": {\"déjà vu\": \"RS\", \"b\": \"F\"}\n}\n";
    let map = "// Cour à l'ouest\nsize width=20 height=20\nzombies 5\nwaypoint x=5 y=5\n";
    let files = [
        ("mon été.kdl", lab.read("z/manual/r3.kdl"), format!("{EVAL} {{}}")),
        ("mon été.json", lab.read("r3.json"), format!("{EVAL} {{}}")),
        ("mon été.xml", lab.read("r3.xml"), format!("{EVAL} {{}}")),
        ("z/mon été.toml", lab.read("z/experiment.toml"), format!("{EVAL} --experiment {{}}")),
        ("la cour.kdl", map.to_owned(), format!("{EVAL} --set world.map={{}}")),
        ("le script.json", script.to_owned(), "trace leaf.kdl --script {}".to_owned()),
        ("les notes.csv", SCORES.to_owned(), "stats {}".to_owned()),
        ("les cas.csv", CASES.to_owned(), "learn --min-cases 1 {}".to_owned()),
    ];
    for (name, text, command) in files {
        let run = |bytes: &[u8], code| {
            fs::write(lab.path(name), bytes).unwrap();
            let words = command.split(' ').map(|word| word.replace("{}", name));
            finish(lab.command("").args(words), code)
        };
        let [plain, _] = run(text.as_bytes(), 0);
        forms(&text).iter().for_each(|form| assert_eq!(run(form, 0)[0], plain, "{name}"));
        for unmarked in [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)] {
            assert_says(&run(&unmarked, 1)[1], &["save it as UTF-8"]);
        }
    }
}

#[test]
fn a_table_means_the_same_as_any_spreadsheet_saves_it() {
    let lab = Lab::new();
    for (text, command) in [(SCORES, "stats t.csv"), (CASES, "learn --min-cases 1 t.csv")] {
        let text = text.replace("Évaluation\n", "");
        lab.write("t.csv", &text);
        let plain = lab.run(command);
        let with = |mark: &str| text.replace(',', mark);
        let european = with(";").replace('.', ",");
        for form in [
            format!("Results, May\nby hand\n\n{european}"),
            format!("one\ntwo\nthree\nfour\nfive\n{european}"),
            format!("Results;;\n;;\n{}", european.replace('\n', "\n;;\n")),
            format!("sep=|\n{}", with("|")),
            format!("Results\n{}", text.replace("action", "ACTION")),
            format!("Results\n\u{feff}{text}"),
            format!("# by run.py, seed 1, v2\n{text}"),
            format!("Results, May, by hand, final\nsecond try\n{text}"),
            format!("Results\n,,,\n,,{}", text.replace('\n', "\n,,")),
            text.replace('\u{e9}', "e\u{301}"),
            with("\t"),
        ] {
            lab.write("t.csv", &form);
            assert_eq!(lab.run(command), plain, "{form}");
        }
    }
}

#[test]
fn a_table_that_may_be_meant_otherwise_says_how_it_was_read() {
    let lab = Lab::new();
    lab.write("t.csv", "Results, May\nmap,a,b\nx,1,2\ny,1,2\nTotal,2,4");
    lab.notes("stats t.csv", &["t.csv:5:1", "the row `Total` is left out"]);
    lab.write("t.csv", "x,1,2\ny,1,2\nz,1,2");
    lab.notes("stats t.csv", &["t.csv:1:1", "taken for the header"]);
    lab.write("t.csv", "gold\taction\n1,890\tbuy\n950\twait");
    lab.fails("learn t.csv", &["row 2, column `gold` is `1,890`", "thousands"]);
}

#[test]
fn rows_and_columns_that_are_computed_from_others_are_not_ranked() {
    let lab = Lab::new();
    let stats = |table: &str| {
        lab.write("t.csv", table);
        lab.json("stats t.csv")
    };
    let plain = stats("map,a,b\nx,10,21\ny,50,30\nz,15,90");
    for table in [
        "map,a,b,Total\nx,10,21,31\ny,50,30,80\nz,15,90,105\nGrand total:,75,141,",
        "map,Summe,a,b,Rank\nx,31,10,21,3rd\ny,80,50,30,2nd\nz,105,15,90,1st",
        "map,a,b,Mean score,SD\nx,10,21,16,7.8\ny,50,30,40,14.1\nz,15,90,53,53.0",
        "map,a,b\nx,10,21\ny,50,30\nz,15,90\nAverage,25,47\nMedian,15,30\nMax,50,90\n,75,141",
    ] {
        assert_eq!(stats(table), plain, "{table}");
    }
    let named_alike = stats("map,mean,a,b,max\neasy,9,1,2,0\naverage,1,5,9,3\nhard,7,2,1,4");
    assert_eq!(named_alike["conditions"], 3);
    assert_eq!(named_alike["algorithms"].as_array().unwrap().len(), 4);
}

#[test]
fn a_table_that_is_bad_or_can_be_read_in_two_ways_is_refused_with_the_cause() {
    let lab = Lab::new();
    for (table, parts) in [
        ("c\ta\tb\n1.5\t990\t1.187\n2.5\t950\t2.652", ["t.csv:2:1", "write `1187`"]),
        ("c,a,b\nx,990,1,187\ny,1,2", ["t.csv:2:1", "between thousands"]),
        ("c,a,b,Mean\nx,1,2,9\ny,3,5,9", ["the column `Mean` may be an algorithm", "rename"]),
        ("c,a,b\nx,1,2\nx total,1,2\ny,3,5", ["t.csv:3:1", "`x total` may be a condition"]),
        ("Results, May, final\nc,a,b\nx,1,2\ny,3,5", ["t.csv:2:1", "begin a title with `#`"]),
        (",a,b,c\n,1,2,3\n,4,5,6", ["t.csv:1:1", "first column is empty"]),
        ("c,\u{e9},e\u{301}\nx,1,2\ny,3,5", ["t.csv:1:1", "column 3 needs a name of its own"]),
        ("c,a,a\nx,1,2", ["t.csv:1:1", "column 3 needs a name"]),
        ("c,a,b\r\nx,1,2\r\ny,1,nan", ["t.csv:3:1", "`b` in `y` must be a number"]),
        ("c,a,b\n\nx,1\ny,1,2", ["t.csv:3:1", "`b` in `x` has no value"]),
        ("c,a,b\nx,1,2", ["t.csv:1:1", "two conditions"]),
        ("c;a;b\nx;2.710;0,5\ny;1,200;800", ["t.csv", "`2.710`, whose mark may"]),
        ("", ["t.csv", "2 to 200 algorithms"]),
    ] {
        lab.write("t.csv", table);
        lab.fails("stats t.csv", &parts);
    }
}

#[test]
fn a_script_answers_for_a_name_in_either_spelling() {
    let lab = Lab::new();
    lab.write("t.kdl", "sequence { caf\u{e9}; cafe\u{301} }");
    lab.write("s.json", "{\"ticks\": 1, \"actions\": {\"cafe\u{301}\": \"SF\"}}");
    assert_says(&lab.run("trace t.kdl --script s.json"), &["caf\u{e9}=S", "caf\u{e9}=F"]);
}

#[test]
fn what_a_word_processor_has_put_in_is_named() {
    let lab = Lab::new();
    let xml = |node| format!("<root><BehaviorTree ID=\"a\">{node}</BehaviorTree></root>");
    for (name, text, cause) in [
        ("t.kdl", "fail _note=“hi”".to_owned(), "curly"),
        ("t.json", "{“name”: “fail”}".to_owned(), "curly"),
        ("t.json", "{\"name\":\u{a0}\"fail\"}".to_owned(), "no-break"),
        ("t.toml", "[world]\nmap = “small”".to_owned(), "curly"),
        ("t.xml", xml("<Sleep\u{a0}msec=\"100\"/>"), "no-break"),
        ("t.xml", xml("<Sleep msec=“100”/>"), "curly"),
    ] {
        lab.write(name, &text);
        lab.fails(&format!("check {name}"), &[name, cause]);
    }
    lab.write("t.kdl", "fail _note=\"say “hi”\"");
    lab.run("check t.kdl");
}

#[test]
fn a_run_folder_resumes_and_reports_in_every_form() {
    let lab = Lab::new();
    let short = "--set evolution.generations=2 --set evolution.final_trials=2";
    lab.run(&format!("evolve --out run {short} --set world.trial_seconds=1"));
    let names = ["checkpoint.json", "experiment.toml", "start.kdl", "report.json"];
    let (texts, best) =
        (names.map(|name| lab.read(&format!("run/{name}"))), lab.read("run/best.kdl"));
    for form in 0..forms("").len() {
        for (name, text) in names.iter().zip(&texts) {
            fs::write(lab.path("run").join(name), &forms(text)[form]).unwrap();
        }
        _ = fs::remove_file(lab.path("run/.lock"));
        lab.run("report run");
        assert_eq!(lab.json("evolve --out run --resume")["resumed_from"], 2);
        assert_eq!(lab.read("run/best.kdl"), best);
    }
}

#[test]
fn input_past_a_limit_is_refused_with_that_limit() {
    let lab = Lab::new();
    let numbered = |count, line: &dyn Fn(usize) -> String| String::from_iter((0..count).map(line));
    lab.write("wide.kdl", &format!("sequence {{\n{}}}", "a\n".repeat(1000)));
    let leaves = "<a/>".repeat(40_000);
    for n in 0..3 {
        let tree = format!("<BehaviorTree ID='t{n}'><Sequence>{leaves}</Sequence></BehaviorTree>");
        lab.write(&format!("{n}.xml"), &format!("<root>{tree}</root>"));
    }
    let includes =
        format!("<root>{}</root>", numbered(3, &|n| format!("<include path='{n}.xml'/>")));
    let starts = format!("[evolution]\nstart = [{}]", "'wide.kdl',".repeat(1001));
    let keys = numbered(4097, &|n| format!("key k{n}\n"));
    let script = r#"{"ticks": 100000, "actions": {"a": "S"}}"#.to_owned();
    let json = |items: String| format!("{{\"name\":\"a\",\"arguments\":[{items}1]}}");
    let cases = [
        ("f.kdl", format!("sequence {{ {} }}", "fail;".repeat(100_000)), "check", "100000 nodes"),
        ("f.kdl", numbered(1001, &|n| format!("tree t{n}\n")), "check", "1000 trees"),
        ("f.kdl", format!("a{}\n", " 1".repeat(200)).repeat(5001), "check", "1000000 values"),
        ("f.kdl", "//\n".repeat(1_000_001), "check", "1000000 comments"),
        ("f.kdl", "(".repeat(200_000), "check", "128 KiB"),
        ("f.json", json("1,".repeat(2_000_000)), "check", "1000000 values"),
        ("f.xml", includes, "check", "includes come to more than 100000 nodes"),
        ("f.toml", "a=[".repeat(200_000), "check", "512 KiB"),
        ("f.toml", starts, "check", "1000 trees"),
        ("f.toml", format!("[world]\nmap = [{}]", "'large',".repeat(101)), "check", "100 maps"),
        ("f.kdl", keys, "check wide.kdl --library", "4096 keys"),
        ("f.json", script, "trace wide.kdl --script", "500000 calls"),
        ("f.csv", "1\n".repeat(1_000_001), "stats", "1000000 rows"),
        ("f.csv", ",".repeat(20_000), "learn", "16384 cells"),
    ];
    for (name, text, command, limit) in cases {
        lab.write(name, &text);
        lab.fails(&format!("{command} {name}"), &[name, limit]);
    }
}
