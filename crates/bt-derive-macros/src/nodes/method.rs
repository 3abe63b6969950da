//! Reads one marked method.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, ExprRange, FnArg, Ident, LitStr, Pat, PatType, Result, ReturnType,
    Signature, Type, parse_quote,
};

use crate::common::{
    about, assigned, each_option, listed_names, option_word, plain, range, take_attribute,
};

pub(super) const ROLES: [&str; 6] =
    ["condition", "action", "decorator", "service", "chooser", "scorer"];
pub(super) const HOOKS: [&str; 3] = ["enter", "exit", "conclude"];

pub(super) struct Method {
    /// One of [`ROLES`] or [`HOOKS`].
    pub mark: &'static str,
    pub ident: Ident,
    /// The node's name in trees.
    pub name: String,
    pub about: String,
    pub arguments: Vec<Argument>,
    /// Where an error about its result points.
    pub output: Span,
    /// How the node uses each key.
    pub uses: Vec<(&'static str, Ident)>,
    /// Whether it gets the nodes of its role that have no method of their own.
    pub is_rest: bool,
    /// Whether it has `#[inline(always)]`, which the method of `Game` that calls it then gets too.
    pub is_always_inlined: bool,
    /// The nodes that a hook goes with.
    pub targets: Vec<Ident>,
}

pub(super) enum Argument {
    Memory(Span),
    /// What the engine passes besides: a reason, a child's index or result, or the number of children.
    Extra(Span),
    Field(Box<Field>),
}

/// A value that the node's variant holds.
pub(super) struct Field {
    pub ident: Ident,
    pub ty: Type,
    pub is_borrowed: bool,
    pub range: Option<ExprRange>,
    pub default: Option<Expr>,
    pub is_positional: bool,
    pub names_key: bool,
    /// The function that gives it, if it is no parameter.
    pub source: Option<Expr>,
}

impl Method {
    /// Returns `None` for a method without a mark. It removes the attributes that it has read.
    pub(super) fn read(
        attributes: &mut Vec<Attribute>,
        signature: &mut Signature,
    ) -> Result<Option<Self>> {
        let marks = [&ROLES[..], &HOOKS].concat();
        let Some(attribute) = take_attribute(attributes, &marks) else { return Ok(None) };
        if let Some(second) = take_attribute(attributes, &marks) {
            return Err(Error::new_spanned(second, "a method can have only one such mark"));
        }
        if !signature.generics.params.is_empty()
            || signature.asyncness.is_some()
            || signature.receiver().is_none()
        {
            return Err(Error::new(
                signature.ident.span(),
                "a node's method takes `&self` or `&mut self`, and is neither generic nor async",
            ));
        }
        let mut method = Self {
            mark: marks
                .into_iter()
                .find(|mark| attribute.path().is_ident(mark))
                .unwrap_or_default(),
            ident: signature.ident.clone(),
            name: plain(&signature.ident),
            about: about(attributes),
            arguments: Vec::new(),
            output: if let ReturnType::Type(_, ty) = &signature.output {
                ty.span()
            } else {
                signature.ident.span()
            },
            uses: Vec::new(),
            is_rest: false,
            is_always_inlined: attributes.iter().any(|other| {
                other.path().is_ident("inline")
                    && other.parse_args::<Ident>().is_ok_and(|how| how == "always")
            }),
            targets: Vec::new(),
        };
        method.read_options(&attribute)?;
        for input in &mut signature.inputs {
            if let FnArg::Typed(argument) = input {
                method.arguments.push(method.argument(argument)?);
            }
        }
        Ok(Some(method))
    }

    pub(super) fn is_hook(&self) -> bool {
        HOOKS.contains(&self.mark)
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.arguments.iter().filter_map(|argument| {
            if let Argument::Field(field) = argument { Some(&**field) } else { None }
        })
    }

    fn read_options(&mut self, attribute: &Attribute) -> Result<()> {
        each_option(attribute, |input| {
            if self.is_hook() {
                self.targets.push(input.parse()?);
                return Ok(());
            }
            match option_word(input, &["name", "reads", "writes", "clears", "tests", "rest"])? {
                "name" => self.name = assigned::<LitStr>(input)?.value(),
                "rest" => self.is_rest = true,
                how => self.uses.extend(listed_names(input)?.into_iter().map(|key| (how, key))),
            }
            Ok(())
        })?;
        if self.is_hook() && self.targets.is_empty() {
            return Err(Error::new_spanned(
                attribute,
                format!("name the nodes that it goes with, as in `#[{}(attack)]`", self.mark),
            ));
        }
        Ok(())
    }

    fn argument(&self, argument: &mut PatType) -> Result<Argument> {
        let (span, ident) = (
            argument.ty.span(),
            if let Pat::Ident(pattern) = &*argument.pat {
                Some(pattern.ident.clone())
            } else {
                None
            },
        );
        let is_named = |name| ident.as_ref().is_some_and(|ident| plain(ident) == name);
        let (ty, is_borrowed) = match (&*argument.ty, self.mark) {
            (Type::Reference(reference), "condition" | "service" | "chooser" | "scorer")
                if reference.mutability.is_some() =>
            {
                return Err(Error::new_spanned(
                    reference,
                    format!("a {} has no memory", self.mark),
                ));
            }
            (Type::Reference(reference), _) if reference.mutability.is_some() => {
                return Ok(Argument::Memory(span));
            }
            (ty, "exit") if ends_in(ty, "Exit") => return Ok(Argument::Extra(span)),
            (_, "scorer" | "conclude") if is_named("child") => return Ok(Argument::Extra(span)),
            (_, "chooser") if is_named("children") => return Ok(Argument::Extra(span)),
            (Type::Reference(reference), _) if ends_in(&reference.elem, "str") => {
                (parse_quote!(::bt_derive::declared::Text), true)
            }
            (Type::Reference(reference), _) if let Type::Slice(slice) = &*reference.elem => {
                let item = &slice.elem;
                (parse_quote!(::bt_derive::declared::List<#item>), true)
            }
            (Type::Reference(reference), _) => ((*reference.elem).clone(), true),
            (ty, _) => (ty.clone(), false),
        };
        let ident =
            ident.ok_or_else(|| Error::new_spanned(&argument.pat, "a parameter needs a name"))?;
        let source = take_attribute(&mut argument.attrs, &["from_source"])
            .map(|attribute| attribute.parse_args())
            .transpose()?;
        let mut field = Field {
            ident,
            ty,
            is_borrowed,
            range: None,
            default: None,
            is_positional: false,
            names_key: false,
            source,
        };
        if let Some(attribute) = take_attribute(&mut argument.attrs, &["param"]) {
            field.read_options(&attribute)?;
        }
        Ok(Argument::Field(field.into()))
    }
}

impl Field {
    fn read_options(&mut self, attribute: &Attribute) -> Result<()> {
        each_option(attribute, |input| {
            match range(input)? {
                Some(range) => self.range = Some(range),
                None => match option_word(input, &["default", "positional", "key"])? {
                    "default" => self.default = Some(assigned(input)?),
                    "positional" => self.is_positional = true,
                    _ => self.names_key = true,
                },
            }
            Ok(())
        })
    }
}

fn ends_in(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == name))
}
