//! `derive(Keys)`

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Error, Result};

use crate::common::{each_option, limited, named_fields, option_word, plain, range};

pub(crate) fn expand(item: TokenStream) -> Result<TokenStream> {
    let item: DeriveInput = syn::parse2(item)?;
    let (mut specs, mut fields) = (Vec::new(), Vec::new());
    for (ident, field) in named_fields(&item)? {
        let Some(mark) = field.attrs.iter().find(|attribute| attribute.path().is_ident("key"))
        else {
            continue;
        };
        let (mut limits, mut is_writable) = (None, false);
        each_option(mark, |input| {
            match range(input)? {
                Some(range) => limits = Some(range),
                None => is_writable = option_word(input, &["writable"]).map(|_| true)?,
            }
            Ok(())
        })?;
        let (name, ty) = (plain(ident), &field.ty);
        let kind = limited(
            quote_spanned!(ty.span()=> <#ty as ::bt_derive::Stored>::KIND),
            limits.as_ref(),
        );
        specs.push(quote!(::bt_derive::declared::KeySpec { name: #name, kind: #kind, is_writable: #is_writable }));
        fields.push(ident);
    }
    if fields.is_empty() {
        return Err(Error::new(item.ident.span(), "no field has `#[key]`"));
    }
    let (name, (generics, arguments, bounds)) = (&item.ident, item.generics.split_for_impl());
    let (indices, value) = (
        Vec::from_iter(0..fields.len()),
        quote!(::core::option::Option<::bt_derive::runtime::blackboard::Value>),
    );
    Ok(quote! {
        impl #generics ::bt_derive::Keys for #name #arguments #bounds {
            const KEYS: &'static [::bt_derive::declared::KeySpec] = &[#(#specs),*];

            #[inline]
            fn read_key(&self, index: usize) -> #value {
                match index {
                    #(#indices => ::bt_derive::Stored::to_value(&self.#fields),)*
                    _ => ::core::option::Option::None,
                }
            }

            #[inline]
            fn write_key(&mut self, index: usize, value: #value) {
                match index {
                    #(#indices => self.#fields = ::bt_derive::Stored::from_value(value),)*
                    _ => {}
                }
            }
        }
    })
}
