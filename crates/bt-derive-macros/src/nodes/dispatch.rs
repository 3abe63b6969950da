//! Writes the methods of `Game` that call the marked ones.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Ident, ItemImpl, parse_quote};

use super::method::Argument;
use super::{Game, Method};

pub(super) fn complete(item: &mut ItemImpl, game: &Game) {
    let has_memory = item
        .items
        .iter()
        .any(|member| matches!(member, syn::ImplItem::Type(ty) if ty.ident == "Memory"));
    if !has_memory {
        item.items.push(parse_quote!(
            type Memory = ();
        ));
    }
    let (name, runtime) = (&game.name, quote!(::bt_derive::runtime));
    item.items.push(parse_quote!(type Node = #name;));
    let (node, memory, extra) = (local("node"), local("memory"), local("extra"));
    let with_memory = quote!(#memory: &mut Self::Memory);
    // For each mark: the method of `Game`, its further arguments, its result, and what a node of another role gets.
    let methods = [
        ("condition", quote!(check), quote!(), quote!(bool), quote!(false)),
        (
            "action",
            quote!(tick),
            quote!(#with_memory),
            quote!(#runtime::Status),
            quote!(#runtime::Status::Failure),
        ),
        (
            "decorator",
            quote!(supervise),
            quote!(#with_memory),
            quote!(#runtime::Directive),
            quote!(#runtime::Directive::Continue),
        ),
        ("service", quote!(serve), quote!(), quote!(()), quote!({})),
        (
            "chooser",
            quote!(choose),
            quote!(#extra: usize),
            quote!(::core::option::Option<usize>),
            quote!(::core::option::Option::None),
        ),
        ("scorer", quote!(score), quote!(#extra: usize), quote!(f32), quote!(f32::NAN)),
        ("enter", quote!(enter), quote!(#with_memory), quote!(()), quote!({})),
        (
            "exit",
            quote!(exit),
            quote!(#with_memory, #extra: #runtime::Exit),
            quote!(()),
            quote!({}),
        ),
        (
            "conclude",
            quote!(conclude),
            quote!(#with_memory, #extra: bool),
            quote!(bool),
            quote!(#extra),
        ),
    ];
    for (mark, function, arguments, result, otherwise) in methods {
        let callee = |own| {
            Some(own).filter(|own: &&Method| own.mark == mark).or_else(|| game.hook_of(own, mark))
        };
        if !["condition", "action"].contains(&mark)
            && game.nodes.iter().all(|own| callee(own).is_none())
        {
            continue;
        }
        let arms = game.nodes.iter().map(|own| {
            let (variant, callee) = (own.variant(), callee(own));
            let fields = callee.into_iter().flat_map(Method::fields).map(|field| field.binding());
            let body = callee.map_or(otherwise.clone(), call);
            quote!(#name::#variant { #(ref #fields,)* .. } => #body,)
        });
        let is_always_inlined =
            game.nodes.iter().filter_map(callee).any(|own| own.is_always_inlined);
        let always = is_always_inlined.then(|| quote!((always)));
        item.items.push(parse_quote! {
            #[inline #always]
            #[allow(unused_variables, clippy::unused_unit, clippy::unit_arg)]
            fn #function(&mut self, #node: &#name, #arguments) -> #result {
                match *#node { #(#arms)* }
            }
        });
    }
    if let Some((_, board)) = &game.blackboard {
        let (key, value) = (
            quote!(&#runtime::blackboard::BoundKey),
            quote!(::core::option::Option<#runtime::blackboard::Value>),
        );
        item.items.push(parse_quote! {
            fn read(&mut self, key: #key) -> #value {
                ::bt_derive::Keys::read_key(#board, key.slot().index())
            }
        });
        item.items.push(parse_quote! {
            fn write(&mut self, key: #key, value: #value) {
                ::bt_derive::Keys::write_key(#board, key.slot().index(), value)
            }
        });
    }
}

/// A name that no parameter of a node can hide.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// An error about a type points to the place where the method states it.
fn call(method: &Method) -> TokenStream {
    let at = |name, span| Ident::new(name, Span::mixed_site().located_at(span));
    let arguments = method.arguments.iter().map(|argument| match argument {
        Argument::Memory(span) => quote::ToTokens::into_token_stream(at("memory", *span)),
        Argument::Extra(span) => quote::ToTokens::into_token_stream(at("extra", *span)),
        Argument::Field(field) => {
            let binding = field.binding();
            if field.is_borrowed {
                quote!(#binding)
            } else {
                quote!(::core::clone::Clone::clone(#binding))
            }
        }
    });
    // A path finds the type's own method before one of `Game` that has the same name.
    let (ident, this) = (&method.ident, quote!(self));
    let call = quote_spanned!(method.output=> Self::#ident(#this, #(#arguments),*));
    match method.mark {
        "condition" => quote_spanned!(method.output=> ::bt_derive::IntoAnswer::into_answer(#call)),
        "action" => quote_spanned!(method.output=> ::bt_derive::IntoStatus::into_status(#call)),
        "decorator" => {
            quote_spanned!(method.output=> ::bt_derive::IntoDirective::into_directive(#call))
        }
        _ => call,
    }
}
