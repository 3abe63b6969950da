//! Writes the enum of nodes, its declarations and its binder.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Lit};

use super::{Field, Game, Method};
use crate::common::{limited, plain};

pub(super) fn expand(game: &Game) -> TokenStream {
    let Game { visibility, name, derives, .. } = game;
    let variants = game.nodes.iter().map(|node| {
        let (variant, about) = (node.variant(), &node.about);
        let (names, types): (Vec<_>, Vec<_>) =
            node.fields().map(|field| (field.binding(), &field.ty)).unzip();
        if names.is_empty() {
            quote!(#[doc = #about] #variant)
        } else {
            quote!(#[doc = #about] #variant { #(#names: #types),* })
        }
    });
    let (rests, named): (Vec<_>, Vec<_>) = game.nodes.iter().partition(|node| node.is_rest);
    let (specs, arms) = (
        named.iter().map(|node| node_spec(game, node)),
        named.iter().chain(&rests).map(|node| binder_arm(node)),
    );
    let keys = game.blackboard.as_ref().map_or(
        quote!(&[]),
        |(ty, _)| quote_spanned!(ty.span()=> <#ty as ::bt_derive::Keys>::KEYS),
    );
    let plain_keys = game.plain_keys.iter().map(plain);
    let primitives = game.primitives.as_ref().map_or(quote!(""), |text| quote!(#text));
    let (declared, error) =
        (quote!(::bt_derive::declared), quote!(::bt_derive::runtime::file::BindError));
    quote! {
        /// The game's nodes, as a compiled tree holds them.
        #[derive(::core::clone::Clone, ::core::fmt::Debug, #(#derives),*)]
        #[allow(missing_docs, private_interfaces, clippy::empty_docs, clippy::enum_variant_names)]
        #visibility enum #name {
            #(#variants),*
        }

        #[allow(clippy::unnecessary_cast)]
        impl #declared::Declared for #name {
            const NODES: &'static [#declared::NodeSpec] = &[#(#specs),*];
            const KEYS: &'static [#declared::KeySpec] = #keys;
            const PLAIN_KEYS: &'static [&'static str] = &[#(#plain_keys),*];
            const PRIMITIVES: &'static str = #primitives;

            fn from_given(given: #declared::Given<'_>) -> ::core::result::Result<Self, #error> {
                match given.head() {
                    #(#arms)*
                    _ => ::core::result::Result::Err(#error::Unknown),
                }
            }

            fn cell() -> &'static #declared::LibraryCell {
                static CELL: #declared::LibraryCell = #declared::LibraryCell::new();
                &CELL
            }
        }

        // This has the declarations checked, even if nothing uses them.
        const _: (&[#declared::NodeSpec], &[#declared::KeySpec]) = (<#name as #declared::Declared>::NODES, <#name as #declared::Declared>::KEYS);
    }
}

fn role(node: &Method) -> TokenStream {
    let variant = format_ident!("{}{}", node.mark[..1].to_uppercase(), node.mark[1..]);
    quote!(::bt_derive::runtime::NodeRole::#variant)
}

fn node_spec(game: &Game, node: &Method) -> TokenStream {
    let (name, role, about) = (&node.name, role(node), &node.about);
    let params = node.fields().filter(|field| field.source.is_none()).map(param_spec);
    let uses = node.uses.iter().map(|(how, key)| {
        let (name, is_it) = (plain(key), |other: &Ident| plain(other) == plain(key));
        if game.plain_keys.iter().any(is_it)
            || node.fields().any(|field| field.names_key && is_it(&field.ident))
        {
            return quote!((#how, #name));
        }
        quote_spanned!(key.span()=> (#how, ::bt_derive::declared::typed_key(Self::KEYS, #name)))
    });
    quote!(::bt_derive::declared::NodeSpec { name: #name, role: #role, about: #about, params: &[#(#params),*], uses: &[#(#uses),*] })
}

fn kind(field: &Field) -> TokenStream {
    let ty = &field.ty;
    limited(quote_spanned!(ty.span()=> <#ty as ::bt_derive::Parameter>::KIND), field.range.as_ref())
}

fn param_spec(field: &Field) -> TokenStream {
    let (name, kind, default, is_positional) =
        (plain(&field.ident), kind(field), default(field), field.is_positional);
    let names_key = if field.names_key {
        quote_spanned!(field.ty.span()=> ::bt_derive::declared::names_key(#kind))
    } else {
        quote!(false)
    };
    quote!(::bt_derive::declared::ParamSpec { name: #name, kind: #kind, default: #default, is_positional: #is_positional, names_key: #names_key })
}

/// A default is a literal, or a variant of a choice.
fn default(field: &Field) -> TokenStream {
    let Some(default) = &field.default else { return quote!(::core::option::Option::None) };
    let (kind, ty) = (kind(field), &field.ty);
    let unsigned = if let Expr::Unary(negated) = default { &*negated.expr } else { default };
    let literal = match if let Expr::Lit(literal) = unsigned { Some(&literal.lit) } else { None } {
        Some(Lit::Bool(_)) => quote!(::bt_derive::Literal::Boolean(#default)),
        Some(Lit::Int(_)) => quote!(::bt_derive::Literal::Integer(#default)),
        Some(Lit::Float(_)) => quote!(::bt_derive::Literal::Float(#default)),
        Some(_) => quote!(::bt_derive::Literal::Text(#default)),
        None => {
            quote_spanned!(default.span()=> ::bt_derive::declared::word(#kind, ::core::convert::identity::<#ty>(#default) as usize))
        }
    };
    quote_spanned!(default.span()=> ::core::option::Option::Some(::bt_derive::declared::fitting(#kind, #literal)))
}

fn binder_arm(node: &Method) -> TokenStream {
    let (name, role, variant) = (&node.name, role(node), node.variant());
    let name = if node.is_rest { quote!(_) } else { quote!(#name) };
    let values = node.fields().map(|field| {
        let (binding, name, default) = (field.binding(), plain(&field.ident), default(field));
        match &field.source {
            Some(function) => quote!(#binding: given.from_source(#function)?),
            None => quote!(#binding: given.value(#name, const { #default })?),
        }
    });
    quote!((#name, #role) => ::core::result::Result::Ok(Self::#variant { #(#values),* }),)
}
