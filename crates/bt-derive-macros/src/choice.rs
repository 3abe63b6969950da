//! `derive(Choice)`

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, LitStr, Result, Variant};

use crate::common::{assigned, each_option, option_word, plain};

pub(crate) fn expand(item: TokenStream) -> Result<TokenStream> {
    let DeriveInput { ident: name, data, .. } = syn::parse2(item)?;
    let variants =
        if let Data::Enum(data) = data { Vec::from_iter(data.variants) } else { Vec::new() };
    let Some(Variant { ident: first, .. }) = variants.first() else {
        return Err(Error::new(name.span(), "a choice must be an enum with at least one variant"));
    };
    let mut words = Vec::new();
    for variant in &variants {
        let word = word(variant)?;
        if words.contains(&word) {
            return Err(Error::new(
                variant.ident.span(),
                format!("another variant has the word `{word}` too"),
            ));
        }
        words.push(word);
    }
    let (idents, indices) = (
        Vec::from_iter(variants.iter().map(|variant| &variant.ident)),
        Vec::from_iter(0..variants.len() as i64),
    );
    Ok(quote! {
        impl ::bt_derive::Choice for #name {
            const WORDS: &'static [&'static str] = &[#(#words),*];

            fn word(&self) -> &'static str {
                match self { #(Self::#idents => #words,)* }
            }
        }

        impl ::bt_derive::Parameter for #name {
            const KIND: ::bt_derive::Kind = ::bt_derive::Kind::Choice(<Self as ::bt_derive::Choice>::WORDS);

            fn from_literal(literal: ::bt_derive::Literal<'_>) -> ::core::option::Option<Self> {
                match literal {
                    #(::bt_derive::Literal::Text(#words) => ::core::option::Option::Some(Self::#idents),)*
                    _ => ::core::option::Option::None,
                }
            }
        }

        impl ::bt_derive::Stored for #name {
            const KIND: ::bt_derive::Kind = <Self as ::bt_derive::Parameter>::KIND;

            fn to_value(&self) -> ::core::option::Option<::bt_derive::runtime::blackboard::Value> {
                ::bt_derive::Stored::to_value(&match self { #(Self::#idents => #indices,)* })
            }

            fn from_value(value: ::core::option::Option<::bt_derive::runtime::blackboard::Value>) -> Self {
                match <i64 as ::bt_derive::Stored>::from_value(value) {
                    #(#indices => Self::#idents,)*
                    _ => Self::#first,
                }
            }
        }
    })
}

fn word(variant: &Variant) -> Result<String> {
    if !variant.fields.is_empty() || variant.discriminant.is_some() {
        return Err(Error::new_spanned(
            variant,
            "a variant of a choice has no fields and no number",
        ));
    }
    let letters = plain(&variant.ident);
    let separated = letters
        .char_indices()
        .flat_map(|(at, letter)| [(letter.is_uppercase() && at > 0).then_some('_'), Some(letter)]);
    let mut word = String::from_iter(separated.flatten()).to_lowercase();
    for attribute in variant.attrs.iter().filter(|attribute| attribute.path().is_ident("choice")) {
        each_option(attribute, |input| {
            option_word(input, &["name"])?;
            word = assigned::<LitStr>(input)?.value();
            Ok(())
        })?;
    }
    Ok(word)
}
