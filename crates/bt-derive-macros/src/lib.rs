//! The procedural macros of `bt-derive`. Depend on that crate, whose front page shows them in use.

mod choice;
mod common;
mod keys;
mod nodes;
mod record;
mod stepped;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

/// Declares a game's nodes on the methods of its `impl Game`, and completes that impl.
///
/// `#[nodes(Op)]` makes the enum `Op`, with a variant for each marked method, and implements `Nodes` for it. The marked methods
/// become ordinary methods of the type. One that ends in `;` in the place of a body stands for a method that the type has already.
///
/// | After the enum's visibility and name | Meaning |
/// | --- | --- |
/// | `blackboard` | The type itself has `#[derive(Keys)]`. Otherwise mark a method that returns `&mut` such a struct with `#[blackboard]` |
/// | `keys(a, b)` | Keys without a type, for the lists below. One that no node writes counts as sensed |
/// | `primitives = "…"` | The library's `mapped` and `generated`, as KDL. Without them, evolution may add all nodes |
/// | `derive(Copy)` | What the enum derives besides `Clone` and `Debug` |
///
/// | Mark | The method's further arguments | It returns |
/// | --- | --- | --- |
/// | `#[condition]` | | `bool` |
/// | `#[action]` | `&mut Memory` | `Status`, `bool` or nothing |
/// | `#[decorator]` | `&mut Memory` | `Directive` or nothing, before each tick of its child |
/// | `#[service]` | | Nothing |
/// | `#[chooser]` | `children: usize` | `Option<usize>` |
/// | `#[scorer]` | `child: usize` | `f32` |
/// | `#[enter(node, …)]` | `&mut Memory` | Nothing |
/// | `#[exit(node, …)]` | `&mut Memory`, `Exit` | Nothing |
/// | `#[conclude(node, …)]` | `&mut Memory`, `child: bool` | `bool` |
///
/// Each of those arguments may be left out, and every other argument is a parameter. The last three marks are for methods that go
/// with other nodes, and that may take those nodes' parameters by name.
///
/// A node's mark may hold `name = "…"`, and the keys or parameters that it `reads(…)`, `writes(…)`, `clears(…)` and `tests(…)`.
/// With `rest`, the method gets all nodes of its role that the game adds to the library at run time.
///
/// `#[param(…)]` on an argument may hold a range such as `0.5..=8.0`, `default = …`, `positional`, and `key` for a choice among keys.
/// `#[from_source(function)]` makes an argument the result of a function of the node's `Call`, and no parameter. A tree with such a
/// node cannot be loaded from a compiled file.
#[proc_macro_attribute]
pub fn nodes(options: TokenStream, item: TokenStream) -> TokenStream {
    finish(nodes::expand(options.into(), item.into()))
}

/// Completes an `impl Stepped` whose nodes are declared with [`macro@nodes`], and implements `World` for the type, which must be `Clone`.
///
/// `#[stepped(role = "ant")]` names the role. With `starter = …`, a type that is `Default` also becomes `Loadable`, with that
/// `Starter` and no settings.
///
/// In the place of `record`, write `fn measure(&self, episode: &Self::Episode) -> R`, where `R` has `#[derive(Record)]`. The impl may
/// also have `fn describe(&self, game: Description) -> Description` to add to the description, and `World`'s `host` and `lesson`.
#[proc_macro_attribute]
pub fn stepped(options: TokenStream, item: TokenStream) -> TokenStream {
    finish(stepped::expand(options.into(), item.into()))
}

/// Lets an enum without fields be the type of a parameter or a key. Its words are its variants in snake case, unless one has
/// `#[choice(name = "…")]`.
#[proc_macro_derive(Choice, attributes(choice))]
pub fn derive_choice(item: TokenStream) -> TokenStream {
    finish(choice::expand(item.into()))
}

/// Makes each field with `#[key]` a typed key. The mark may hold a range such as `0.0..=100.0`, which evolution draws comparisons
/// from, and `writable` if evolution may add nodes that set the key.
#[proc_macro_derive(Keys, attributes(key))]
pub fn derive_keys(item: TokenStream) -> TokenStream {
    finish(keys::expand(item.into()))
}

/// Makes each field of a struct a measure of that name.
#[proc_macro_derive(Record)]
pub fn derive_record(item: TokenStream) -> TokenStream {
    finish(record::expand(item.into()))
}

fn finish(expanded: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}
