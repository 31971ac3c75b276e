//! The limits on input. `docs/limits.md` states them for users.

/// The most bytes in a line, or in a record with quoted line breaks.
pub const LINE_BYTES: usize = 32 << 20;

/// The most bytes in a cell that a command reads. Cells that are only copied may fill the line.
pub const CELL_BYTES: usize = 1 << 20;

/// The most columns in a table, which is also the most in a worksheet.
pub const COLUMNS: usize = 16_384;

/// The most rows times columns in a worksheet, which is held in memory.
pub const SHEET_CELLS: u64 = 200_000_000;

/// The most rows in a worksheet, as in Excel.
pub const SHEET_ROWS: u32 = 1 << 20;

/// The most characters in a worksheet's cell, as in Excel.
pub const SHEET_CELL_CHARS: usize = 32_767;

/// The most bytes in a workbook once it is unpacked.
pub const WORKBOOK_BYTES: u64 = 2 << 30;

/// The most bytes in a saved rule or a file of weights.
pub const RULE_BYTES: u64 = 256 << 20;

/// The most bytes in a text that `edit` reads, which is held in memory.
pub const EDITED_BYTES: u64 = 256 << 20;

/// A file that the web page is given, and a text that it extracts from.
pub const UPLOAD_BYTES: usize = 256 << 20;

/// A table that the web page holds in memory.
pub const GRID_BYTES: usize = 2000 << 20;

/// A text that the web page edits.
pub const TEXT_BOX_BYTES: usize = 2 << 20;

/// Any other request from the web page.
pub const QUESTION_BYTES: usize = 16 << 20;
