//! The features of fill programs, with the hand-set costs that guide the search.

use crate::rank::Features;
use crate::text::{Case, Class, Token};

crate::feature_table! {
    /// What the ranking of fill programs weighs. A cost is roughly a negative log probability.
    pub enum F {
        Program {
            // Constants.
            Constant: 0.5, ConstantLetters: 0.25, ConstantWords: 0.7, ConstantNumbers: 1.6, ConstantSymbols: 0.05, ConstantNamesDate: 2.0,
            /// The whole result is one constant.
            OnlyConstant: 4.0,
            // Parts of a cell.
            Value: 0.8, WholeCellUntrimmed: 0.05, KeepSpaces: 0.6, Match: 0.3, Between: 0.4,
            /// The example's part reaches an edge of the cell, but the selector may stop short of it.
            WholeAsPart: 0.8, StartUnseen: 0.2, EndUnseen: 0.2,
            FromStart: 0.3, FromEnd: 0.4, StartEdge: 0.0, EndEdge: 0.0, OrEdge: 0.6, OrStart: 0.3, OrEdgeOfKey: 1.0, TokenPair: 0.5,
            /// The part stops at a symbol where the example's runs to the edge. The example has it elsewhere.
            EndGuessed: 0.8, EndGuessedFromExample: -0.8,
            /// The piece gives nothing in some example.
            Silent: 1.0, PartOfQuantity: 0.3, WithoutWww: -0.8, WithoutWwwUnseen: 0.8,
            OffsetFromStart: 0.8, OffsetFromEnd: 1.0, OffsetRelative: 1.0, OffsetSize: 0.25,
            FirstCharacter: 0.2, FirstCharacters: 1.0, LastCharacters: 1.5,
            NthLast: 0.15, NthSecond: 0.6, NthSecondLast: 0.8, NthFurther: 0.9, NthFromEnd: 0.2,
            MatchLast: 0.1, MatchInner: 0.0, MatchField: 0.2, MatchCell: 0.3, MatchInside: 0.0, MatchDigits: 0.3,
            MatchLetters: 0.35, MatchCased: 0.7, MatchAlnum: 0.4, MatchNonSpace: 0.15, MatchWord: 0.3,
            MatchCapitalized: 0.55, MatchCapitals: 0.5, MatchPhrase: 0.45, MatchProperPhrase: 0.6, MatchName: 0.4,
            MatchNumber: 0.25, MatchTyped: 0.2, MatchDate: 0.3, MatchShape: 0.9, MatchShapeOfWords: 2.0, MatchExactShape: 0.9,
            MatchKnown: 0.8, MatchCode: 0.45, MatchHost: 0.3, MatchLiteral: 3.0, MatchOther: 1.2,
            EdgeSymbol: 0.2, EdgeSymbols: 0.3, EdgeKeyword: 0.5, EdgeKey: 0.2, EdgeSpace: 0.2, EdgeDigits: 0.45, EdgeLetters: 0.5,
            EdgeCased: 0.7, EdgeWord: 0.35, EdgeName: 0.7, EdgePhrase: 0.6, EdgeNumber: 0.5, EdgeTyped: 0.5,
            EdgeOther: 0.9, EdgeBreak: 0.5, EdgeLegalForm: -0.2,
            /// The token that marks an end lies inside the part, not beside it.
            EdgeInner: 0.1, EdgeInnerLiteral: 0.7,
            // Changes to text.
            LowerCase: 0.4, UpperCase: 0.4, TitleCase: 0.4, HeadlineCase: 1.1, SentenceCase: 1.0, OtherCase: 1.6,
            IdentifierCase: 1.3, Unaccent: 0.6, Unescape: 0.3, Umlauts: 0.5, Squeeze: 1.0, DigitsOnly: 1.2, Pad: 2.0,
            /// A step that changes nothing in the example.
            UnseenCase: 1.6, UnseenHeadline: 0.8, UnseenUpper: 0.0, UnseenTitle: 0.0, UnseenUnaccent: 2.0, UnseenSqueeze: 0.8,
            UnseenSpaceless: 1.2, UnseenBare: 1.4,
            Replace: 1.3, ReplaceClass: 0.3, ReplaceWord: 1.6, ReplaceLetter: 2.2, ReplaceOnce: 0.9, ReplaceByNothing: 0.0,
            ReplaceByText: 1.5, ReplaceOnlyEnds: 1.0, ReplaceInPart: 0.5, ReplaceInPlace: 0.8, Ensure: 0.7,
            Mask: 1.6, MaskOfLast: 0.4, MaskOfFirst: 1.0, MaskOfEndUnseen: 0.2, MaskOfLetters: 0.8, MaskUnseen: 1.0, MaskOfPoint: 2.0, MaskInText: 2.0,
            ReplaceBrackets: 0.3, ReplaceAnother: 1.2,
            /// A step that changes nothing in the example is one that another piece has too.
            CaseLikeSibling: -1.0, NumberLikeSibling: -1.0, PadLikeSibling: -2.2,
            List: 1.6, ListOfOne: 2.0, ListOfTwo: 0.5, ListReversed: 1.0, ListSorted: 1.5, ListDistinct: 1.5, ListFiltered: 2.6, ListOfChunks: 0.6,
            ListInitials: 0.0, ListPart: 0.6, ListInPart: 0.5, ListCopy: 2.0, Count: 4.0, CountCharacters: -0.5, CountOfOne: 2.0,
            Argument: 2.0, Map: 3.0, MapEntries: 0.8, MapOfPart: 1.0, MapOfTruth: -2.0,
            // Numbers.
            Number: 0.7, NumberUnseen: 1.3, DecimalComma: 0.8, Kilo: 0.5, KiloUnseen: 0.3, KiloOfBytes: 0.2, Converts: 0.0, ConvertsUnseen: 0.5, ScaleByTen: 1.8, ScaleByUnit: 2.5, ScaleOther: 4.0,
            ScaleToMetric: 3.0, Temperature: 2.8, RoundUnseenNeeded: -1.0, OddPlacesUnseen: 0.7,
            Negate: 2.0, Ordinal: -0.3, OutputComma: 0.8, Percent: 1.0, Extreme: 0.5, Offset: 4.5, OffsetByOne: -1.2, Linear: 6.0, Compact: 0.5, Calculation: 2.2, Ratio: 0.5, ThirdOperand: 1.2,
            RoundToPlaces: 0.2, RoundToTens: 0.7, RoundToFives: 1.1, RoundToOther: 2.2, RoundUnseen: 1.3,
            RoundUnseenPlaces: 0.1, RoundDown: 0.8, RoundUp: 1.3, RoundTowardZero: 1.1, RoundFinerThanShown: 0.6,
            RoundCoarserThanShown: 0.5, FreeWithOddStep: 0.0, FixedWithOddStep: 0.0, ZerosWithoutRounding: 0.3,
            FreeOnUnevenInput: 0.0, FreeWithOddStepOnUnevenInput: -0.7, GroupedLikeInput: -1.2, GroupedMoney: -0.6, SignUnseen: 2.0, AlignedFixed: 0.7,
            /// Arithmetic that a short result, or one that the input holds anyway, could match by chance.
            FewDigits: 0.8, ResultInInput: 2.0,
            Range: 0.0, RangeUp: 0.4, RangeOrigin: 0.6, RangeGap: 0.2,
            PadDigits: 0.3, PadDigitsUnseen: 1.6, FixedDecimals: 0.0, FreeDecimals: 0.5, KeepZeros: 0.4,
            Grouped: 0.0, GroupedUnseen: 1.8, GroupedIndian: 1.0, SignFormat: 0.5, SymbolAfterSign: -0.4, Aligned: 0.5,
            // Dates.
            Date: 0.2, DateLoose: 1.2, TimeLoose: 1.6, DateFromNumber: 2.0, DateOverColumns: 0.6, DateNth: 0.4,
            DayFirst: 0.4, DottedMonthFirst: 1.0, YearFirst: 1.4, OrderBySeparator: 0.6, OrderMixed: 1.2, OtherPivot: 1.5,
            DateField: 0.05, DateRareField: 1.0, DateOneNumber: 0.7, DateName: -0.2, ShortNameUnseen: 0.6, DateForeignName: 1.5, NameLikeInput: -1.6,
            DateWord: 0.5, DateOddOrder: 1.6, DateMixedPadding: 1.0, DatePaddedUnseen: 0.1, DateIsoUnpadded: 1.2,
            DatePackedUnpadded: 2.5, HourPaddedUnseen: 0.3, MinuteUnpadded: 2.2, LoneMinuteUnpadded: 0.3, HourClash: 1.8,
            PadsLikeInput: -0.3, PadsUnlikeInput: 0.3, HourPadsLikeInput: -0.2, HourPadsUnlikeInput: 0.2,
            HourPaddedWithSeconds: -0.5, HourPaddedWithDate: -0.3, HourPaddedWithIso: -0.8, Hour12Padded: 0.6,
            HourPaddedInRange: 0.0, HourPaddedFrom12: -0.3, DayPaddedByName: 0.2, DatePaddedDashes: -0.2,
            DateUnchanged: 0.8, DateRespells: 2.0, DateInPart: 0.2,
            TimeRound: 0.8, TimeRoundNearest: 0.2, TimeRoundUp: 0.9, TimeRoundOddStep: 0.9, TimeRoundHour: -0.2,
            TimeRoundHalfHour: -0.1, TimeRange: 0.0, TimeRangeOrigin: 0.5, DateShift: 3.2, DateSnap: 2.0,
            // Branches.
            Branch: 2.0, Fallback: 0.2, KeepIfDone: 0.3, KeepOtherwise: 0.8, EmptyBranch: -1.0, ConstantBranch: 0.0,
            OptionalColumns: 0.2, ColumnUnseen: 1.0, OtherColumn: 0.0, BranchesShare: -0.8, LastBranchTested: 0.5, Answer: 2.5,
            TestBlank: 0.0, TestSymbol: 0.5, TestClass: 0.6, TestWord: 1.0, TestEquals: 1.0, TestShape: 1.3,
            TestCharacter: 1.5, TestCount: 1.2, TestLength: 1.6, TestBelow: 1.5, TestNegative: 0.5, TestColumns: 0.8,
            TestDigits: 1.0, TestAtEdge: 0.1, TestNegated: 0.2,
        }
        Trace {
            /// Two pieces read some of the same text.
            Overlap: 2.0, Repeat: 1.2,
            /// A piece reads on where the one before it stopped.
            Adjacent: -0.3, Abuts: -0.5, ReadsAll: -0.3,
            /// Two pieces and what is between them copy one stretch of the input.
            Rejoined: 0.5, Reordered: 0.2,
            /// A piece ends inside a word or number of the input, or of the output.
            CutsInput: 0.7, CutsInputTwice: 0.8, CutsOutput: 1.0, ConstantCutsOutput: 2.0,
            /// A piece starts at a decimal point of the output, or copies a digit or two into a longer number.
            SplitsDecimal: 0.8, CopiesDigits: 1.0,
            OffsetAtEdge: 1.4, ShortPart: 0.3, SymbolPart: 1.5,
            /// A word or number in a constant is also in the input.
            ConstantInInput: 2.5,
            /// A word in a constant begins a word of the input, or its digits stand in a number there.
            ConstantIsPrefix: 1.5, ConstantDigitsInInput: 1.5, ConstantInInputChars: 0.25,
            /// The share of the input's letters and digits that no piece reads.
            Unread: 0.0,
        }
        Input {
            /// Each is a share of the rows that are not examples.
            CutsAtoms: 3.0, ContextDiffers: 1.0, ContextDiffersAny: 0.0, CountVaries: 0.3, CountVariesInner: 0.6,
            PartOutlineDiffers: 0.8,
            /// What is left on each side of the part has another outline, or more or fewer kinds of character.
            RestOutlineDiffers: 0.3, RestHasMore: 0.6, RestHasLess: 0.3,
            /// A word that recurs down the column stands beside the example's part, but elsewhere in the row.
            LandmarkMissed: 1.0,
            /// The row has a part although it lacks that word, before the part or after it.
            KeyAbsent: 0.7, SequelAbsent: 0.2,
            /// Some rows have no part, and these are the ones that lack the word or symbol before the example's.
            FailsForKey: -1.0, FailsForSymbol: -0.5,
            /// The token occurs once in the example.
            OnlyMatch: -0.15,
            /// The log of the number of selectors that agree.
            Support: -0.1,
            /// A word in a constant is in most rows' inputs.
            ConstantInAllInputs: -1.8,
            /// Names are sought where the rows hold names.
            NamesInRows: -0.5,
            /// A case that the example does not show changes only parts in one case, or also parts in mixed case.
            CaseRepairs: -1.0, CaseChangesMixed: 0.5,
            /// The cells are also in uneven case outside the part.
            CaseIsUneven: -0.5,
            /// The rows that a test takes, or those that it leaves, are few.
            TestLopsided: 0.3,
            /// The share of rows that have either the test's word or, in its stead, another example's.
            TestOfAlternatives: -1.2,
            Misrouted: 4.0, TestOnlyOnExamples: 1.8, BranchOfOneExample: 0.0, KeysRepeat: -2.0,
        }
        Output {
            Unfilled: 4.0, AnyUnfilled: 0.7, Empty: 3.0, AnyEmpty: 0.3, ShapeDiffers: 0.5, OutlineDiffers: 1.5,
            AnyOutlineDiffers: 0.3, WidthDiffers: 0.2, AllOneWidth: 0.0, CaseDiffers: 1.0, Unbalanced: 2.0, AnyUnbalanced: 0.5,
            StraySpace: 2.0, AnyStraySpace: 0.3, EndsDiffer: 1.0, NewSymbol: 0.5, AnyNewSymbol: 0.0, DoubledSymbol: 2.0,
            AnyShapeDiffers: 0.0, AnyEndsDiffer: 0.0, AnyCaseLost: 0.6, CaseLost: 1.0, DecimalsMore: 0.5, DecimalsFewer: 0.3,
            /// The row's input has an example's shape, but its result has not.
            DiffersOnLikeInput: 0.5,
            /// The same again where the examples' results are numbers, or words, in which variety means something else.
            NumberShapeDiffers: 0.0, NumberWidthDiffers: 0.0, NumberLessVaried: 0.0, NumberSameAsInput: 0.0,
            WordsShapeDiffers: 0.0, WordsOutlineDiffers: 0.0, WordsLengthSpread: 0.0, WordsOneWidth: 0.0,
            /// A row's result does with its letters and digits what no example's does.
            LosesDigits: 0.5, LosesLetters: 0.5, DropsNothing: 0.2, Invents: 0.5, DropsOtherwise: 0.0, AddsOtherwise: 0.0,
            DroppedSpread: 0.0, UnfilledOnLikeInput: 0.5,
            /// An unfilled row holds something of the shape of an example's result.
            UnfilledWithLookalike: 1.5,
            /// How seldom the frontier's other behaviours give the same result, row by row.
            Dissent: 0.0,
            /// Every result is just its input, which nobody needs a rule for.
            DoesNothing: 3.5,
            SameAsExample: 0.5, LessVaried: 0.5, SameAsInput: 0.3, LengthSpread: 0.5, MostLengthSpread: 0.0,
            // Descriptors (Table 7, and the two terms of Equation 2).
            Clusters: 0.4, EmptyPatterns: 0.0, ConstantTokens: 0.0, DictionaryTokens: -0.2, VagueTokens: 0.2,
            PatternLength: 0.0, LoneClusters: 0.3, OutsideExampleClusters: 0.5, ExampleSurprise: 0.3, ExampleClusterSize: -0.2,
            DictionaryLost: 0.5,
        }
    }
}

