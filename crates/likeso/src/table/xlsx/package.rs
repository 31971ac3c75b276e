//! A workbook's zip file, and the small parts of it that filling a sheet has to touch.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use crate::{Error, Result, limits};

/// The children of `workbook` that the schema puts after `calcPr`.
const AFTER_CALCULATION: [&str; 9] = [
    "oleSize",
    "customWorkbookViews",
    "pivotCaches",
    "smartTagPr",
    "smartTagTypes",
    "webPublishing",
    "fileRecoveryPr",
    "webPublishObjects",
    "extLst",
];

pub(super) struct Package {
    pub zip: ZipArchive<BufReader<File>>,
}

/// The paths in the zip file of the parts that may change.
pub(super) struct Parts {
    pub workbook: String,
    pub sheet: String,
    pub styles: Option<String>,
}

pub(super) fn damaged(error: impl Display) -> Error {
    Error::invalid(format!("it cannot be read as an xlsx workbook: {error}"))
}

pub(super) fn too_large() -> Error {
    Error::invalid(format!("unpacked, it is larger than the limit of {} GB", limits::WORKBOOK_BYTES >> 30))
}

impl Package {
    pub fn open(file: &File) -> Result<Self> {
        let mut zip = ZipArchive::new(BufReader::new(file.try_clone()?)).map_err(damaged)?;
        let mut unpacked = 0u64;
        for index in 0..zip.len() {
            unpacked = unpacked.saturating_add(zip.by_index_raw(index).map_err(damaged)?.size());
        }
        if unpacked > limits::WORKBOOK_BYTES { Err(too_large()) } else { Ok(Self { zip }) }
    }

    pub fn read(&mut self, path: &str) -> Result<String> {
        let mut text = String::new();
        self.zip.by_name(path).map_err(damaged)?.read_to_string(&mut text).map_err(damaged)?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    pub fn parts(&mut self, sheet_name: &str) -> Result<Parts> {
        let missing = || damaged("a part of it is missing");
        let workbook = self.related("", "Type", "/officeDocument")?.ok_or_else(missing)?;
        let sheets = elements(&self.read(&workbook)?, "sheet")?;
        let sheet = sheets.iter().find(|sheet| sheet.get("name").is_some_and(|name| name == sheet_name));
        let id = sheet.and_then(|sheet| sheet.get("id")).ok_or_else(missing)?;
        let sheet = self.related(&workbook, "Id", id)?.ok_or_else(missing)?;
        Ok(Parts { styles: self.related(&workbook, "Type", "/styles")?, workbook, sheet })
    }

    /// The path of the part that `from` refers to by an `Id`, or by the end of a `Type`.
    fn related(&mut self, from: &str, key: &str, value: &str) -> Result<Option<String>> {
        let (folder, file) = from.split_at(from.rfind('/').map_or(0, |at| at + 1));
        let links = elements(&self.read(&format!("{folder}_rels/{file}.rels"))?, "Relationship")?;
        let matches = |own: &String| if key == "Id" { own == value } else { own.ends_with(value) };
        let target =
            links.iter().find(|link| link.get(key).is_some_and(matches)).and_then(|link| link.get("Target"));
        Ok(target.map(|target| {
            target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned)
        }))
    }
}

/// The attributes of each element called `name`, by their names without a prefix.
fn elements(xml: &str, name: &str) -> Result<Vec<HashMap<String, String>>> {
    let (mut reader, mut found) = (Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) if is(&tag, name) => {
                let mut attributes = HashMap::new();
                for attribute in tag.attributes().flatten() {
                    let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
                    attributes.insert(attribute.key.local_name().as_ref().to_owned(), value.into_owned());
                }
                found.push(attributes);
            }
            Event::Eof => return Ok(found),
            _ => {}
        }
    }
}

pub(super) fn is(tag: &BytesStart, name: &str) -> bool {
    tag.local_name().as_ref() == name
}

/// The namespace prefix of a tag, with its colon. Most workbooks have none.
pub(super) fn prefix(tag: &BytesStart) -> String {
    tag.name().0.strip_suffix(tag.local_name().as_ref()).unwrap_or("").to_owned()
}

/// A tag's name and attributes as XML, with some attributes set, or removed by `None`.
pub(super) fn retag(tag: &BytesStart, changes: &[(&str, Option<&str>)]) -> String {
    let mut xml = tag.name().0.to_owned();
    for kept in tag.attributes().flatten().filter(|old| changes.iter().all(|(key, _)| *key != old.key.0)) {
        xml += &format!(" {}=\"{}\"", kept.key.0, kept.value.replace('"', "&quot;"));
    }
    for (key, value) in changes {
        xml.extend(value.map(|value| format!(" {key}=\"{value}\"")));
    }
    xml
}

/// The workbook's XML, set to recalculate on opening, since formulas may read the filled cells.
pub(super) fn with_recalculation(xml: &str) -> Result<String> {
    let (mut reader, mut own_prefix) = (Reader::from_str(xml), String::new());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(damaged)?;
        let (before, after) = (&xml[..start], &xml[reader.buffer_position() as usize..]);
        let is_the_place = match &event {
            Event::Start(tag) | Event::Empty(tag) if is(tag, "calcPr") => {
                let end = if matches!(event, Event::Empty(_)) { "/>" } else { ">" };
                return Ok(format!("{before}<{}{end}{after}", retag(tag, &[("fullCalcOnLoad", Some("1"))])));
            }
            Event::Start(tag) if is(tag, "workbook") => {
                own_prefix = prefix(tag);
                false
            }
            Event::Start(tag) | Event::Empty(tag)
                if AFTER_CALCULATION.contains(&tag.local_name().as_ref()) =>
            {
                true
            }
            Event::Start(tag) => reader.read_to_end(tag.name()).map(|_| false).map_err(damaged)?,
            Event::End(_) => true,
            Event::Eof => return Err(damaged("its list of sheets is cut short")),
            _ => false,
        };
        if is_the_place {
            return Ok(format!("{before}<{own_prefix}calcPr fullCalcOnLoad=\"1\"/>{}", &xml[start..]));
        }
    }
}
