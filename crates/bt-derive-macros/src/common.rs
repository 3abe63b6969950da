//! What several macros read: names, doc comments, ranges and lists of options.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, ExprRange, Field, Ident, Lit, Meta, RangeLimits,
    Result, Token,
};

/// The name that an identifier has in trees.
pub(crate) fn plain(ident: &Ident) -> String {
    ident.unraw().to_string().trim_start_matches('_').to_owned()
}

/// The first paragraph of a doc comment, without its last full stop.
pub(crate) fn about(attributes: &[Attribute]) -> String {
    let docs = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
        _ => None,
    });
    Vec::from_iter(lines.take_while(|line| !line.is_empty()))
        .join(" ")
        .trim_end_matches('.')
        .to_owned()
}

/// Removes the first attribute with one of some names.
pub(crate) fn take_attribute(attributes: &mut Vec<Attribute>, names: &[&str]) -> Option<Attribute> {
    let place = attributes
        .iter()
        .position(|attribute| names.iter().any(|name| attribute.path().is_ident(name)))?;
    Some(attributes.remove(place))
}

/// Calls `option` at the start of each of an attribute's options, which commas separate.
pub(crate) fn each_option(
    attribute: &Attribute,
    option: impl FnMut(ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    match &attribute.meta {
        Meta::Path(_) => Ok(()),
        meta => each_listed(meta.require_list()?.tokens.clone(), option),
    }
}

pub(crate) fn each_listed(
    options: TokenStream,
    mut option: impl FnMut(ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            option(input)?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    };
    parser.parse2(options)
}

/// Reads the word that an option begins with, which must be a known one.
pub(crate) fn option_word(input: ParseStream<'_>, known: &[&'static str]) -> Result<&'static str> {
    let word = Ident::parse_any(input)?;
    let unknown = || {
        Error::new(word.span(), format!("unknown option; the options are `{}`", known.join("`, `")))
    };
    known.iter().copied().find(|known| word == known).ok_or_else(unknown)
}

/// Reads `= VALUE`.
pub(crate) fn assigned<T: syn::parse::Parse>(input: ParseStream<'_>) -> Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

/// Reads `(a, b, …)`.
pub(crate) fn listed_names(input: ParseStream<'_>) -> Result<Vec<Ident>> {
    let inner;
    syn::parenthesized!(inner in input);
    Ok(inner.parse_terminated(Ident::parse_any, Token![,])?.into_iter().collect())
}

/// Reads a range, if one comes next.
pub(crate) fn range(input: ParseStream<'_>) -> Result<Option<ExprRange>> {
    if !matches!(input.fork().parse(), Ok(Expr::Range(_))) {
        return Ok(None);
    }
    let range: ExprRange = input.parse()?;
    if range.end.is_some() && matches!(range.limits, RangeLimits::HalfOpen(_)) {
        return Err(Error::new_spanned(range, "a range includes both its ends, so write `..=`"));
    }
    Ok(Some(range))
}

/// The expression for a `Kind`, narrowed to a range if there is one.
pub(crate) fn limited(kind: TokenStream, range: Option<&ExprRange>) -> TokenStream {
    let Some(range) = range else { return kind };
    let limit =
        |end: &Option<Box<Expr>>, open| end.as_ref().map_or(open, |end| quote!((#end) as f64));
    let (min, max) =
        (limit(&range.start, quote!(f64::NEG_INFINITY)), limit(&range.end, quote!(f64::INFINITY)));
    quote_spanned!(range.span()=> ::bt_derive::declared::limited(#kind, #min, #max))
}

/// The fields of a struct, each with its name.
pub(crate) fn named_fields(item: &DeriveInput) -> Result<Vec<(&Ident, &Field)>> {
    let fields = if let Data::Struct(data) = &item.data { Some(&data.fields) } else { None };
    let named = fields.and_then(|fields| {
        fields.iter().map(|field| Some((field.ident.as_ref()?, field))).collect()
    });
    named.ok_or_else(|| Error::new(item.ident.span(), "this must be a struct with named fields"))
}
