//! An XML element whose errors name their line.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};

use crate::base::error::{ContentError, Result, Within, bail};
use crate::base::limits::{RECORDS, XML_NODES, deeper};

#[derive(Clone, Copy)]
pub(super) struct Element<'a>(Node<'a, 'a>);

/// Parses a document and hands its root, which must be a `tag` element, to `read`.
pub(super) fn with_root<T>(text: &str, tag: &str, read: impl FnOnce(Element) -> Result<T>) -> Result<T> {
    // Old maps name a DTD. None defines entities, which can expand far past the file's size.
    let allow_dtd = !text.contains("<!ENTITY");
    let options = ParsingOptions { allow_dtd, nodes_limit: XML_NODES, ..ParsingOptions::default() };
    let document = match Document::parse_with_options(text, options) {
        Ok(document) => document,
        Err(roxmltree::Error::DtdDetected) => bail!("XML entity definitions are not supported"),
        Err(roxmltree::Error::NodesLimitReached) => {
            bail!("the file passes the limit of {XML_NODES} XML nodes")
        }
        Err(error) => bail!("malformed XML: {error}"),
    };
    let root = Element(document.root_element());
    if root.tag() != tag {
        bail!("expected a Tiled <{tag}>, found <{}>", root.tag());
    }
    let is_layer_data = |node: Node| matches!(node.tag_name().name(), "data" | "chunk");
    let is_record = |node: &Node| node.is_element() && !node.parent().is_some_and(is_layer_data);
    if document.descendants().filter(is_record).count() > RECORDS {
        bail!("the file passes the limit of {RECORDS} XML elements outside layer data");
    }
    read(root)
}

impl<'a> Element<'a> {
    pub(super) fn tag(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub(super) fn elements(self) -> impl Iterator<Item = Self> {
        self.0.children().filter(Node::is_element).map(Self)
    }

    pub(super) fn children(self, tag: &str) -> impl Iterator<Item = Self> {
        self.elements().filter(move |child| child.tag() == tag)
    }

    pub(super) fn child(self, tag: &str) -> Option<Self> {
        self.children(tag).next()
    }

    pub(super) fn content(self) -> String {
        self.0.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }

    pub(super) fn text(self, attribute: &str) -> Option<String> {
        self.0.attribute(attribute).map(str::to_owned)
    }

    pub(super) fn number<T: FromStr<Err = ContentError>>(self, attribute: &str) -> Result<Option<T>> {
        let parsed = self.0.attribute(attribute).map(str::parse).transpose();
        parsed.within(|| format!("{}: `{attribute}` of <{}>", self.line(), self.tag()))
    }

    pub(super) fn number_or_zero<T: FromStr<Err = ContentError> + Default>(
        self,
        attribute: &str,
    ) -> Result<T> {
        Ok(self.number(attribute)?.unwrap_or_default())
    }

    pub(super) fn required<T: FromStr<Err = ContentError>>(self, attribute: &str) -> Result<T> {
        match self.number(attribute)? {
            Some(number) => Ok(number),
            None => bail!("{}: <{}> has no `{attribute}`", self.line(), self.tag()),
        }
    }

    /// The depth of its children, given its own.
    pub(super) fn deeper(self, depth: usize) -> Result<usize> {
        deeper(depth).within(|| self.line())
    }

    /// This counts from the start of the file, so it is for errors only.
    fn line(self) -> String {
        format!("line {}", self.0.document().text_pos_at(self.0.range().start).row)
    }
}
