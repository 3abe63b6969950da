//! Case bases as JSON and as CSV.

use bt_imitate::chromosome::Source;
use bt_imitate::{Attribute, CaseBase};
use proptest::prelude::*;

use crate::cases;

const FIRST_VERSION: &str = include_str!("../data/cases-v1.json");

fn two() -> CaseBase {
    cases([([1.5, 2.0], 0), ([3.0, -4.25], 1)])
}

#[test]
fn first_version_of_the_format_opens() {
    let mut expected = two();
    expected.set_neighbours(3).unwrap();
    expected.set_weight("x0", 2.0).unwrap();
    assert_eq!(CaseBase::from_json(&Source::new("c", FIRST_VERSION)).unwrap(), expected);
}

#[test]
fn faulty_json_is_refused_with_its_cause() {
    for (old, new, cause) in [
        ("\"version\": 1", "\"version\": 2", "version 2"),
        ("\"neighbours\": 3", "\"neighbours\": 0", "from 1 to 256"),
        ("\"weight\":2.0", "\"weight\":-1", "weight of `x0`"),
        ("\"x1\"", "\"X0\"", "two attributes"),
        ("[3.0,-4.25]", "[3.0]", "case 2: a situation needs"),
        ("],\"flee\"]", "],\"fly\"]", "case 2: unknown action `fly`"),
        ("1.5", "\"many\"", "c.json:10:"),
    ] {
        let source = Source::new("c.json", &FIRST_VERSION.replace(old, new));
        let error = CaseBase::from_json(&source).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("c.json"), "{error}");
    }
}

#[test]
fn table_reads_alike_however_a_spreadsheet_has_saved_it() {
    for text in [
        "x0,x1,action\n1.5,2,fight\n3,-4.25,flee",
        "\u{feff}Action,X1,note,X0\r\nfight,2,first,1.5\r\n\r\nflee,-4.25,,3\r\n,,,\r\n",
        "My lesson\nx0;x1;action\n1,5;2;fight\n3;-4,25;flee\n",
        "x0\tx1\taction\n 1.5\t2e0\t\"fight\"\n3\t-4.25\tflee \n",
    ] {
        let mut read = two().without_cases();
        read.add_csv(&Source::decode("c", text.as_bytes()).unwrap()).unwrap();
        assert_eq!(read, two(), "{text}");
    }
}

#[test]
fn table_alone_gives_attributes_ranges_and_actions() {
    let read = CaseBase::from_csv(&Source::new("c", &two().to_csv())).unwrap();
    let attributes = [Attribute::new("x0", [1.5, 3.0]), Attribute::new("x1", [-4.25, 2.0])];
    assert_eq!(read.attributes(), attributes);
    assert_eq!(read.actions(), ["fight", "flee"]);
    assert!(read.iter().eq(two().iter()));
}

#[test]
fn faulty_table_names_row_and_column_and_adds_nothing() {
    for (text, cause) in [
        ("x0,action\n1,fight", "row 1 has no column `x1`"),
        ("x0,x1,act\n1,2,fight", "row 1 has no column `action`"),
        ("x0,x1,x1,action\n1,2,3,fight", "more than one column `x1`"),
        (
            "x0,x1,action\n1,2,fight\n\n1,2,figth",
            "row 4, column `action` is the unknown action `figth`",
        ),
        ("x0,x1,action\n1,2,fight\n1,lots,flee", "row 3, column `x1` must be a number, not `lots`"),
        ("x0,x1,action\nNaN,2,fight", "row 2, column `x0` must be a number"),
        ("x0,x1,action\n,2,fight", "row 2, column `x0` has no value"),
        ("x0,x1,action\n1,5,2,fight", "row 2 has 4 cells for 3 columns"),
        ("", "the table is empty"),
    ] {
        let mut kept = two();
        let error = kept.add_csv(&Source::new("c.csv", text)).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("c.csv"), "{error}");
        assert_eq!(kept, two());
    }
}

fn first_values(table: &str) -> Result<Vec<f64>, String> {
    let cases = CaseBase::from_csv(&Source::new("c", table)).map_err(|error| error.to_string())?;
    Ok(cases.iter().map(|(situation, _)| situation[0]).collect())
}

