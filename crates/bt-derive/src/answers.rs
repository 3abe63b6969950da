//! What the methods of nodes may return.

use bt_runtime::{Directive, Status};

/// The result of an action: a [`Status`], a `bool` for success or failure, `()` for success, or an `Option` of one of those,
/// where `None` is failure.
#[diagnostic::on_unimplemented(
    message = "an action cannot return `{Self}`",
    note = "return a `Status`, a `bool` or nothing"
)]
pub trait IntoStatus {
    /// Converts it.
    fn into_status(self) -> Status;
}

impl IntoStatus for Status {
    #[inline]
    fn into_status(self) -> Status {
        self
    }
}

impl IntoStatus for bool {
    #[inline]
    fn into_status(self) -> Status {
        self.into()
    }
}

impl IntoStatus for () {
    #[inline]
    fn into_status(self) -> Status {
        Status::Success
    }
}

impl<T: IntoStatus> IntoStatus for Option<T> {
    #[inline]
    fn into_status(self) -> Status {
        self.map_or(Status::Failure, T::into_status)
    }
}

/// The result of a condition: a `bool`, or an `Option` of one, where `None` is false.
#[diagnostic::on_unimplemented(
    message = "a condition cannot return `{Self}`",
    note = "return a `bool`"
)]
pub trait IntoAnswer {
    /// Converts it.
    fn into_answer(self) -> bool;
}

impl IntoAnswer for bool {
    #[inline]
    fn into_answer(self) -> bool {
        self
    }
}

impl IntoAnswer for Option<bool> {
    #[inline]
    fn into_answer(self) -> bool {
        self == Some(true)
    }
}

/// The result of a decorator: a [`Directive`], or `()` to let its child go on.
#[diagnostic::on_unimplemented(
    message = "a decorator cannot return `{Self}`",
    note = "return a `Directive` or nothing"
)]
pub trait IntoDirective {
    /// Converts it.
    fn into_directive(self) -> Directive;
}

impl IntoDirective for Directive {
    #[inline]
    fn into_directive(self) -> Directive {
        self
    }
}

impl IntoDirective for () {
    #[inline]
    fn into_directive(self) -> Directive {
        Directive::Continue
    }
}
