//! The ways to read the text on either side of a place.

use super::features::F;
use super::readings::{Choices, Reader};
use crate::edit::language::{Context, Edge};
use crate::edit::lines::{self, has_word, offsets, tokens};
use crate::rank::Features;

const CONTEXT_TOKENS: usize = 7;

impl Reader<'_> {
    /// The contexts that end here.
    pub fn before(&self, at: usize) -> Choices<Context> {
        let head = &self.text[lines::line_start(self.text, at)..at];
        let starts = offsets(&tokens(head)).into_iter().rev().take(CONTEXT_TOKENS);
        let contexts = starts.flat_map(|start| {
            let far = at - head.len() + start;
            let edges = [
                (Edge::Line, F::StartsLine, lines::is_line_start(self.text, far)),
                (Edge::Content, F::StartsContent, lines::is_content_start(self.text, far)),
            ];
            self.contexts(&head[start..], far, &edges)
        });
        self.best_first(contexts.collect())
    }

    /// The contexts that start here.
    pub fn after(&self, at: usize) -> Choices<Context> {
        if lines::is_line_start(self.text, at) {
            return vec![(Context::default(), Features::of(F::EndsLine))];
        }
        let tail = &self.text[at..lines::line_end(self.text, at)];
        let contexts = offsets(&tokens(tail)).into_iter().take(CONTEXT_TOKENS).flat_map(|end| {
            let edge = if lines::is_line_end(self.text, at + end) && self.text[..at].ends_with([' ', '\t']) {
                Edge::Line
            } else {
                Edge::Content
            };
            self.contexts(&tail[..end], at + end, &[(edge, F::EndsLine, tail[end..].trim().is_empty())])
        });
        self.best_first(contexts.collect())
    }

    fn contexts(&self, text: &str, far: usize, line_edges: &[(Edge, F, bool)]) -> Choices<Context> {
        if text.len() > 1 && self.count(text) < 2 {
            return Vec::new();
        }
        let mut features = Features::default().with(F::ContextLength, tokens(text).len() as f32);
        features.flag(F::ContextSigns, !text.is_empty());
        features.flag(F::ContextBlank, !text.is_empty() && text.trim().is_empty());
        features.flag(F::ContextWord, has_word(text));
        features.flag(F::FixedNumber, text.contains(|c: char| c.is_ascii_digit()));
        let context = |edge: Edge| Context { text: text.to_owned(), edge };
        let mut contexts: Choices<Context> = Vec::new();
        if lines::is_inside_word(self.text, far) {
            contexts.push((context(Edge::Anywhere), features.clone().with(F::SplitsWord, 1.0)));
        } else {
            contexts.push((context(Edge::Word), features.clone()));
            contexts.extend(text.is_empty().then(|| (context(Edge::Anywhere), Features::of(F::Anywhere))));
        }
        let line_edges = line_edges.iter().filter(|(_, _, holds)| *holds);
        contexts.extend(
            line_edges.map(|(edge, feature, _)| (context(*edge), features.clone().with(*feature, 1.0))),
        );
        contexts
    }
}
