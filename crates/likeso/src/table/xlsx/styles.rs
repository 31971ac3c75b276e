//! Adds highlighted copies of a workbook's cell styles.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::package::{damaged, is, prefix, retag};
use crate::Result;

/// The colour of a doubtful cell, as red, green and blue.
pub(in crate::table) const HIGHLIGHT: u32 = 0xFF_EB_9C;

/// A workbook's styles, to which highlighted copies can be added.
pub(super) struct Styles {
    xml: String,
    fills: List,
    cell_styles: List,
    /// The styles that have been copied, in the order of their copies.
    copied: Vec<usize>,
}

/// An element's start tag and where it lies, each child's start tag and the XML after that, and
/// where the end tag starts.
struct List {
    tag: BytesStart<'static>,
    tag_place: std::ops::Range<usize>,
    items: Vec<(BytesStart<'static>, String)>,
    end: usize,
}

impl Styles {
    pub fn parse(xml: String) -> Result<Self> {
        let (fills, cell_styles) = (List::find(&xml, "fills")?, List::find(&xml, "cellXfs")?);
        if fills.end > cell_styles.tag_place.start || cell_styles.items.is_empty() {
            return Err(damaged("its styles are out of order"));
        }
        Ok(Self { xml, fills, cell_styles, copied: Vec::new() })
    }

    /// The number of a style that is like `style`, with a coloured background.
    pub fn highlighted(&mut self, style: usize) -> usize {
        let style = if style < self.cell_styles.items.len() { style } else { 0 };
        if !self.copied.contains(&style) {
            self.copied.push(style);
        }
        self.cell_styles.items.len() + self.copied.iter().position(|&copied| copied == style).unwrap_or(0)
    }

    pub fn into_xml(mut self) -> String {
        let fill_id = self.fills.items.len().to_string();
        let copy = |&style: &usize| {
            let (tag, rest) = &self.cell_styles.items[style];
            format!("<{}{rest}", retag(tag, &[("fillId", Some(&fill_id)), ("applyFill", Some("1"))]))
        };
        let copies: Vec<String> = self.copied.iter().map(copy).collect();
        let p = prefix(&self.fills.tag);
        let fill = format!(
            "<{p}fill><{p}patternFill patternType=\"solid\"><{p}fgColor rgb=\"FF{HIGHLIGHT:06X}\"/></{p}patternFill></{p}fill>"
        );
        // The later list goes first, so that the earlier one's places still hold.
        self.cell_styles.append(&mut self.xml, &copies);
        self.fills.append(&mut self.xml, &[fill]);
        self.xml
    }
}

impl List {
    fn find(xml: &str, name: &str) -> Result<Self> {
        let (mut reader, mut list) = (Reader::from_str(xml), None::<Self>);
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(damaged)?;
            let end = reader.buffer_position() as usize;
            match (event, &mut list) {
                (Event::Start(tag), None) if is(&tag, name) => {
                    list =
                        Some(Self { tag: tag.into_owned(), tag_place: start..end, items: Vec::new(), end });
                }
                (Event::Empty(tag), Some(list)) => list.items.push((tag.into_owned(), "/>".into())),
                (Event::Start(tag), Some(list)) => {
                    reader.read_to_end(tag.name()).map_err(damaged)?;
                    list.items
                        .push((tag.into_owned(), xml[end - 1..reader.buffer_position() as usize].to_owned()));
                }
                (Event::End(_), Some(_)) | (Event::Eof, _) => {
                    return list
                        .map(|list| Self { end: start, ..list })
                        .ok_or_else(|| damaged("it has no styles"));
                }
                _ => {}
            }
        }
    }

    fn append(&self, xml: &mut String, items: &[String]) {
        xml.insert_str(self.end, &items.concat());
        let count = (self.items.len() + items.len()).to_string();
        xml.replace_range(
            self.tag_place.clone(),
            &format!("<{}>", retag(&self.tag, &[("count", Some(&count))])),
        );
    }
}
