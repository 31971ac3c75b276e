//! The names of months and weekdays, for writing.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// Which names of a language are meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NameList {
    /// Months, as they stand in a date.
    Month,
    /// Months, abbreviated.
    MonthShort,
    /// Months, as they stand alone. Slavic languages have a form for that.
    MonthAlone,
    /// Weekdays.
    Weekday,
    /// Weekdays, abbreviated.
    WeekdayShort,
}

/// In the order of each language's lines in `calendar.tsv`.
const LISTS: [NameList; 5] =
    [NameList::Month, NameList::MonthShort, NameList::MonthAlone, NameList::Weekday, NameList::WeekdayShort];

static LINES: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    include_str!("../../../dictionaries/calendar.tsv")
        .lines()
        .map(|line| line.split('\t').collect())
        .collect()
});

/// One language's names for the months or the weekdays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "(String, NameList)", into = "(String, NameList)")]
pub struct Names(u8);

impl Names {
    /// Every list of every language, English first.
    pub fn all() -> impl Iterator<Item = Names> {
        (0..LINES.len() as u8).map(Names)
    }

    /// The language's two-letter code.
    pub fn language(self) -> &'static str {
        LINES[usize::from(self.0)][0]
    }

    /// Which of the language's lists this is.
    pub fn list(self) -> NameList {
        LISTS[usize::from(self.0) % LISTS.len()]
    }

    /// Whether these are names of months.
    pub fn are_months(self) -> bool {
        !matches!(self.list(), NameList::Weekday | NameList::WeekdayShort)
    }

    /// The names, from January or Monday.
    pub fn words(self) -> &'static [&'static str] {
        &LINES[usize::from(self.0)][2..]
    }
}

impl TryFrom<(String, NameList)> for Names {
    type Error = String;

    fn try_from((language, list): (String, NameList)) -> Result<Names, String> {
        let found = Names::all().find(|names| names.language() == language && names.list() == list);
        found.ok_or_else(|| format!("no month or weekday names for the language {language:?}"))
    }
}

impl From<Names> for (String, NameList) {
    fn from(names: Names) -> Self {
        (names.language().to_owned(), names.list())
    }
}
