//! Everyday knowledge: names, places, words, units, months and weekdays.

mod layout;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use layout::{COST_BITS, COST_SHIFT, COST_STEP, FILES, MONTH_SHIFT, RANKED, WEEKDAY_SHIFT};

const SIZES: [usize; FILES.len()] = include!(concat!(env!("OUT_DIR"), "/sizes.rs"));
const LONGEST_ENTRY: usize = 48;

static WORDS: LazyLock<fst::Map<&[u8]>> = LazyLock::new(|| {
    fst::Map::new(&include_bytes!(concat!(env!("OUT_DIR"), "/words.fst"))[..])
        .expect("the build script writes a valid transducer")
});

/// One of the embedded word lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Dictionary {
    FirstName,
    Surname,
    Word,
    City,
    State,
    Country,
    StreetType,
    Currency,
    Honorific,
    NameSuffix,
    Particle,
    CompanySuffix,
    Unit,
}

impl Dictionary {
    /// Every list, with its name in English.
    pub const ALL: [(Dictionary, &'static str); FILES.len()] = [
        (Self::FirstName, "first name"),
        (Self::Surname, "surname"),
        (Self::Word, "English word"),
        (Self::City, "city"),
        (Self::State, "US state"),
        (Self::Country, "country"),
        (Self::StreetType, "street type"),
        (Self::Currency, "currency code"),
        (Self::Honorific, "honorific"),
        (Self::NameSuffix, "name suffix"),
        (Self::Particle, "name particle"),
        (Self::CompanySuffix, "company suffix"),
        (Self::Unit, "unit"),
    ];

    /// The list's name in English.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The list's entries, in lower case and in order.
    pub fn entries(self) -> Vec<String> {
        Entry::all().into_iter().filter(|(_, entry)| entry.is_in(self)).map(|(word, _)| word).collect()
    }
}

/// All that is known of a word or phrase.
///
/// ```
/// use likeso_core::text::{Dictionary, Entry};
/// assert!(Entry::of("New Zealand").is_in(Dictionary::Country));
/// assert_eq!(Entry::of("FÉVRIER").month(), Some(2));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Entry(u64);

impl Entry {
    /// Looks a word up, in any letter case.
    pub fn of(word: &str) -> Entry {
        if word.len() > LONGEST_ENTRY {
            return Entry(0);
        }
        let found = if word.is_ascii() {
            let mut buffer = [0; LONGEST_ENTRY];
            let lower = &mut buffer[..word.len()];
            lower.copy_from_slice(word.as_bytes());
            lower.make_ascii_lowercase();
            WORDS.get(lower)
        } else {
            WORDS.get(word.to_lowercase())
        };
        Entry(found.unwrap_or(0))
    }

    /// Every known word or phrase, in lower case and in order.
    pub fn all() -> Vec<(String, Entry)> {
        let all = WORDS.stream().into_str_vec().unwrap_or_default();
        all.into_iter().map(|(word, bits)| (word, Entry(bits))).collect()
    }

    /// Whether the list holds the word.
    pub fn is_in(self, dictionary: Dictionary) -> bool {
        self.0 >> dictionary as u32 & 1 == 1
    }

    /// The log probability of drawing the word from the list, if the list holds it.
    pub fn log_probability(self, dictionary: Dictionary) -> Option<f32> {
        let index = dictionary as usize;
        self.is_in(dictionary).then(|| {
            if index < RANKED {
                let steps = self.0 >> (COST_SHIFT + COST_BITS * index as u32) & ((1 << COST_BITS) - 1);
                -(steps as f32) * COST_STEP
            } else {
                -libm::logf(SIZES[index] as f32)
            }
        })
    }

    /// The month that the word names in some language, from 1.
    pub fn month(self) -> Option<i8> {
        self.number_at(MONTH_SHIFT)
    }

    /// The weekday that the word names in some language, from 1 for Monday.
    pub fn weekday(self) -> Option<i8> {
        self.number_at(WEEKDAY_SHIFT)
    }

    fn number_at(self, shift: u32) -> Option<i8> {
        Some((self.0 >> shift & 15) as i8).filter(|number| *number > 0)
    }
}
