//! The builder methods of option structs.

/// Writes a `const fn with_field(self, value) -> Self` for each field.
macro_rules! setters {
    ($($setter:ident => $field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        pub const fn $setter(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}
pub(crate) use setters;
