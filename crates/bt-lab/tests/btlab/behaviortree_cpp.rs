//! Holds `btlab` to BehaviorTree.CPP: the calls that it makes, and the files that people wrote for it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::{Lab, assert_says, corpus, files_in};

/// The calls in the data were recorded from BehaviorTree.CPP 4.10.0.
#[test]
fn trace_makes_the_same_calls_on_230_random_trees() {
    let lab = Lab::new();
    let files = [
        include_str!("../data/btcpp-traces.jsonl"),
        include_str!("../data/btcpp-traces-more.jsonl"),
    ];
    let cases = files.into_iter().flat_map(str::lines);
    assert_eq!(cases.clone().count(), 230);
    for case in cases.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        lab.write("tree.xml", case["xml"].as_str().unwrap());
        lab.write("script.json", &case["script"].to_string());
        let trace = lab.json("trace tree.xml --script script.json");
        assert_eq!(trace, case["expected"], "{}", case["name"]);
    }
}

/// Each element as its path of ids and its attributes, in the spellings of version 4. It is read with
/// another XML parser than ours.
fn facts(xml: &str) -> BTreeSet<String> {
    fn name(element: roxmltree::Node<'_, '_>) -> String {
        let (tag, id) = (element.tag_name().name(), element.attribute("ID"));
        let in_tree = element.ancestors().skip(1).any(|above| above.has_tag_name("BehaviorTree"));
        let place = element.prev_siblings().filter(|node| in_tree && node.is_element()).count();
        let name = match tag {
            "Action" | "Condition" | "Control" | "Decorator" if in_tree => id.unwrap().to_owned(),
            "BehaviorTree" => id.unwrap_or("main").to_owned(),
            _ => format!("{tag}{}", id.unwrap_or("")),
        };
        let name =
            name.replace("SequenceStar", "SequenceWithMemory").replace("Succesful", "Successful");
        format!("{place}:{}", name.replace("SubTreePlus", "SubTree"))
    }
    let xml = xml.trim_start().replace(" && ", " &amp;&amp; ");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let mut facts = BTreeSet::new();
    let is_kept = |node: &roxmltree::Node| node.is_element() && !node.has_tag_name("include");
    for element in document.descendants().filter(is_kept) {
        let path = Vec::from_iter(element.ancestors().filter(|node| node.is_element()).map(name));
        let path = path.join("<");
        let braces = if element.has_tag_name("SubTree") { &['{', '}'][..] } else { &[] };
        for attribute in element.attributes() {
            let key = attribute.name().replace("_threshold", "_count");
            let value = attribute.value().trim_start_matches('$').trim_matches(braces);
            if key != "ID" && key != "BTCPP_format" {
                facts.insert(format!("{path} {key}={value}"));
            }
        }
        facts.insert(format!("{path} {}", element.text().unwrap_or("").trim()));
    }
    facts
}

#[test]
fn real_files_go_to_kdl_and_back_with_nothing_lost() {
    let Some(folder) = corpus("BTCPP_XML_DIR", "btcpp-xml") else { return };
    let mut converted = 0;
    let is_xml = |at: &PathBuf| at.extension().is_some_and(|end| end == "xml" || end == "btproj");
    for path in files_in(&folder).into_iter().filter(is_xml).map(|file| folder.join(file)) {
        let (lab, original) = (Lab::new(), std::fs::read_to_string(&path).unwrap());
        let first = lab.command("convert").arg(&path).arg("1.kdl").output().unwrap();
        if !first.status.success() {
            assert_says(&String::from_utf8_lossy(&first.stderr), &["holds no tree"]);
            assert!(!original.contains("<BehaviorTree"), "{path:?}");
            continue;
        }
        for files in ["1.kdl 1.xml", "1.xml 2.kdl", "2.kdl 2.xml"] {
            lab.run(&format!("convert {files}"));
        }
        assert_eq!(lab.read("1.xml"), lab.read("2.xml"), "{path:?}");
        let lost = Vec::from_iter(facts(&original).difference(&facts(&lab.read("1.xml"))).cloned());
        assert!(lost.is_empty(), "{path:?} lost {lost:#?}");
        converted += 1;
    }
    assert!(converted > 0);
}
