//! BehaviorTree.CPP XML as people write it, and diagrams.

use std::fs;

use bt_chromosome::{Diagnostic, Diagnostics, Document, Format, Library, Source};

use crate::{assert_says, document, reread};

fn parse(xml: &str) -> Result<Document, Diagnostic> {
    Document::parse(&Source::new("t.xml", xml), Format::Xml)
}

fn file(root: &str, body: &str) -> Document {
    parse(&format!("<root {root}>\n<BehaviorTree ID='main'>\n{body}</BehaviorTree></root>"))
        .unwrap()
}

fn v4(body: &str) -> Document {
    file("BTCPP_format='4'", body)
}

fn xml(document: &Document) -> String {
    document.to_text(Format::Xml).unwrap()
}

/// Also checks that the export settles, by way of KDL.
#[track_caller]
fn reads_as(document: Document, kdl: &str) {
    let root = document.trees()[0].root().unwrap().to_string();
    assert_eq!(root.replace("    ", "").replace('\n', " "), kdl);
    let again = parse(&xml(&document.to_string().parse().unwrap())).unwrap();
    assert_eq!(xml(&again), xml(&document));
}

fn run_error(document: &Document) -> String {
    let tree = document.link().map_err(Diagnostics::from);
    tree.and_then(|tree| document.infer_library(|_| None).validate(&tree)).unwrap_err().to_string()
}

