//! Writes a workbook again with some cells filled. Every part that need not change is copied
//! still compressed, so charts, macros and pivot tables are not lost.

use std::collections::HashSet;
use std::io::{BufReader, BufWriter, Cursor, Write};

use calamine::Reader;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::package::{Package, damaged, with_recalculation};
use super::sheet_xml::{Edit, Patcher, cell_name};
use super::styles::Styles;
use super::{Sheet, Workbook, stale};
use crate::files::Output;
use crate::table::Made;
use crate::table::rewrite::{Filler, Plan};
use crate::table::scan::pass;
use crate::{Error, Result, limits, terminal};

/// Writes the workbook of `sheet` to `output` with the plan's targets filled, and returns the number of rows.
pub(in crate::table) fn rewrite<F: Filler>(
    sheet: &Sheet,
    answered: u64,
    plan: &Plan,
    filler: &F,
    output: &mut Output,
) -> Result<u64> {
    let work = |start| {
        let cells = sheet.cells(start, answered);
        Ok(Ok((filler.fill(&cells), cells.rows)))
    };
    let mut batches = Vec::new();
    let rows = pass(&sheet.file_name, sheet.batch_starts(), work, |(made, tally), before| {
        filler.tally(tally, before);
        batches.push(made);
        Ok(())
    })?;
    let doubtful: HashSet<(u64, usize)> =
        if plan.highlight { filler.doubtful().into_iter().collect() } else { HashSet::new() };
    let packed = check(sheet, plan, edits(sheet, plan, &batches, &doubtful)).and_then(|()| {
        repack(
            sheet,
            plan,
            edits(sheet, plan, &batches, &doubtful),
            !doubtful.is_empty(),
            output.is_in_place(),
        )
    });
    output.write_all(&packed.map_err(|error| error.within(&sheet.file_name))?)?;
    Ok(rows)
}

/// The new columns' names, then the made cells, in order of row and column.
fn edits<'a>(
    sheet: &'a Sheet,
    plan: &'a Plan,
    batches: &'a [Vec<Made>],
    doubtful: &'a HashSet<(u64, usize)>,
) -> impl Iterator<Item = Edit<'a>> {
    let place = |column: usize| sheet.first_column + column as u32;
    let names = sheet.header_row.into_iter().flat_map(move |row| {
        let name = move |column: usize| Edit {
            row,
            column: place(column),
            text: Some(&plan.names[column]),
            highlight: false,
        };
        (sheet.columns.len()..plan.names.len()).map(name)
    });
    let cells = (0..sheet.rows).flat_map(move |row| {
        plan.in_column_order(&batches[row / sheet.batch_rows()]).into_iter().map(move |(column, made)| Edit {
            row: sheet.first_row + row as u32,
            column: place(column),
            text: made.get(row % sheet.batch_rows()).filter(|text| !text.is_empty()),
            highlight: doubtful.contains(&(row as u64 + 1, column)),
        })
    });
    names.chain(cells.filter(|edit| edit.text.is_some() || edit.highlight))
}

fn check<'a>(sheet: &Sheet, plan: &Plan, mut edits: impl Iterator<Item = Edit<'a>>) -> Result<()> {
    if sheet.first_column as usize + plan.names.len() > limits::COLUMNS {
        return Err(Error::invalid("the sheet has no room for another column"));
    }
    let limit = limits::SHEET_CELL_CHARS;
    match edits
        .find(|edit| edit.text.is_some_and(|text| text.len() > limit && text.encode_utf16().count() > limit))
    {
        Some(edit) => Err(Error::invalid(format!(
            "the result for {} is longer than the {limit} characters that a cell can hold",
            cell_name(edit.row, edit.column)
        ))),
        None => Ok(()),
    }
}

fn repack<'a>(
    sheet: &Sheet,
    plan: &Plan,
    edits: impl Iterator<Item = Edit<'a>>,
    highlights: bool,
    in_place: bool,
) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new(BufReader::new(sheet.file.try_clone()?)).map_err(damaged)?;
    let filled_columns = plan.targets.iter().map(|&column| sheet.first_column + column as u32);
    let mut stale = stale::formulas(&mut workbook, &sheet.name, filled_columns)?;
    let own_stale = stale.remove(&sheet.name).unwrap_or_default();

    let mut package = Package::open(&sheet.file)?;
    let parts = package.parts(&sheet.name)?;
    let others = stale.into_iter().map(|(name, cells)| Ok((package.parts(&name)?.sheet, cells)));
    let others: Vec<_> = others.collect::<Result<_>>()?;
    let styles_path = parts.styles.filter(|_| highlights);
    let mut styles = styles_path.as_ref().map(|path| Styles::parse(package.read(path)?)).transpose()?;
    let changed = [&parts.sheet, &parts.workbook]
        .into_iter()
        .chain(&styles_path)
        .chain(others.iter().map(|(path, _)| path));
    let mut out = copy_all_but(&mut package, &changed.collect(), in_place)?;

    let options = SimpleFileOptions::default().compression_level(Some(3));
    out.start_file(&parts.workbook, options).map_err(damaged)?;
    out.write_all(with_recalculation(&package.read(&parts.workbook)?)?.as_bytes())?;
    for (path, stale) in &others {
        out.start_file(path, options).map_err(damaged)?;
        let old = BufReader::new(package.zip.by_name(path).map_err(damaged)?);
        Patcher::new(std::iter::empty(), BufWriter::new(&mut out), None, 0, 0).run(old, stale)?;
    }
    out.start_file(&parts.sheet, options).map_err(damaged)?;
    let old = BufReader::new(package.zip.by_name(&parts.sheet).map_err(damaged)?);
    let last_column = sheet.first_column + plan.names.len() as u32 - 1;
    let patcher =
        Patcher::new(edits, BufWriter::new(&mut out), styles.as_mut(), sheet.first_row, last_column);
    let kept_formulas = patcher.run(old, &own_stale)?;
    if kept_formulas > 0 {
        terminal::warn(format_args!(
            "a formula was kept, and not filled over, in {}",
            terminal::count(kept_formulas, "cell")
        ));
    }

    if let Some((path, styles)) = styles_path.zip(styles) {
        out.start_file(path, options).map_err(damaged)?;
        out.write_all(styles.into_xml().as_bytes())?;
    }
    Ok(out.finish().map_err(damaged)?.into_inner())
}

fn copy_all_but(
    package: &mut Package,
    changed: &HashSet<&String>,
    in_place: bool,
) -> Result<ZipWriter<Cursor<Vec<u8>>>> {
    let mut out = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..package.zip.len() {
        let part = package.zip.by_index_raw(index).map_err(damaged)?;
        let name = part.name().map_err(damaged)?.into_owned();
        if name == "_xmlsignatures/origin.sigs" {
            warn_of_signature(in_place)?;
        }
        if !changed.contains(&name) {
            out.raw_copy_file(part).map_err(damaged)?;
        }
    }
    Ok(out)
}

fn warn_of_signature(in_place: bool) -> Result<()> {
    if in_place {
        return Err(Error::invalid("its digital signature would be lost; write a copy with -o instead"));
    }
    terminal::warn("the workbook's digital signature does not hold for the filled copy");
    Ok(())
}
