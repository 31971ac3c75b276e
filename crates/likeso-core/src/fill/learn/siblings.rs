//! Pieces of one result tend to be treated alike: if one is padded or put in capitals, so are the others,
//! even where the example cannot show it.

use super::features::F;
use super::pieces::Edge;
use crate::fill::language::Step;
use crate::rank::Features;
use crate::text::Case;

const LOWER: u8 = 1;
const UPPER: u8 = 2;
const TITLE: u8 = 4;
const NUMBER: u8 = 8;
const PADDED: u8 = 16;

/// What is done to a piece, or to several.
#[derive(Debug, Clone, Copy, Default)]
pub struct Treatment {
    /// The changes that show in the example.
    shown: u8,
    unseen: u8,
}

impl Treatment {
    pub fn of(edge: &Edge) -> Treatment {
        let mut treatment = Treatment::default();
        let mut add = |kind: u8, mark_of_unseen: F| {
            let is_unseen = edge.features.get(mark_of_unseen) > 0.0;
            *(if is_unseen { &mut treatment.unseen } else { &mut treatment.shown }) |= kind;
        };
        for step in &edge.value.steps {
            match step {
                Step::Case(Case::Lower) => add(LOWER, F::UnseenCase),
                Step::Case(Case::Upper) => add(UPPER, F::UnseenCase),
                Step::Case(Case::Title) => add(TITLE, F::UnseenCase),
                Step::Number(step) if step.format.digits > 1 => add(PADDED, F::PadDigitsUnseen),
                Step::Number(_) => add(NUMBER, F::NumberUnseen),
                Step::Pad { with: '0', .. } => add(PADDED, F::PadDigitsUnseen),
                _ => {}
            }
        }
        treatment
    }

    /// The features of a piece that follows these others.
    pub fn after(self, earlier: impl Iterator<Item = Treatment>) -> Features {
        let mut features = Features::default();
        if self.shown | self.unseen != 0 {
            let (shown, unseen) =
                earlier.fold((0, 0), |(shown, unseen), other| (shown | other.shown, unseen | other.unseen));
            let backed = (self.unseen & (shown | unseen)) | (self.shown & unseen & !shown);
            features.flag(F::CaseLikeSibling, backed & (LOWER | UPPER | TITLE) != 0);
            features.flag(F::NumberLikeSibling, backed & NUMBER != 0);
            features.flag(F::PadLikeSibling, backed & PADDED != 0);
        }
        features
    }
}
