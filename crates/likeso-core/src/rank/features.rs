//! Named features, and sparse vectors of them.

/// Where a feature's evidence comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// The program's text.
    Program,
    /// What the program read while it ran on the examples.
    Trace,
    /// The program's results on all rows.
    Output,
    /// How well the program suits the structure of the inputs.
    Input,
    /// The choice as a whole, for the model of doubt.
    Doubt,
}

/// One row of a job's table of features.
#[derive(Debug, Clone, Copy)]
pub struct Spec {
    /// The name under which its weight is saved.
    pub name: &'static str,
    /// Its family.
    pub family: Family,
    /// Its hand-set cost, which guides the search and is where training starts.
    pub cost: f32,
}

/// Defines an enum of features, with their `TABLE`.
///
/// ```
/// likeso_core::feature_table! {
///     /// The features of a toy language.
///     pub enum Toy {
///         Program { Constant: 2.0, Copy: 1.0 }
///         Output { Empty: 4.0 }
///     }
/// }
/// let features = likeso_core::rank::Features::of(Toy::Copy).with(Toy::Empty, 0.5);
/// assert_eq!(features.cost(Toy::TABLE), 3.0);
/// ```
#[macro_export]
macro_rules! feature_table {
    ($(#[$doc:meta])* $visibility:vis enum $table:ident {
        $($family:ident { $($(#[$feature_doc:meta])* $name:ident: $cost:expr),* $(,)? })*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[allow(missing_docs)]
        $visibility enum $table { $($($(#[$feature_doc])* $name,)*)* }

        impl $table {
            /// Every feature's name, family and hand-set cost.
            pub const TABLE: &[$crate::rank::Spec] = &[$($($crate::rank::Spec {
                name: stringify!($name),
                family: $crate::rank::Family::$family,
                cost: $cost,
            },)*)*];
        }

        impl From<$table> for u16 {
            fn from(feature: $table) -> u16 {
                feature as u16
            }
        }
    };
}

/// A sparse vector of feature values. Values given twice for one feature add up.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Features(Vec<(u16, f32)>);

impl Features {
    /// The vector with this one feature at 1.
    pub fn of(feature: impl Into<u16>) -> Features {
        Features::default().with(feature, 1.0)
    }

    /// Adds to a feature's value.
    pub fn add(&mut self, feature: impl Into<u16>, value: f32) {
        if value != 0.0 {
            self.0.push((feature.into(), value));
        }
    }

    /// Adds 1 to a feature's value if the condition holds.
    pub fn flag(&mut self, feature: impl Into<u16>, holds: bool) {
        self.add(feature, f32::from(holds));
    }

    /// The vector with a feature's value raised.
    #[must_use]
    pub fn with(mut self, feature: impl Into<u16>, value: f32) -> Features {
        self.add(feature, value);
        self
    }

    /// Adds another vector.
    pub fn extend(&mut self, other: &Features) {
        self.0.extend_from_slice(&other.0);
    }

    /// The sum with another vector.
    #[must_use]
    pub fn plus(&self, other: &Features) -> Features {
        Features([&self.0[..], &other.0[..]].concat())
    }

    /// One feature's value.
    pub fn get(&self, feature: impl Into<u16>) -> f32 {
        let wanted = feature.into();
        self.0.iter().filter(|(id, _)| *id == wanted).map(|(_, value)| value).sum()
    }

    /// Each feature's index in its table, with a value.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.0.iter().map(|(id, value)| (usize::from(*id), *value))
    }

    /// The hand-set cost: lower is likelier.
    pub fn cost(&self, table: &[Spec]) -> f32 {
        self.iter().map(|(index, value)| table[index].cost * value).sum()
    }
}
