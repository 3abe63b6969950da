//! `derive(Record)`

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Result};

use crate::common::{named_fields, plain};

pub(crate) fn expand(item: TokenStream) -> Result<TokenStream> {
    let item: DeriveInput = syn::parse2(item)?;
    let fields = named_fields(&item)?;
    let names = fields.iter().map(|(ident, _)| plain(ident));
    let values = fields.iter().map(|(ident, field)| {
        let ty = &field.ty;
        quote_spanned!(ty.span()=> <#ty as ::bt_derive::Measure>::to_number(self.#ident))
    });
    let (name, count, (generics, arguments, bounds)) =
        (&item.ident, fields.len(), item.generics.split_for_impl());
    Ok(quote! {
        impl #generics ::bt_derive::Record for #name #arguments #bounds {
            const NAMES: &'static [&'static str] = &[#(#names),*];
            type Values = [f64; #count];

            fn values(&self) -> [f64; #count] {
                [#(#values),*]
            }
        }
    })
}
