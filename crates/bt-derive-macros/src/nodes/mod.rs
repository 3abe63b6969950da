//! `#[nodes]`

mod declaration;
mod dispatch;
mod method;

use method::{Field, Method};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{
    Error, Expr, Ident, ImplItem, ItemImpl, Result, ReturnType, TraitItemFn, Type, Visibility,
};

use crate::common::{assigned, each_listed, listed_names, option_word, plain, take_attribute};

/// The built-in nodes whose names a game cannot have, and `subtree`.
#[rustfmt::skip]
pub(crate) const RESERVED_NODES: [&str; 24] = [
    "sequence", "selector", "reactive_sequence", "reactive_selector", "parallel", "random_selector", "utility_selector", "switch",
    "guard", "invert", "force_success", "force_failure", "repeat", "retry", "until_failure", "cooldown", "time_limit", "delay",
    "service", "wait", "succeed", "fail", "interrupt", "subtree",
];

/// All that the attribute and the marks of one `impl Game` say.
struct Game {
    visibility: Visibility,
    /// The enum's name.
    name: Ident,
    derives: Vec<Ident>,
    plain_keys: Vec<Ident>,
    primitives: Option<Expr>,
    /// The type that has the typed keys, and the expression that borrows it from `self`.
    blackboard: Option<(Type, TokenStream)>,
    nodes: Vec<Method>,
    hooks: Vec<Method>,
}

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let mut item: ItemImpl = syn::parse2(item)?;
    if item.trait_.is_none() {
        return Err(Error::new_spanned(&item.self_ty, "`#[nodes]` belongs on `impl Game for …`"));
    }
    let (mut game, mut own_methods) = (Game::new(options, &item)?, Vec::new());
    for mut member in std::mem::take(&mut item.items) {
        match (game.read(&mut member)?, member) {
            (true, ImplItem::Fn(method)) => own_methods.push(method),
            (true, _) => {}
            (false, member) => item.items.push(member),
        }
    }
    game.check()?;
    dispatch::complete(&mut item, &game);
    let (declaration, ty, (generics, _, bounds)) =
        (declaration::expand(&game), &item.self_ty, item.generics.split_for_impl());
    Ok(quote! {
        #declaration

        impl #generics #ty #bounds {
            #(#own_methods)*
        }

        #item
    })
}

impl Game {
    fn new(options: TokenStream, item: &ItemImpl) -> Result<Self> {
        let (mut head, mut derives, mut plain_keys, mut primitives, mut blackboard) =
            Default::default();
        each_listed(options, |input| {
            if Option::is_none(&head) {
                head = Some((input.parse()?, input.parse()?));
                return Ok(());
            }
            match option_word(input, &["blackboard", "keys", "primitives", "derive"])? {
                "blackboard" => blackboard = Some(((*item.self_ty).clone(), quote!(self))),
                "keys" => plain_keys = listed_names(input)?,
                "primitives" => primitives = Some(assigned(input)?),
                _ => derives = listed_names(input)?,
            }
            Ok(())
        })?;
        let unnamed = || {
            Error::new(
                proc_macro2::Span::call_site(),
                "name the enum for the nodes, as in `#[nodes(Op)]`",
            )
        };
        let (visibility, name) = head.ok_or_else(unnamed)?;
        Ok(Self {
            visibility,
            name,
            derives,
            plain_keys,
            primitives,
            blackboard,
            nodes: Vec::new(),
            hooks: Vec::new(),
        })
    }

    /// Takes note of a member of the impl, and returns whether it has a mark.
    fn read(&mut self, member: &mut ImplItem) -> Result<bool> {
        let mut without_body: TraitItemFn;
        let (attributes, signature) = match member {
            ImplItem::Fn(method) => (&mut method.attrs, &mut method.sig),
            ImplItem::Verbatim(tokens) => {
                without_body = syn::parse2(tokens.clone())?;
                (&mut without_body.attrs, &mut without_body.sig)
            }
            _ => return Ok(false),
        };
        if take_attribute(attributes, &["blackboard"]).is_some() {
            let ident = &signature.ident;
            match &signature.output {
                ReturnType::Type(_, ty) if let Type::Reference(board) = &**ty => {
                    self.blackboard = Some(((*board.elem).clone(), quote!(self.#ident())));
                }
                _ => {
                    return Err(Error::new(
                        ident.span(),
                        "this must return `&mut` a struct with `#[derive(Keys)]`",
                    ));
                }
            }
            return Ok(true);
        }
        let Some(method) = Method::read(attributes, signature)? else { return Ok(false) };
        if method.is_hook() { &mut self.hooks } else { &mut self.nodes }.push(method);
        Ok(true)
    }

    fn check(&self) -> Result<()> {
        for (place, node) in self.nodes.iter().enumerate() {
            let refuse = |message: String| Err(Error::new(node.ident.span(), message));
            let is_twin = |other: &Method| {
                other.name == node.name || other.is_rest && node.is_rest && other.mark == node.mark
            };
            if RESERVED_NODES.contains(&&*node.name) {
                return refuse(format!("`{}` is the name of a built-in node", node.name));
            } else if self.nodes[..place].iter().any(is_twin) {
                return refuse(format!("the node `{}` is declared twice", node.name));
            }
            let taken = match node.mark {
                "condition" => &["not", "abort"][..],
                "service" => &["interval"],
                _ => &[],
            };
            if let Some(field) = node.fields().find(|field| taken.contains(&&*plain(&field.ident)))
            {
                return Err(Error::new(
                    field.ident.span(),
                    format!(
                        "the built-in node that calls a {} has this property already",
                        node.mark
                    ),
                ));
            }
        }
        self.hooks.iter().try_for_each(|hook| {
            hook.targets.iter().try_for_each(|target| self.check_hook(hook, target))
        })
    }

    fn check_hook(&self, hook: &Method, target: &Ident) -> Result<()> {
        let roles =
            if hook.mark == "conclude" { &["decorator"][..] } else { &["action", "decorator"] };
        let Some(node) =
            self.nodes.iter().find(|node| node.ident == *target && roles.contains(&node.mark))
        else {
            return Err(Error::new(
                target.span(),
                format!("there is no {} of this name", roles.join(" or ")),
            ));
        };
        if self.hook_of(node, hook.mark).is_some_and(|first| first.ident != hook.ident) {
            return Err(Error::new(
                target.span(),
                format!("this node has another `{}` already", hook.mark),
            ));
        }
        match hook.fields().find(|field| node.fields().all(|own| own.binding() != field.binding()))
        {
            Some(field) => Err(Error::new(
                field.ident.span(),
                format!("`{target}` has no parameter of this name"),
            )),
            None => Ok(()),
        }
    }

    fn hook_of(&self, node: &Method, mark: &str) -> Option<&Method> {
        self.hooks.iter().find(|hook| hook.mark == mark && hook.targets.contains(&node.ident))
    }
}

impl Method {
    /// The name of its variant, in camel case.
    fn variant(&self) -> Ident {
        let capitalised = |word: &str| {
            String::from_iter(
                word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)),
            )
        };
        Ident::new(
            &String::from_iter(plain(&self.ident).split('_').map(capitalised)),
            self.ident.span(),
        )
    }
}

impl Field {
    /// Its name in the variant.
    fn binding(&self) -> Ident {
        if self.ident.to_string().starts_with('_') {
            format_ident!("{}", plain(&self.ident), span = self.ident.span())
        } else {
            self.ident.clone()
        }
    }
}
