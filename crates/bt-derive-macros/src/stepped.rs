//! `#[stepped]`

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Expr, ImplItem, ImplItemFn, ItemImpl, Result, ReturnType, parse_quote};

use crate::common::{assigned, each_listed, option_word};

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let (mut item, mut role, mut starter): (ItemImpl, Option<Expr>, Option<Expr>) =
        (syn::parse2(item)?, None, None);
    each_listed(options, |input| {
        let option = if option_word(input, &["role", "starter"])? == "role" {
            &mut role
        } else {
            &mut starter
        };
        assigned(input).map(|value| *option = Some(value))
    })?;
    let role = role.ok_or_else(|| {
        Error::new(Span::call_site(), "name the role, as in `#[stepped(role = \"ant\")]`")
    })?;
    let measure = take(&mut item, "measure");
    let Some(ReturnType::Type(_, record)) = measure.as_ref().map(|measure| &measure.sig.output)
    else {
        return Err(Error::new_spanned(
            &item.self_ty,
            "this needs `fn measure(&self, episode: &Self::Episode) -> R`, where `R` is a `Record`",
        ));
    };
    let describe = take(&mut item, "describe");
    let live = ["host", "lesson"].map(|name| take(&mut item, name));
    let (world, node) =
        (quote!(::bt_derive::world), quote!(<Self::Episode as ::bt_derive::runtime::Game>::Node));
    let library = take(&mut item, "library").unwrap_or_else(|| {
        parse_quote! {
            fn library(&self) -> &::bt_derive::chromosome::Library {
                <#node as ::bt_derive::Nodes>::library()
            }
        }
    });
    item.items.extend([ImplItem::Fn(library), parse_quote! {
        fn bind(&self, call: ::bt_derive::chromosome::Call<'_>) -> ::core::result::Result<#node, ::bt_derive::chromosome::Diagnostic> {
            ::bt_derive::Nodes::bind(call)
        }
    }, parse_quote! {
        fn record(&self, episode: &Self::Episode) -> impl ::core::convert::AsRef<[f64]> {
            ::bt_derive::Record::values(&<Self as Measured>::measure(self, episode))
        }
    }]);

    let (ty, (generics, _, bounds)) = (&item.self_ty, item.generics.split_for_impl());
    let describe = describe.map_or(
        quote!(fn describe(&self, game: #world::Description) -> #world::Description { game }),
        |own| quote!(#own),
    );
    let loadable = starter.map(|starter| quote! {
        impl #generics #world::Loadable for #ty #bounds {
            fn starter() -> #world::Starter {
                #starter
            }

            fn load(_: &mut #world::WorldTable<'_>) -> ::core::result::Result<Self, ::bt_derive::chromosome::Diagnostics> {
                ::core::result::Result::Ok(::core::default::Default::default())
            }
        }
    });
    // The two methods go into a private trait, in which `Self::Episode` keeps its meaning.
    Ok(quote! {
        const _: () = {
            #item

            trait Measured: #world::Stepped {
                fn measure(&self, episode: &Self::Episode) -> #record;
                fn describe(&self, game: #world::Description) -> #world::Description;
            }

            impl #generics Measured for #ty #bounds {
                #measure
                #describe
            }

            impl #generics #world::World for #ty #bounds {
                fn describe(&self) -> #world::Description {
                    let library = ::core::clone::Clone::clone(#world::Stepped::library(self));
                    let role = #world::Role::new(#role, 1, library, <#record as ::bt_derive::Record>::measures());
                    Measured::describe(self, #world::Description::new(role).stepped(::core::clone::Clone::clone(self)))
                }

                fn play(&self, trial: &#world::Trial) -> ::core::result::Result<#world::Outcome, #world::Failure> {
                    #world::Stepped::play_episodes(self, trial)
                }

                #(#live)*
            }

            #loadable
        };
    })
}

fn take(item: &mut ItemImpl, name: &str) -> Option<ImplItemFn> {
    let mut found = item
        .items
        .extract_if(.., |item| matches!(item, ImplItem::Fn(method) if method.sig.ident == name));
    if let ImplItem::Fn(method) = found.next()? { Some(method) } else { None }
}