#[test]
fn mark_before_three_digits_begins_decimals_only_where_the_table_shows_it() {
    let table = |mark: &str, cells: [&str; 2]| {
        first_values(&format!("0.5\ngold{mark}action\n{}{mark}a\n{}{mark}1.5", cells[0], cells[1]))
    };
    for (mark, cells, values) in [
        (",", ["1.187", "990"], [1.187, 990.0]),
        (";", ["1,187", "990"], [1.187, 990.0]),
        ("\t", ["1.187", "0.5"], [1.187, 0.5]),
        ("\t", ["1,187", "2,50"], [1.187, 2.5]),
        ("\t", ["1.1870", "990"], [1.187, 990.0]),
        (",", ["\"1,5\"", "990"], [1.5, 990.0]),
    ] {
        assert_eq!(table(mark, cells), Ok(values.into()), "{cells:?}");
    }
    for (mark, cells) in [
        ("\t", ["1.187", "990"]),
        ("\t", ["1,187", "990"]),
        (";", ["1.187", "990"]),
        (",", ["1.187", "\"2,5\""]),
        (",", ["\"1,187\"", "990"]),
        (";", ["1.187,5", "990"]),
        (";", ["1\u{a0}187", "990"]),
        ("\t", ["1'187'000", "990"]),
    ] {
        let error = table(mark, cells).unwrap_err();
        let parts = ["c:3:1", cells[0].trim_matches('"'), "thousands"];
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn margins_and_totals_are_no_cases() {
    assert_eq!(first_values(",,,\n,,x,action\n,,1,a\n,,2,b"), Ok(vec![1.0, 2.0]));
    assert_eq!(first_values(",x,action\n0,1,a\n1,2,b\nTotal,3,\nMean,1.5,"), Ok(vec![1.0, 2.0]));
    assert_eq!(first_values("action,x\nsum,1\nb,2\nsum,3"), Ok(vec![1.0, 2.0, 3.0]));
    assert!(first_values("action,x\na,1\nb,2\nTotal,3").unwrap_err().contains("row of totals"));
}

#[test]
fn composed_and_decomposed_accents_give_one_name() {
    let (composed, decomposed) = ("caf\u{e9}", "cafe\u{301}");
    let table = Source::new("c", &format!("{decomposed},action\n1,{composed}\n2,{decomposed}"));
    assert_eq!(CaseBase::from_csv(&table).unwrap().actions(), [composed]);
    for name in [composed, decomposed] {
        let mut cases = CaseBase::new([Attribute::new(name, [0.0, 1.0])], [name]).unwrap();
        cases.add_csv(&table).unwrap();
        cases.set_weight(composed, 2.0).unwrap();
        assert_eq!((cases.add_action(decomposed), cases.len()), (Ok(0), 2));
    }
}

#[test]
fn stored_cases_with_both_spellings_of_a_name_open_whole() {
    let text = FIRST_VERSION.replace("fight", "caf\u{e9}").replace("flee", "cafe\u{301}");
    let text = text.replace("x0", "\u{e9}").replace("x1", "e\u{301}");
    let cases = CaseBase::from_json(&Source::new("c", &text)).unwrap();
    assert_eq!(cases.actions(), ["caf\u{e9}", "rest"]);
    assert!(cases.attributes().iter().map(Attribute::name).eq(["\u{e9}", "e\u{301}_2"]));
    assert!(cases.iter().eq([(&[1.5, 2.0][..], 0), (&[3.0, -4.25][..], 0)]));
}

#[test]
fn files_of_both_formats_can_be_added_to() {
    let folder = tempfile::tempdir().unwrap();
    let [json, csv] = ["a.json", "b.csv"].map(|name| folder.path().join(name));
    [&json, &csv].iter().for_each(|path| two().save(path).unwrap());
    let mut all = CaseBase::read(&json).unwrap();
    [&csv, &json].iter().for_each(|path| all.add_file(path).unwrap());
    all.save(&json).unwrap();
    assert!(CaseBase::read(&json).unwrap().iter().eq(two().iter().cycle().take(6)));
}

proptest! {
    #[test]
    fn any_names_and_values_come_back_exactly(
        names in prop::collection::vec("[-=+@'\",;a1 é]{1,4}", 4),
        rows in prop::collection::vec((prop::array::uniform2(any::<f64>()), 0..2_usize), 0..20),
    ) {
        let attributes = names[..2].iter().map(|name| Attribute::new(name, [0.1, 0.7]).with_weight(0.3));
        let empty = CaseBase::new(attributes, &names[2..]);
        prop_assume!(empty.is_ok());
        let (mut all, mut from_table) = (empty.clone().unwrap(), empty.unwrap());
        rows.iter().for_each(|(situation, action)| all.record(situation, *action).unwrap());
        prop_assert_eq!(&CaseBase::from_json(&Source::new("c", &all.to_json())).unwrap(), &all);
        from_table.add_csv(&Source::new("c", &all.to_csv())).unwrap();
        prop_assert_eq!(from_table, all);
    }
}

#[test]
fn saving_replaces_cases_and_no_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    for (name, other) in [("a.json", "{\"level\": \"cave\"}"), ("b.csv", "tree,score\nmine,12\n")] {
        let path = folder.path().join(name);
        [(); 2].iter().for_each(|()| two().save(&path).unwrap());
        std::fs::write(&path, other).unwrap();
        assert!(two().save(&path).unwrap_err().to_string().contains("holds no cases"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), other);
    }
}
