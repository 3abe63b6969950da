use bt_chromosome::Tree;

pub(crate) fn tree(text: &str) -> Tree {
    text.parse().unwrap()
}
