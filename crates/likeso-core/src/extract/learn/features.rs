//! The features that rank lines, columns and plans, with their hand-set costs.

use crate::feature_table;

feature_table! {
    /// One table serves three choices: whether a line starts a record, which finder gives a column, and
    /// which plan gives the table.
    pub enum F {
        Program {
            // The moves to a value's start.
            StartLine: 0.2, StartChained: 0.7, StartWord: 1.0, StartCell: 1.2, StartDigits: 2.4,
            StartNumber: 2.4, StartLetters: 2.6, StartCapital: 2.8, StartName: 2.4, StartKey: 3.0, StartLike: 2.0,
            StartPart: 2.2, StartStem: -0.3, StartBeforeKey: 2.0,
            StartSymbol: 1.3, StartOwnText: 3.0, StartMarkedKey: 0.2, StartBareKey: 1.3, StartLabel: -0.4,
            StartColumn: 2.2, StartUnderWord: 1.4, StartUnderCell: 1.6, StartCount: 0.35, StartFromEnd: 0.7,
            StartSecondMove: 0.8, KeyIsData: 3.5, KeyHasDigits: 3.0, KeyIsNamed: -1.2, KeyWords: 0.1,
            KeyIsPartial: 0.6,
            // The move to its end.
            EndLine: 0.3, EndWord: 0.6, EndCell: 0.7, EndDigits: 1.6, EndNumber: 1.1, EndLetters: 1.7,
            EndCapital: 2.4, EndKey: 1.1, EndLike: 2.0, EndSymbol: 0.8, EndText: 1.6, EndOwnText: 2.5,
            EndColumn: 2.0, EndWordsBefore: 1.6, EndOver: 1.6, EndStop: 1.1, EndPunctuation: 1.2, EndClosing: 0.3, EndCount: 0.9,
            EndFromEnd: 0.7, EndRequired: 0.2,
            // The line that holds it, and the rest of a finder.
            PlaceBelow: 1.6, PlaceDistance: 0.5, PlaceInside: 0.0, PlacePassedOver: 1.5, PlaceHeading: 0.0,
            PlaceAbove: 0.5, Guarded: 1.0, GuardCost: 0.8, OnlyKind: 1.5, ExceptMark: 0.3, ExceptWord: 2.0,
            Alternative: 1.5, Memorised: 3.0, RunsOn: 0.5, Unquotes: 0.7, Displaced: 1.5, GutterColumns: -0.3,
            // A plan.
            PlanPlacement: 1.0, PlanNested: 1.5, PlanSplit: 2.0, PlanSplitAtSpace: 2.5, PlanInVain: 3.0, PlanTests: 0.3,
            PlanWorded: -1.0,
        }
        Output {
            // For each, the root of the share of a column's values that differ so from the examples'. Code relies
            // on the order: `Empty` is first, and those from `OtherShape` to `OtherLast` are about the value itself.
            Empty: 8.0, KeyIsAbsent: -1.5, ColumnsAreBlank: -5.5, LeftAtKey: 3.0, MostlyEmpty: 2.0, EmptyLeavesText: 3.0, EmptyAsShown: -4.0, OtherShape: 0.4,
            OtherSkeleton: 0.8, NewSymbols: 0.8, NewClass: 0.6, LostClass: 0.8, Apart: 2.0, OtherFirst: 1.0,
            OtherLast: 0.6, NewSpace: 0.8, InnerGap: 4.0, Unbalanced: 4.0, CutsWord: 6.0, OtherLeft: 2.5,
            OtherRight: 2.5, CutsCell: 2.0, LeavesTail: 2.0, Misaligned: 2.5, OtherKey: 3.0, OtherBareKey: 1.2, HoldsKey: 3.0,
            HoldsDelimiter: 1.5, LooseEnd: 2.0, FarLength: 0.5, Overlaps: 5.0, OverlapsLater: 1.5, OtherGapBefore: 1.5,
            OtherGapAfter: 1.5, OtherLine: 3.0, Variety: 0.5, Constant: 0.2, StruckValue: 3.0,
            CutsWideCell: 2.5, OffLabel: 3.0, SkipsHeading: 5.0, OddButWhole: -0.2,
            // Whether any value at all does.
            AnyCut: 0.7, AnyOverlap: 1.0, AnyRunOver: 0.5, AnyOtherSide: 0.3, AnyEmpty: 0.0,
            // A plan's table.
            PlanColumns: 0.6, PlanMisfit: 3.0, PlanLonely: 4.0, PlanRecords: -0.3, PlanGain: -5.0,
            PlanLikeness: -2.0, PlanWorstColumn: 3.0,
        }
        Input {
            RaggedColumns: 3.0, EvenDelimiter: -1.0, OddWithKey: -0.5, EmptyWithKey: -5.0, EmptyWithBareKey: -2.5, EmptyWithNamedKey: -1.5, EmptyUnderColumns: -0.5,
            // That a line starts a record.
            LineBias: -3.0, LineUnlike: 2.0, LineUnlikeSeeds: 4.0, LineAligned: -2.0, LineMisaligned: 2.0,
            LineLikeSkipped: 8.0, LineOpensAsSkipped: 2.5, LineLacksFields: 4.0, LineLacksAll: 4.0, LineLacksSteadiest: 1.5, LineTwinOfSkipped: 4.0,
            LineOddFields: 5.0, LineOddestField: 2.0, LineOddFirstField: 1.5, LineFieldsFit: -1.0,
            LineOddEdges: 2.0, LineLacksMarkedKey: 4.0, LineLacksBareKey: 0.5, LineLacksSparseKey: 4.0,
            LineHasKey: -1.0, LineHasSparseKey: -2.0, LineOtherIndent: 1.5, LineOtherOpening: 1.0,
            LineOtherWords: 0.5, LineFewWords: 2.0, LineIsRuler: 5.0, LineAboveRuler: 2.5, LineLacksDigits: 2.0,
            LineOtherAbove: 2.0, LineOtherBelow: 3.0, LineLikeBelow: -1.5, LineInRun: -1.5, LineAmongSeeds: -1.0,
            LineAlone: 1.0, LineOpensBlock: -3.0, LineInsideBlock: 5.0, LineIsStruck: 8.0, LineHasNames: 4.0, LineOtherFirstWord: 1.5,
            LineLacksWords: 1.0, LineLacksTellingWords: 3.0, LineLacksMost: 2.0, LineIsForeign: 9.0, LineAllFit: -1.5, LineHasRareFields: -2.0,
        }
    }
}

feature_table! {
    /// The features of the model of doubt.
    pub enum D {
        Doubt {
            Bias: -2.0, ColumnsInDoubt: 2.0, LinesInDoubt: 1.5, PlanInDoubt: 2.0, OddValues: 0.3,
            UnshownColumn: 6.0, Misfits: 1.5, Examples: -0.5, Alternatives: 1.0, Lonely: 2.0, Empties: 1.0,
            ColumnOdds: -0.3, LineOdds: -0.3, ManyLinesInDoubt: 0.3, Slips: 1.0, Width: 0.0, Records: 0.0, Tests: 0.1, Even: -0.5,
        }
    }
}