#[test]
fn a_kind_is_a_tag_or_the_id_of_a_generic_tag() {
    let document = v4(
        "<Control ID='Fallback'><Decorator ID='Inverter'><Condition ID='Near'/></Decorator><Go to='{goal}' speed='1.50'/></Control>",
    );
    assert_says(xml(&document), &["<Near/>", "<Condition ID=\"Near\"/>"]);
    reads_as(document, r#"selector { invert { Near } Go to="{goal}" speed="1.50" }"#);
}

#[test]
fn old_spellings_become_new_ones() {
    let old = |body, kdl| reads_as(file("", body), kdl);
    old("<Parallel threshold='1'><A/></Parallel>", "parallel success=1 failure=-1 { A }");
    old("<Parallel success_threshold='1'><A/></Parallel>", "parallel success=1 { A }");
    let retry = "<RetryUntilSuccesful num_attempts='2'><A x='${k}'/></RetryUntilSuccesful>";
    old(retry, r#"retry 2 { A x="{k}" }"#);
    old("<SequenceStar><A/></SequenceStar>", "memory_sequence yields=#true { A }");
}

#[test]
fn a_bare_subtree_port_is_a_key_in_version_3_and_a_literal_in_version_4() {
    let subtree = "<SubTree ID='s' goal='home'/>";
    reads_as(v4(subtree), "subtree s goal=home");
    reads_as(file("BTCPP_format='3'", subtree), r#"subtree s goal="{home}""#);
    let revealed = file("", "<SubTree ID='s' goal='home' _autoremap='true'/>");
    reads_as(revealed, "subtree s goal=home _autoremap=#true");
    assert_says(&file("", subtree).warnings()[0], &["as in version 3\n  --> t.xml:3:1"]);
}

#[test]
fn a_subtree_gets_its_ports() {
    let document = v4(
        "<SubTree ID='go home' goal='home'/></BehaviorTree><BehaviorTree ID='go home'><Go to='{goal}' by='{@road}' via='{=}'/>",
    );
    let linked = document.link().unwrap().to_string();
    assert_eq!(linked, r#"Go to=home by="{@road}" via="{go home#1/via}""#);
}

#[test]
fn times_are_in_milliseconds_and_a_timeout_of_zero_is_none() {
    let endless = v4("<Timeout msec='0'><Sleep msec='250'/></Timeout>");
    reads_as(endless, "time_limit 1000000000.0 { wait 0.25 }");
    assert!(xml(&v4("<Timeout msec='0'><A/></Timeout>")).contains("msec=\"0\""));
    reads_as(
        v4("<Timeout msec='{patience}'><A/></Timeout>"),
        r#"time_limit "{patience}" unit=ms zero_is_off=#true { A }"#,
    );
}

#[test]
fn odd_attributes_are_read_with_a_located_warning() {
    let document =
        v4("<Parallel success_count=''>\n<A code='a && b < c &amp; &#233;'/></Parallel>");
    let line = |warning: &Diagnostic| warning.location().unwrap().line_and_column().unwrap().0;
    assert_eq!(Vec::from_iter(document.warnings().iter().map(line)), [4, 3]);
    reads_as(document, r#"parallel { A code="a && b < c & é" }"#);
}

#[test]
fn what_cannot_run_here_converts_and_is_refused_by_name() {
    let scripted = v4("<Sequence _while='on'><A/></Sequence>");
    assert!(xml(&scripted).contains("_while=\"on\"") && run_error(&scripted).contains("`_while`"));
    let skipped = "<SubTree ID='main2' _skipIf='x'/></BehaviorTree><BehaviorTree ID='main2'><A/>";
    assert_says(run_error(&v4(skipped)), &["`_skipIf`"]);
    assert!(run_error(&v4("<RoundRobin><A/><B/></RoundRobin>")).contains("`RoundRobin`"));
    let labelled = v4("<Sequence name='top' _skipIf='false' _collapsed='true'/>").link().unwrap();
    assert!(Library::new().validate(&labelled).is_ok() && labelled == "sequence".parse().unwrap());
}

#[test]
fn a_custom_node_with_one_of_our_names_stays_custom() {
    let document = v4("<wait seconds='1'/>");
    assert!(xml(&document).contains("<wait seconds=\"1\"/>"));
    reads_as(document, "xml.wait seconds=1");
}

#[test]
fn our_own_nodes_go_out_with_a_model_and_come_back_the_same() {
    let kdl = r#"
        random_selector {
            guard near within=2.0 abort=both not=#true { service scan interval=0.5 { subtree rest time=3 } }
            cooldown 1.5 weight=2 { switch mood { wait 0.0005; interrupt; time_limit 0 { fail } } }
            say_it 1 name="<b>&\"\n"
        }
        tree rest time=1 { wait $time }"#;
    let document: Document = kdl.parse().unwrap();
    let text = xml(&document);
    let back = parse(&text).unwrap();
    assert_eq!((back.link().unwrap(), xml(&back)), (document.link().unwrap(), text.clone()));
    let model = text.split("<TreeNodesModel>").nth(1).unwrap();
    assert_says(model, &["<Decorator ID=\"btlab_guard\">", "<Control ID=\"btlab_switch\">"]);
    assert_says(model, &["<Action ID=\"say_it\"", "name=\"within\""]);
    let changed = xml(&kdl.replace("1.5", "2.5").parse().unwrap());
    assert_eq!(text.lines().zip(changed.lines()).filter(|(old, new)| old != new).count(), 1);
}

#[test]
fn includes_are_relative_to_their_file_and_may_repeat_but_not_loop() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, includes: &[&str], body: &str| {
        let includes =
            String::from_iter(includes.iter().map(|path| format!("<include path='{path}'/>")));
        let id = name.trim_start_matches("in/");
        let text = format!(
            "<root BTCPP_format='4'>{includes}<BehaviorTree ID='{id}'>{body}</BehaviorTree></root>"
        );
        fs::write(folder.path().join(format!("{name}.xml")), text).unwrap();
    };
    fs::create_dir(folder.path().join("in")).unwrap();
    write("a", &["in/b.xml", "c.xml", "gone.xml"], "<SubTree ID='b'/>");
    write("in/b", &["../c.xml"], "<SubTree ID='c'/>");
    write("c", &[], "<AlwaysSuccess/>");
    let document = Document::read(folder.path().join("a.xml")).unwrap();
    assert_eq!(document.warnings().len(), 1);
    assert_says(document.warnings()[0].message(), &["gone.xml"]);
    assert_eq!(reread(&document, Format::Xml).link().unwrap().to_string(), "succeed");

    write("c", &["a.xml"], "<AlwaysSuccess/>");
    assert_says(Document::read(folder.path().join("a.xml")).unwrap_err(), &["includes itself"]);
}

#[test]
fn a_declared_encoding_is_read_and_no_other_is_guessed() {
    let file = tempfile::NamedTempFile::with_suffix(".xml").unwrap();
    let read = |bytes: Vec<u8>| fs::write(&file, bytes).map(|()| Document::read(&file)).unwrap();
    let text = "<root>\r\n<BehaviorTree><Say what='é'/></BehaviorTree></root>";
    let declared = format!("\n<?xml version='1.0' encoding='ISO-8859-1'?>{text}");
    let latin = |text: &str| Vec::from_iter(text.chars().map(|character| character as u8));
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    // Editors often save a file as UTF-8 and leave its declaration as it was.
    for bytes in [latin(&declared), declared.into(), utf16] {
        assert_eq!(read(bytes).unwrap().link().unwrap().to_string(), "Say what=é");
    }
    assert_says(read(latin(text)).unwrap_err(), &[":2:26", "save it as UTF-8"]);
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let deep = format!("<root><BehaviorTree>{}", "<Inverter>".repeat(100_000));
    for (text, cause) in [
        ("<root/>", "holds no tree"),
        ("<root><BehaviorTree><Sequence></Fallback></BehaviorTree></root>", "Sequence"),
        ("", "holds no tree"),
        ("<root>\n<BehaviorTree><A></BehaviorTree></root>", "t.xml:2:"),
        ("<root>\n<BehaviorTree>", "never closed"),
        ("<root><BehaviorTree><Action/></BehaviorTree></root>", "needs an `ID`"),
        ("<root BTCPP_format='5'/>", "versions 3 and 4"),
        ("<!DOCTYPE r [<!ENTITY a 'b'>]><root/>", "entities"),
        (&deep, "256 nodes deep"),
    ] {
        assert_says(parse(text).unwrap_err(), &[cause]);
    }
}

#[test]
fn diagrams_keep_text_as_text() {
    let draw = |format| document(r#"sequence { say "<b>\"]" }"#).to_text(format).unwrap();
    let dot = [r#"t0n1 [label="say \"<b>\\\"]\"", style=rounded]"#, "t0n0 -> t0n1"];
    assert_says(draw(Format::Dot), &dot);
    let mermaid = [r#"t0n1(["say #34;#60;b#62;#92;#34;#93;#34;"])"#, "t0n0 --> t0n1"];
    assert_says(draw(Format::Mermaid), &mermaid);
}

fn linked_leaves(main: &str, others: &str) -> Vec<String> {
    let text = format!(
        "<root BTCPP_format='4' main_tree_to_execute='main'>
         <BehaviorTree ID='main'><Sequence>{main}</Sequence></BehaviorTree>{others}</root>"
    );
    let tree = parse(&text).unwrap().link().unwrap();
    tree.root().children().iter().map(|leaf| leaf.to_string().replace('"', "")).collect()
}

#[test]
fn each_use_of_a_subtree_has_its_own_keys_unless_it_shares_them() {
    let uses = "<SubTree ID='S'/><SubTree ID='S' a='{x}'/><SubTree ID='S' _autoremap='true'/>";
    assert_eq!(
        linked_leaves(uses, "<BehaviorTree ID='S'><Go a='{=}' b='{@all}'/></BehaviorTree>"),
        ["Go a={S#2/a} b={@all}", "Go a={x} b={@all}", "Go a={a} b={@all}"]
    );
}

#[test]
fn a_tree_can_be_used_by_its_bare_name_and_numbers_run_however_they_are_spelt() {
    let others = "<BehaviorTree ID='S'><Go a='0.50' b='1e-3' c='007' d='1.2.3'/></BehaviorTree>";
    assert_eq!(linked_leaves("<S/>", others), ["Go a=0.5 b=0.001 c=007 d=1.2.3"]);
}

#[test]
fn a_slip_in_a_built_in_node_gets_a_warning() {
    let warning = |body| v4(body).warnings()[0].to_string();
    assert!(warning("<Sleep msec='1s'/>").contains("a plain whole number for `msec`"));
    assert!(warning("<Sequnce><A/></Sequnce>").contains("did you mean `Sequence`?"));
}

#[test]
fn a_missing_count_is_no_limit_and_gets_a_warning() {
    let document = v4("<Repeat num_cyles='3'><A/></Repeat>");
    assert!(document.warnings()[0].to_string().contains("`Repeat` has no `num_cycles`"));
    assert_eq!(parse(&xml(&document)).unwrap().trees(), document.trees());
    reads_as(document, "repeat -1 num_cyles=3 { A }");
}

#[test]
fn what_is_written_can_be_read() {
    assert_eq!(reread(&document(""), Format::Xml).link().unwrap(), crate::tree("fail"));
    assert_says(
        document("\"say it\"").to_text(Format::Xml).unwrap_err(),
        &["refuses the id `say it`"],
    );
    let error = document("invert {\nsubtree\n}").to_text(Format::Xml).unwrap_err();
    assert_says(error, &["needs the name of a tree", "2:1"]);
}

#[test]
fn an_export_says_what_only_our_rules_imply() {
    let library: Library = "key home; action shout { integer loudness positional=#true }; action go { key to home; float pace default=1 }"
        .parse()
        .unwrap();
    let kdl =
        r#"sequence { shout 3; selector; subtree on }; tree on pace=2 { go to=home pace=$pace }"#;
    let text = document(kdl).to_xml(&library).unwrap();
    assert_says(
        &text,
        &[r#"<shout loudness="3"/>"#, "<AlwaysFailure", r#"to="{home}""#, r#"pace="2""#],
    );
    let back = parse(&text).unwrap().link_for(&library).unwrap();
    assert_eq!(back, crate::tree("sequence { shout loudness=3; fail; go to=home pace=2 }"));
}

#[test]
fn a_model_gives_ports_their_types_and_defaults_and_a_palette_is_a_library() {
    let model =
        "<TreeNodesModel><Action ID='Say'><input_port name='text' type='std::string'/></Action>
        <SubTree ID='S'><input_port name='pace' default='2'/></SubTree></TreeNodesModel>";
    let others =
        format!("<BehaviorTree ID='S'><Go speed='{{pace}}' by='{{road}}'/></BehaviorTree>{model}");
    assert_eq!(
        linked_leaves("<SubTree ID='S' _autoremap='True'/>", &others)[0].split(' ').next_back(),
        Some("by={road}")
    );
    assert_says(&linked_leaves("<SubTree ID='S'/>", &others)[0], &["speed=2"]);
    let palette = Source::new("palette.xml", &format!("<root BTCPP_format='4'>{model}</root>"));
    let library = Library::parse(&palette, Format::Xml).unwrap();
    let tree =
        v4("<Sequence><Say text='1.10'/><Say text='12'/></Sequence>").link_for(&library).unwrap();
    assert_eq!(tree, crate::tree(r#"sequence { Say text="1.10"; Say text="12" }"#));
    library.validate(&tree).unwrap();
    assert_says(run_error(&v4("<Script code='a := 1'/>")), &["`Script`"]);
}

#[test]
fn the_later_of_two_included_trees_counts_and_a_missing_one_is_found_beside_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &str| {
        fs::write(folder.path().join(name), format!("<root BTCPP_format='4'>{content}</root>"))
            .unwrap()
    };
    write("first.xml", "<BehaviorTree ID='meal'><Bread/></BehaviorTree>");
    write("second.xml", "<BehaviorTree ID='meal'><Soup/></BehaviorTree>");
    write("palette.xml", "<TreeNodesModel><Action ID='Soup'/></TreeNodesModel>");
    write("beside.xml", "<BehaviorTree ID='nap'><Doze/></BehaviorTree>");
    let includes =
        ["first", "second", "palette"].map(|name| format!("<include path='{name}.xml'/>")).concat();
    write(
        "main.xml",
        &format!(
            "{includes}<BehaviorTree ID='day'><Sequence><SubTree ID='meal'/><SubTree ID='nap'/></Sequence></BehaviorTree>"
        ),
    );
    let linked = Document::read(folder.path().join("main.xml")).unwrap().link().unwrap();
    assert_eq!(linked, crate::tree("sequence { Soup; Doze }"));
}

#[test]
fn a_model_without_trees_gets_none_but_the_empty_tree_is_written_as_a_failure() {
    let model = "<root><TreeNodesModel><Action ID='Shoot'/></TreeNodesModel></root>";
    assert_eq!(parse(&xml(&parse(model).unwrap())).unwrap().trees(), []);
    assert_says(xml(&document("")), &["<AlwaysFailure/>"]);
}
