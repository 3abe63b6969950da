//! Mistakes that the macros find by themselves, and where their errors point.

use proc_macro2::TokenStream;

fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap()
}

#[track_caller]
fn assert_points_to(expanded: syn::Result<TokenStream>, place: &str, says: &str) {
    let error = expanded.unwrap_err();
    assert!(error.to_string().contains(says), "{error}");
    assert_eq!(error.span().source_text().as_deref(), Some(place), "{error}");
}

#[test]
fn a_mistake_among_the_nodes_is_an_error_at_its_place() {
    for (members, place, says) in [
        ("#[action] fn wait(&mut self) {}", "wait", "built-in node"),
        (
            r#"#[action] fn run(&self) {} #[action(name = "run")] fn jog(&self) {}"#,
            "jog",
            "declared twice",
        ),
        ("#[action(raeds(x))] fn run(&self) {}", "raeds", "`reads`"),
        ("#[action] fn run(&self, #[param(0..9)] speed: u8) {}", "0..9", "`..=`"),
        ("#[action] fn run(&self, _: u8) {}", "_", "needs a name"),
        ("#[condition] fn near(&self, frames: &mut u32) -> bool {}", "&mut u32", "no memory"),
        ("#[condition] fn near(&self, not: bool) -> bool {}", "not", "already"),
        ("#[action] fn run() {}", "run", "`&mut self`"),
        (
            "#[action] fn run(&self) {} #[exit(rnu)] fn stop(&self) {}",
            "rnu",
            "no action or decorator",
        ),
        (
            "#[action] fn run(&self) {} #[enter(run)] fn start(&self, pace: u8) {}",
            "pace",
            "no parameter",
        ),
    ] {
        let item = tokens(&format!("impl Game for Npc {{ {members} }}"));
        assert_points_to(crate::nodes::expand(tokens("Op"), item), place, says);
    }
    assert_points_to(crate::nodes::expand(tokens("Op"), tokens("impl Npc {}")), "Npc", "impl Game");
}

#[test]
fn a_mistake_in_a_derive_is_an_error_at_its_place() {
    assert_points_to(
        crate::choice::expand(tokens("enum Gait { Slow, Fast(u8) }")),
        "Fast(u8)",
        "no fields",
    );
    assert_points_to(
        crate::keys::expand(tokens("struct Npc { #[key(sensd)] life: f32 }")),
        "sensd",
        "`writable`",
    );
    assert_points_to(crate::record::expand(tokens("struct Score(f32);")), "Score", "named fields");
    assert_points_to(
        crate::stepped::expand(tokens(r#"role = "a""#), tokens("impl Stepped for Sea {}")),
        "Sea",
        "`fn measure",
    );
}

#[test]
fn the_reserved_names_are_those_that_a_library_refuses() {
    let is_refused =
        |name: &&str| format!("action {name}").parse::<bt_chromosome::Library>().is_err();
    let builtins = bt_chromosome::Builtin::all().iter().map(|builtin| builtin.signature().name());
    assert_eq!(
        Vec::from_iter(builtins.chain(["subtree"]).filter(is_refused)),
        crate::nodes::RESERVED_NODES
    );
}