/// The hand-set cost.
pub fn cost(features: &Features) -> f32 {
    features.cost(F::TABLE)
}

/// The feature for taking a whole match of the token.
pub fn match_feature(token: &Token) -> F {
    match token {
        Token::Field(_) => F::MatchField,
        Token::Cell => F::MatchCell,
        Token::Inside(..) => F::MatchInside,
        Token::Run(Class::Digit) => F::MatchDigits,
        Token::Run(Class::Letter) => F::MatchLetters,
        Token::Run(Class::Upper | Class::Lower) => F::MatchCased,
        Token::Run(Class::Alnum) => F::MatchAlnum,
        Token::Run(Class::NonSpace) => F::MatchNonSpace,
        Token::Word => F::MatchWord,
        Token::Capitalized => F::MatchCapitalized,
        Token::Capitals => F::MatchCapitals,
        Token::Phrase => F::MatchPhrase,
        Token::ProperPhrase => F::MatchProperPhrase,
        Token::Name => F::MatchName,
        Token::Number(_) => F::MatchNumber,
        Token::Dotted | Token::Quantity | Token::Money | Token::Email | Token::Url => F::MatchTyped,
        Token::Date | Token::Time => F::MatchDate,
        Token::Shape(shape) if shape.contains('a') => F::MatchShapeOfWords,
        Token::Shape(_) => F::MatchShape,
        Token::ExactShape(_) => F::MatchExactShape,
        Token::Known(_) | Token::LegalForm => F::MatchKnown,
        Token::Code => F::MatchCode,
        Token::Host => F::MatchHost,
        Token::Literal(_) | Token::Keyword(_) => F::MatchLiteral,
        Token::Run(_) | Token::AnyOf(_) | Token::Chunk(_) => F::MatchOther,
    }
}

