//! DuckDB's literals, and names for values that an expression uses twice.

use std::cell::Cell;

use crate::fill::export::Code;
use crate::fill::export::patterns::class;
use crate::text::Class;

/// The text as a string literal.
pub fn literal(text: &str) -> String {
    let parts: Vec<String> = text.split('\0').map(|part| format!("'{}'", part.replace('\'', "''"))).collect();
    if let [only] = &parts[..] { only.clone() } else { format!("({})", parts.join(" || chr(0) || ")) }
}

pub fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub fn trim(text: &str) -> String {
    let space = class(Class::Space);
    format!("regexp_replace({text}, {}, '', 'g')", literal(&format!("^{space}+|{space}+$")))
}

/// The strings of a list, one after another.
pub fn concatenated(list: &str) -> String {
    format!("coalesce(array_to_string({list}, ''), '')")
}

/// Makes the names of lambdas' parameters, which differ from each other and from the columns'.
pub struct Scope {
    prefix: String,
    count: Cell<usize>,
}

impl Scope {
    pub fn new(columns: &[String]) -> Scope {
        let is_free =
            |prefix: &String| !columns.iter().any(|column| column.to_lowercase().starts_with(prefix));
        let prefix = (1..).map(|length| "_".repeat(length)).find(is_free).unwrap_or_default();
        Scope { prefix, count: Cell::new(0) }
    }

    pub fn name(&self) -> String {
        self.count.set(self.count.get() + 1);
        format!("{}{}", self.prefix, self.count.get())
    }

    /// A lambda, whose body is made from its parameter's name.
    fn lambda(&self, body: impl FnOnce(&str) -> Code) -> Code {
        let name = self.name();
        Ok(format!("lambda {name}: {}", body(&name)?))
    }

    pub fn map(&self, list: &str, each: impl FnOnce(&str) -> Code) -> Code {
        Ok(format!("list_transform({list}, {})", self.lambda(each)?))
    }

    pub fn filter(&self, list: &str, keep: impl FnOnce(&str) -> Code) -> Code {
        Ok(format!("list_filter({list}, {})", self.lambda(keep)?))
    }

    /// As [`Scope::with`], but a body that uses the value once, and passes `NULL` on, needs no name.
    pub fn with_name(&self, value: &str, body: impl Fn(&str) -> Code) -> Code {
        let name = format!("{}x", self.name());
        if body(&name)?.matches(&name).count() == 1 { body(value) } else { self.with(value, body) }
    }

    /// The body, with a name for the value. It is `NULL` if the value is.
    pub fn with(&self, value: &str, body: impl FnOnce(&str) -> Code) -> Code {
        let unless_null = |name: &str| Ok(format!("CASE WHEN {name} IS NOT NULL THEN {} END", body(name)?));
        Ok(format!("{}[1]", self.map(&format!("[{value}]"), unless_null)?))
    }
}