/// The feature for marking an end of a part with the token.
pub fn edge_feature(token: &Token) -> F {
    match token {
        Token::Literal(text) if text.trim().chars().count() == 1 => F::EdgeSymbol,
        Token::Literal(_) => F::EdgeSymbols,
        Token::Keyword(text) if text.trim_end().ends_with([':', '=', '"']) => F::EdgeKey,
        Token::Keyword(_) => F::EdgeKeyword,
        Token::Run(Class::Space) => F::EdgeSpace,
        Token::Run(Class::Digit) => F::EdgeDigits,
        Token::Run(Class::Letter | Class::Alnum) | Token::Word => F::EdgeLetters,
        Token::Run(Class::Upper | Class::Lower) | Token::Capitalized | Token::Capitals => F::EdgeCased,
        Token::Run(Class::NonSpace) => F::EdgeWord,
        Token::Name => F::EdgeName,
        Token::Phrase | Token::ProperPhrase | Token::Cell => F::EdgePhrase,
        Token::Number(_) => F::EdgeNumber,
        Token::Dotted
        | Token::Quantity
        | Token::Money
        | Token::Email
        | Token::Url
        | Token::Host
        | Token::Code
        | Token::Date
        | Token::Time => F::EdgeTyped,
        Token::AnyOf(_) => F::EdgeBreak,
        Token::LegalForm => F::EdgeLegalForm,
        _ => F::EdgeOther,
    }
}

pub fn case_feature(case: Case) -> F {
    match case {
        Case::Lower => F::LowerCase,
        Case::Upper => F::UpperCase,
        Case::Title => F::TitleCase,
        Case::Headline => F::HeadlineCase,
        Case::Sentence => F::SentenceCase,
        Case::Capital | Case::Swap => F::OtherCase,
        Case::Camel | Case::Pascal | Case::Snake | Case::Kebab | Case::Spaced => F::IdentifierCase,
    }
}

/// The features of counting to the `nth` match.
pub fn add_nth(nth: i32, features: &mut Features) {
    match nth {
        1 => {}
        -1 => features.add(F::NthLast, 1.0),
        2 => features.add(F::NthSecond, 1.0),
        -2 => features.add(F::NthSecondLast, 1.0),
        _ => {
            features.add(F::NthFurther, libm::logf(nth.unsigned_abs() as f32));
            features.flag(F::NthFromEnd, nth < 0);
        }
    }
}
